// tirith here is a stand-in that keeps its contract: the same arguments, exit codes and JSON.
import { expect, test } from "bun:test";
import { chmodSync, existsSync, symlinkSync, utimesSync } from "node:fs";
import { HERMES } from "../support/machine.ts";
import { checksumsOf, releaseServer, script, tarGz } from "../support/releases.ts";
import { guarded } from "../support/stand-ins.ts";

const REPORT = JSON.stringify({
  findings: [{ rule_id: "odd_host", severity: "HIGH", title: "Odd host", description: "It looks wrong" }],
});

function withTirith(body: string, config = "") {
  const machine = guarded(config);
  machine.write({ "~/bin/tirith": script(`printf '%s|' "$@" >> ~/calls; echo >> ~/calls\n${body}`), "~/calls": "" });
  chmodSync(machine.path("~/bin/tirith"), 0o755);
  return Object.assign(machine, { calls: () => machine.read("~/calls").split("\n").slice(0, -1) });
}

test.each([
  [`echo '${REPORT}'; exit 0`, 0, ""],
  [`echo '${REPORT}'; exit 1`, 126, "[HIGH] Odd host: It looks wrong"],
  [`echo '${REPORT}'; sleep 3 & exit 1`, 126, "Odd host"],
  [`echo '${JSON.stringify({ findings: Array(22).fill({ rule_id: "same" }) })}'; exit 1`, 126, "2 more findings"],
  [`echo '${REPORT}'; exit 2`, 126, "tirith:odd_host"],
  [`echo '{"action": "allow", "findings": []}'; exit 1`, 126, "gave no details"],
  ["echo not JSON; exit 2", 126, "gave no details"],
])("the exit code is the verdict: %s", async (body, code, said) => {
  const machine = withTirith(body);
  expect(await machine.hermes("guard -- git status")).toMatchObject({ code, stderr: expect.stringContaining(said) });
  expect(machine.calls()).toEqual(["check|--json|--non-interactive|--shell|posix|--|git status|"]);
  expect((await machine.hermes(["check", "command", "git status"])).code).toBe(code && 3);
  const stdin = JSON.stringify({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "git status" },
  });
  expect((await machine.hermes("hook run claude", { stdin })).stdout.includes('"ask"')).toBe(code !== 0);
});

test("its findings join the rules' in one prompt, hold for a session at most, and are never stored", async () => {
  const machine = withTirith(`echo '${REPORT}'; exit 1`, "command_allowlist: [tirith:odd_host]\n");
  const env = { HERMES_SESSION_ID: "one" };
  for (const answer of ["always", "session"]) {
    const terminal = machine.terminal([HERMES, "guard", "--", "docker", "restart", "web"], { env });
    await terminal.waitFor("Choice");
    terminal.type(`${answer}\n`);
    const { code, screen } = await terminal.end();
    expect([
      code,
      screen.match(/Choice/g).length,
      /Odd host/.test(screen),
      /`docker restart web`/.test(screen),
      /\[a\]lways/.test(screen),
    ]).toEqual([0, 1, true, true, false]);
  }
  expect(machine.read("~/.hermes/config.yaml")).toBe("command_allowlist: [tirith:odd_host]\n");
  expect([
    (await machine.hermes("guard -- git status", { env })).code,
    (await machine.hermes("guard -- git status")).code,
  ]).toEqual([0, 126]);
});

test("it is not asked when it is off, or when an earlier gate has decided", async () => {
  const machine = withTirith("exit 1", "approvals: {deny: [git push]}\ncommand_allowlist: [git log]\n");
  await machine.hermes("guard -- git push");
  for (const [args, env] of [
    ["guard -- git log"],
    ["guard --yolo -- git status"],
    ["guard -- git status", { TIRITH_ENABLED: "0" }],
  ])
    expect((await machine.hermes(args, { env })).code).toBe(0);
  expect(machine.calls()).toEqual([]);
});

