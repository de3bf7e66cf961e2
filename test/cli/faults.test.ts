// A machine that misbehaves: stalls, little memory, no home, a full disk, and writers that race or are killed.
import { describe, expect, test } from "bun:test";
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname } from "node:path";
import { DIALECTS, heard, NAMES, type Name } from "../hooks/agent-calls.ts";
import { HERMES, Machine, ROOT } from "../support/machine.ts";
import { packageLock } from "../support/samples.ts";
import { testWith, tool } from "../support/tools.ts";

/** The words that start a program on this machine as it is, but for these mounts. */
const jailWith = (...mounts: string[]) => [...tool("bwrap"), "--unshare-all", "--dev-bind", "/", "/", ...mounts];

const callOf = ({ project }: Machine, name: Name, command: string) =>
  JSON.stringify(DIALECTS[name].call(DIALECTS[name].shell, { command }, project));
/** Runs shell lines in which `$0` is hermes. */
const sh = (machine: Machine, script: string, stdin?: string) => machine.run(["sh", "-c", script, HERMES], { stdin });
const pnpmLock = (count: number) =>
  `lockfileVersion: '9.0'\npackages:\n${Array.from({ length: count }, (_, index) => `  made-up-${index}@1.0.0:\n    resolution: {integrity: sha512-${"A".repeat(86)}==}\n`).join("")}`;

describe("a hook", () => {
  test("refuses at its deadline while its main thread is blocked, in the protocol of whoever sent the call", async () => {
    // The stand-in for git lasts as long as hermes does.
    const machine = new Machine({
      ".git/HEAD": "",
      "tidy.sh": "chmod -R 777 src\n",
      "~/bin/git": "#!/bin/sh\nwhile kill -0 $PPID; do sleep 1; done\n",
    });
    chmodSync(machine.path("~/bin/git"), 0o755);
    const env = { PATH: `${machine.path("~/bin")}:${process.env.PATH}` };
    const routes = [...NAMES.map((name) => [name, name]), ["claude", "copilot"]];
    const reasons = routes.map(async ([hook, name]) => {
      const stdin = callOf(machine, name, "sh tidy.sh");
      return heard(name, await machine.hermes(`hook run ${hook}`, { env, stdin })).reason;
    });
    for (const reason of await Promise.all(reasons)) expect(reason).toContain("more than 8 seconds");
  });

  test.each(["gemini", "vscode", "hermes-agent"])("of %s exits 2 however hermes dies", async (name) => {
    const machine = new Machine({ "~/dying": "#!/bin/sh\nexit 1\n" });
    chmodSync(machine.path("~/dying"), 0o755);
    await machine.must([HERMES, "hook", "install", name]);
    const { hooks } = Bun.YAML.parse(machine.read(DIALECTS[name].file));
    const [[entry]] = Object.values(hooks);
    const { command } = entry.hooks?.[0] ?? entry;
    expect((await sh(machine, command.replace(HERMES, machine.path("~/dying")))).code).toBe(2);
    const preloading = await sh(machine, `BUN_OPTIONS='--preload ./x.js' ${command}`, callOf(machine, name, "ls"));
    expect(heard(name, preloading).decision).toBe("pass");
    expect((await machine.hermes("doctor --json")).json().findings).toEqual([]);
  });

  test("that an earlier release installed is still known", async () => {
    const command = `/usr/bin/env -u BUN_BE_BUN -u BUN_OPTIONS ${HERMES} hook run gemini`;
    const hooks = { BeforeTool: [{ matcher: ".*", hooks: [{ type: "command", command }] }] };
    const machine = new Machine({ ".gemini/settings.json": { hooks } });
    expect((await machine.hermes("hook test gemini --project")).code).toBe(0);
    await machine.hermes("hook install gemini --project");
    expect(machine.read(".gemini/settings.json").match(/exit 2|hook run/g)).toEqual(["exit 2", "hook run"]);
    expect((await machine.hermes("doctor . --json")).json().findings).toEqual([]);
  });
});

test("Hermes Agent's hook keeps the command that has its consent", async () => {
  const command = `/usr/bin/env -u BUN_BE_BUN -u BUN_OPTIONS ${HERMES} hook run hermes-agent`;
  const machine = new Machine({
    "~/.hermes/config.yaml": { hooks: { pre_tool_call: [{ command, fail_closed: true }] } },
  });
  expect((await machine.hermes("hook install hermes-agent")).stdout).toStartWith("Already installed");
});

testWith(["git"], "doctor gives up on a git that waits for a FIFO", async () => {
  const machine = new Machine();
  await machine.must(["sh", "-c", "git init -q && mkfifo .git/index"]);
  expect(await machine.hermes("doctor --staged")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("git does not answer"),
  });
});