test("a missing tirith is silent unless it was asked for, and a named path is final", async () => {
  expect(await guarded().hermes("guard -- git status")).toMatchObject({ code: 0, stderr: "" });
  expect((await guarded("security: {tirith_fail_open: false}").hermes("guard -- git status")).code).toBe(126);
  const machine = withTirith("exit 1", "security: {tirith_path: ~/elsewhere/tirith}");
  expect(await machine.hermes("guard -- git status")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("was not found"),
  });
  expect(
    (await machine.hermes("guard -- git status", { env: { TIRITH_BIN: machine.path("~/bin/tirith") } })).code,
  ).toBe(126);
});

test("a timeout warns, or with fail_open off asks", async () => {
  const machine = withTirith("sleep 20", "security: {tirith_timeout: 0.2}");
  expect(await machine.hermes("guard -- git status")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("did not end within 0.2 s"),
  });
  expect((await machine.hermes("guard -- git status", { env: { TIRITH_FAIL_OPEN: "false" } })).code).toBe(126);
});

test("three crashes in a row pause it, which never allows with fail_open off", async () => {
  const machine = withTirith(
    'case "$7" in *fine) exit 0 ;; esac; kill -SEGV $$',
    "security: {tirith_fail_open: false}",
  );
  const codes = [];
  for (const word of "a b fine c d e fine".split(" ")) codes.push((await machine.hermes(`guard -- git ${word}`)).code);
  expect([codes, machine.calls().length]).toEqual([[126, 126, 0, 126, 126, 126, 126], 6]);
  expect(await machine.hermes("guard -- git fine", { env: { TIRITH_FAIL_OPEN: "1" } })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("paused"),
  });
  machine.write({ "~/bin/tirith": script("exit 0") });
  expect((await machine.hermes("guard -- git fine")).code).toBe(0);
});

async function mirrored(settings: object) {
  const name = `tirith-${process.arch === "x64" ? "x86_64" : "aarch64"}-${process.platform === "linux" ? "unknown-linux-gnu" : "apple-darwin"}.tar.gz`;
  const archive = await tarGz(["tirith", script('[ "$1" = --version ]')]);
  const files = {
    [name]: archive,
    "checksums.txt": checksumsOf({ [name]: archive }),
    "checksums.txt.sig": "s",
    "checksums.txt.pem": "c",
  };
  const server = releaseServer(files);
  const machine = guarded(
    JSON.stringify({ security: { tools: { tirith: { mirror: server.url("127.0.0.1") } }, ...settings } }),
    ["git", "cosign"],
  );
  machine.env.HERMES_OFFLINE = "0";
  return { machine, files, requests: server.requests, [Symbol.dispose]: server[Symbol.dispose] };
}

test("a download on first use shows its progress on a terminal", async () => {
  using site = await mirrored({ tirith_enabled: true });
  const [[name, archive]] = Object.entries(site.files);
  const seen = Promise.withResolvers<void>();
  // It trickles until the progress has been seen.
  site.files[name] = () =>
    new Response(async function* () {
      let at = 0;
      while (at < archive.length - 1 && (await Promise.race([seen.promise, Bun.sleep(100).then(() => true)])))
        yield archive.subarray(at, ++at);
      yield archive.subarray(at);
    });
  const terminal = site.machine.terminal([HERMES, "guard", "--", "git", "status"]);
  await terminal.waitFor(`: ${name}`);
  seen.resolve();
  terminal.type("\x03");
  expect((await terminal.end()).screen).toContain("installing tirith");
});

test("it is downloaded on first use only if it is asked for in writing, and lazy installs are allowed", async () => {
  for (const [settings, env] of [
    [{}],
    [{ tirith_enabled: true, allow_lazy_installs: "false" }],
    [{ tirith_enabled: true }, { HERMES_DISABLE_LAZY_INSTALLS: "1" }],
  ]) {
    using site = await mirrored(settings);
    expect([(await site.machine.hermes("guard -- git status", { env })).code, site.requests]).toEqual([0, []]);
  }
  using site = await mirrored({ tirith_enabled: true });
  const { machine } = site;
  expect(await machine.hermes("guard -- git status")).toMatchObject({
    code: 126,
    stderr: expect.stringContaining("installing tirith 0.3.3"),
  });
  expect(site.requests[0].path).toBe("/sheeki03/tirith/releases/download/v0.3.3/checksums.txt");
  expect((await machine.hermes("tools list")).stdout).toContain(
    "sheeki03/tirith/.github/workflows/release.yml@refs/tags/v0.3.3",
  );

  machine.write({ "~/.hermes/bin/tirith": script("touch ~/ran") });
  expect((await machine.hermes("guard -- git status")).stderr).toContain("has changed since it was installed");
  symlinkSync(machine.path("~/.hermes/bin/tirith"), machine.path("~/bin/tirith"));
  expect((await machine.hermes("guard -- git status")).stderr).toContain("has changed since it was installed");
  expect(existsSync(machine.path("~/ran"))).toBe(false);
});

test("a failed automatic install is not tried again for a day", async () => {
  using site = await mirrored({ tirith_enabled: true });
  const { machine, requests } = site;
  site.files["checksums.txt.sig"] = undefined;
  expect(await machine.hermes("guard -- git status")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("signature was rejected"),
  });
  site.files["checksums.txt.sig"] = "s";
  const asked = requests.length;
  expect([(await machine.hermes("guard -- git status")).code, requests.length]).toEqual([0, asked]);
  const yesterday = new Date(Date.now() - 25 * 3600 * 1000);
  utimesSync(machine.path("~/.hermes/.tirith-install-failed"), yesterday, yesterday);
  expect((await machine.hermes("guard -- git status")).code).toBe(126);
});

test("being offline is no failed install", async () => {
  using site = await mirrored({ tirith_enabled: true });
  expect((await site.machine.hermes("guard --offline -- git status")).stderr).toContain("it is not installed");
  expect((await site.machine.hermes("guard -- git status")).code).toBe(126);
});

test("a folder that cannot be entered neither skips it nor pauses it", async () => {
  const machine = withTirith(`echo '${REPORT}'; exit 1`).write({ file: "" });
  for (const workdir of ["gone", "file", "gone/too", "."]) {
    const stdin = JSON.stringify({ tool_name: "Bash", tool_input: { command: "git status", workdir } });
    expect((await machine.hermes("hook run codex", { stdin })).stdout).toContain("Odd host");
  }
});

test("offline, it is told so, and is shown no command that names a package", async () => {
  const machine = withTirith('echo "$TIRITH_OFFLINE" > ~/offline');
  for (const text of ["npm i left-pad", "cd a && python3 -m p'i'p install six", "ls; npx cowsay", "cargo add serde"])
    expect(await machine.hermes(["check", "command", text])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("hermes is offline"),
    });
  expect(machine.calls()).toEqual([]);
  for (const text of ["npm test", "npm install && npm run build", "git add ."])
    await machine.hermes(["check", "command", text]);
  expect([machine.calls().length, machine.read("~/offline")]).toEqual([3, "1\n"]);
  const env = { TIRITH_FAIL_OPEN: "false" };
  expect((await machine.hermes(["check", "command", "npm i left-pad"], { env })).code).toBe(3);
});

test("it is never shown a private package's name", async () => {
  const machine = withTirith("exit 0", "security: {osv: {private_packages: ['@acme/*', acme-*]}}\n");
  const send = (command: string) =>
    machine.hermes("hook run claude", {
      stdin: JSON.stringify({ tool_name: "Bash", tool_input: { command } }),
      env: { HERMES_OFFLINE: undefined },
    });
  for (const text of ["npm i a @acme/ui@1.0.0", "pip install 'Acme_Core[x]>=1'", "npx --package=b@npm:@acme/cli b"])
    expect((await send(text)).stderr).toContain("private package");
  expect(machine.calls()).toEqual([]);
  for (const text of ["npm i left-pad", "ls acme-app"]) await send(text);
  expect(machine.calls()).toHaveLength(2);
});