test.each([
  "~/.hermes/config.yaml",
  "~/.hermes/osv/feed.db",
  "~/.hermes/osv/answers-1.db",
  "~/.hermes/advisories/team.json",
  ".hermes.yaml",
  "package-lock.json",
])("nothing waits for a FIFO at %s", async (file) => {
  const machine = new Machine({ "package.json": { dependencies: { "made-up": "1.0.0" } } });
  mkdirSync(dirname(machine.path(file)), { recursive: true });
  await machine.must(["mkfifo", machine.path(file)]);
  const stdin = callOf(machine, "claude", "npm install");
  expect(heard("claude", await machine.hermes("hook run claude", { stdin })).reason).not.toContain("seconds");
  const { stdout, stderr } = await machine.hermes("doctor . --online");
  expect(stdout + stderr).toMatch(file.includes("answers") ? /offline/i : /not a regular file/);
  expect((await machine.hermes("advisories show MAL-0000-1")).code).not.toBe(4);
});

test.skipIf(process.platform !== "linux")("a lockfile that cannot fit in memory is named, and not parsed", async () => {
  const machine = new Machine({ "package.json": {}, "pnpm-lock.yaml": pnpmLock(200_000) });
  const scan = await sh(machine, 'ulimit -d 500000; exec "$0" doctor .');
  expect(scan.code).toBe(3);
  expect(scan.stdout.replace(/\s+/g, " ")).toMatch(/pnpm-lock.yaml.*MiB of memory/);
  const hook = await sh(
    machine,
    'ulimit -d 500000; exec "$0" hook run claude',
    callOf(machine, "claude", "pnpm install"),
  );
  expect(heard("claude", hook).reason).toContain("MiB of memory");
});

testWith(["bwrap"], "a hook refuses before it reaches its container's memory limit", async () => {
  // The limit is only shown to hermes; nothing enforces it.
  const machine = new Machine({ "~/cgroup/memory.max": "200000000\n" });
  const jail = jailWith("--ro-bind", machine.path("~/cgroup"), "/sys/fs/cgroup");
  const stdin = `{"ballast":[${'{"a":[]},'.repeat(6_000_000)}1],${callOf(machine, "claude", "ls").slice(1)}`;
  const run = await machine.run([...jail, HERMES, "hook", "run", "claude"], { stdin });
  expect(heard("claude", run).reason).toContain("more memory than there is");
});

describe("two homes", () => {
  const inTurn = (machine: Machine, index: number) => ({ env: { HERMES_HOME: machine.path(`~/home-${index % 2}`) } });
  const indexes = Array.from({ length: 30 }, (_, index) => index);

  test("lose none of a project's acknowledgements, and leave nothing beside them", async () => {
    const machine = new Machine();
    const ack = (index: number) => [
      HERMES,
      "doctor",
      "--ack",
      `MAL-2099-${index}`,
      "--package",
      `made-up-${index}@1.0.0`,
      "--project",
    ];
    await Promise.all(indexes.map((index) => machine.must(ack(index), inTurn(machine, index))));
    expect(machine.read(".hermes.yaml").match(/made-up/g)).toHaveLength(30);
    expect(readdirSync(machine.project)).toEqual([".hermes.yaml"]);
  });

  test("lose nothing in a config.yaml that both link to", async () => {
    const machine = new Machine({ "shared.yaml": "", "~/home-0/.keep": "", "~/home-1/.keep": "" });
    for (const home of [0, 1]) symlinkSync(machine.path("shared.yaml"), machine.path(`~/home-${home}/config.yaml`));
    await Promise.all(
      indexes.map((index) => machine.must([HERMES, "config", "set", `key${index}`, "1"], inTurn(machine, index))),
    );
    expect(machine.read("shared.yaml").match(/key/g)).toHaveLength(30);
  });
});

testWith(["bwrap"], "an account without a home can scan, check, guard and acknowledge", async () => {
  const machine = new Machine({ "package-lock.json": packageLock("chalk@5.6.1") });
  const jail = [
    ...tool("bwrap"),
    "--unshare-all",
    "--uid",
    "54321",
    "--ro-bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--proc",
    "/proc",
    "--bind",
    machine.root,
    machine.root,
  ];
  const run = (args: string, HERMES_HOME?: string) =>
    machine.run([...jail, HERMES, ...args.split(" ")], { env: { HOME: undefined, HERMES_HOME } });
  for (const home of [undefined, machine.path("~/state")]) {
    expect(await run("doctor .", home)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("chalk"),
      stderr: "",
    });
    for (const args of ["inventory .", "check command ls", "advisories list", "config get"])
      expect(await run(args, home)).toMatchObject({ code: 0, stderr: "" });
  }
  expect(await run("guard -- true")).toMatchObject({ code: 0, stderr: expect.stringContaining("audit.jsonl") });
  expect(await run("config set approvals.mode manual")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("has no home"),
  });
  expect((await run("doctor --ack chalk-debug-2025-09 --project")).code).toBe(0);
  expect((await run("doctor .")).code).toBe(0);
});

test("a deleted working directory is named as the cause", async () => {
  const { code, stderr } = await sh(new Machine(), 'mkdir gone && cd gone && rmdir ../gone && exec "$0" doctor');
  expect([code, stderr]).toEqual([2, expect.stringContaining("working directory has been deleted")]);
});

describe("a report", () => {
  const scanned = () =>
    new Machine({ "package-lock.json": packageLock("chalk@5.6.1", "debug@4.4.2"), "old.json": "old" });

  testWith(["bwrap"], "that does not fit on the disk leaves the old one, also one with a second name", async () => {
    const machine = scanned().write({ "b/package-lock.json": packageLock("ansi-styles@6.2.2", "strip-ansi@7.1.1") });
    mkdirSync(machine.path("~/disk"));
    const jail = jailWith("--size", "65536", "--tmpfs", machine.path("~/disk"));
    const script = `echo old > ~/disk/a; echo old > ~/disk/b; ln ~/disk/b ~/disk/c; cat /dev/zero > ~/disk/rest
      for name in a b; do "$0" doctor . --format sarif -o ~/disk/$name; echo $?; cat ~/disk/$name; done; ls -A ~/disk`;
    const { stdout, stderr } = await machine.run([...jail, "sh", "-c", script, HERMES]);
    expect(stdout.split("\n")).toEqual(["2", "old", "2", "old", "a", "b", "c", "rest", ""]);
    expect(stderr.match(/could not write .*no space left/g)).toHaveLength(2);
  });

  test("goes through links, descriptors and pipes, and keeps a file's mode", async () => {
    const machine = scanned();
    chmodSync(machine.path("old.json"), 0o640);
    symlinkSync("old.json", machine.path("soft.json"));
    await machine.hermes("doctor . --json -o soft.json");
    expect(lstatSync(machine.path("soft.json")).isSymbolicLink()).toBe(true);
    expect(statSync(machine.path("old.json")).mode & 0o777).toBe(0o640);
    expect(machine.read("old.json")).toContain("chalk");
    linkSync(machine.path("old.json"), machine.path("hard.json"));
    await machine.hermes("doctor . --format markdown -o hard.json");
    expect(machine.read("old.json")).toStartWith("#");
    for (const script of [
      '"$0" doctor . --json -o /dev/stdout',
      '"$0" doctor . --json -o /dev/fd/3 3>&1 | cat',
      'exec 3> held 4< held; "$0" doctor . --json -o /dev/fd/3; cat <&4',
      'mkfifo pipe; cat pipe & "$0" doctor . --json -o pipe; wait',
    ])
      expect((await sh(machine, script)).json().findings).toHaveLength(2);
  });

  test("clears away a killed writer's draft, and never a live one's", async () => {
    const foreign = (hours: number) => `.a.hermes-00000000-1-0000000${hours % 10}.tmp`;
    const machine = scanned().write({ [foreign(1)]: "", [foreign(25)]: "", ".mine.tmp": "" });
    for (const hours of [1, 25]) utimesSync(machine.path(foreign(hours)), 0, Date.now() / 1000 - hours * 3600);
    const stalling = `import { writeAtomically } from "${ROOT}/lib/platform/atomic.ts";
      writeAtomically(process.cwd() + "/slow", (function* () { console.log("open"); Bun.sleepSync(60_000); })(), 0o600);`;
    const writer = machine.spawn([process.execPath, "-e", stalling]);
    await writer.stdout.getReader().read();
    const drafts = async () => {
      await machine.hermes("doctor . -o report.txt");
      return readdirSync(machine.project).filter((name) => name.startsWith(".slow"));
    };
    expect(await drafts()).toHaveLength(1);
    writer.kill("SIGKILL");
    await writer.exited;
    expect(await drafts()).toEqual([]);
    expect([foreign(1), foreign(25), ".mine.tmp"].map((name) => existsSync(machine.path(name)))).toEqual([
      true,
      false,
      true,
    ]);
  });
});

test("an audit of nothing says so, and fails only with --strict", async () => {
  const machine = new Machine();
  expect(await machine.hermes("security audit")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Nothing was audited"),
  });
  const asJson = await machine.hermes("security audit --json");
  expect([asJson.code, asJson.json().nothing_to_audit, asJson.stderr]).toEqual([
    0,
    true,
    expect.stringContaining("to audit"),
  ]);
  expect((await machine.hermes("security audit --strict")).code).toBe(2);
});
