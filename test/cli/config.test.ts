import { describe, expect, test } from "bun:test";
import { lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
import { testWith, tool } from "../support/tools.ts";

const CONFIG = "~/.hermes/config.yaml";
const MANAGED = "~/managed/config.yaml";
const get = async (machine: Machine, key: string, options = {}) =>
  (await machine.hermes(`config get ${key} --json`, options)).json();

describe("reading", () => {
  test("defaults lie under the user's file, which lies under the managed one, leaf by leaf", async () => {
    const machine = new Machine({
      [CONFIG]: "approvals:\n  mode: off\n  timeout: 9\n",
      [MANAGED]: "approvals:\n  mode: manual\n",
    });
    expect(await get(machine, "approvals")).toMatchObject({ mode: "manual", timeout: 9, cron_mode: "deny" });
  });

  test.each([
    ["approvals: {mode: off}", "approvals.mode", "off"],
    ["approvals: {mode: false}", "approvals.mode", "off"],
    ["approvals: {mode: Manual}", "approvals.mode", "manual"],
    ['security: {allow_lazy_installs: "false"}', "security.allow_lazy_installs", false],
    ["security: {allow_lazy_installs: No}", "security.allow_lazy_installs", false],
    ["security:\n", "security.redact_secrets", true],
    ["base: &b {timeout: 7}\napprovals: {<<: *b}", "approvals.timeout", 7],
  ])("%j", async (text, key, value) => {
    expect(await get(new Machine({ [CONFIG]: text }), key)).toEqual(value);
  });

  test.each([
    ["approvals:\n  mode: sometimes\n", "approvals.mode", "manual"],
    ["\ncommand_allowlist: \"['ls', 'podman *']\"\n", "command_allowlist", ["ls", "podman *"]],
    ["\ncommand_allowlist: rm\n", "command_allowlist", []],
    ["security:\n  acked_advisories: 7\n", "security.acked_advisories", []],
  ])("%j is read with a warning", async (text, key, value) => {
    const machine = new Machine({ [CONFIG]: text });
    const result = await machine.hermes(`config get ${key} --json`);
    expect(result.json()).toEqual(value);
    expect(result.stderr).toContain("config.yaml:2: ");
    expect(machine.read(CONFIG)).toBe(text);
  });

  test("${VAR} comes from the environment, once, and survives a save", async () => {
    const machine = new Machine({ [CONFIG]: "OTHER: x\nmodel: ${NAME}/${OTHER}\n", "~/.hermes/.env": "OTHER=y\n" });
    const env = { NAME: "${HOME}" };
    expect(await get(machine, "model", { env })).toBe("${HOME}/${OTHER}");
    await machine.hermes("config set approvals.timeout 5", { env });
    expect(machine.read(CONFIG)).toContain("model: ${NAME}/${OTHER}\n");
  });

  test.each([
    ["a: 1\nb: [1, 2\nc: 3\n", 3],
    ["approvals:\n  deny: [a]\n  mode: smart\n  deny: [b]\n", 4],
    ["approvals:\n  deny:\n    - *curl*\n", 3],
    ["approvals:\n\tmode: smart\n", 2],
    ["a: 1\n---\nb: 2\n", 2],
    ["a: 1\napprovals: off\n", 2],
    ["approvals:\n  deny: 5\n", 2],
    ["- a\n", 1],
    ["a: 1\n<<<<<<< HEAD\nb: 2\n", 2],
    ["security:\n  format_version: 2\n", 2],
  ])("a broken file is reported with its line and never overwritten: %j", async (text, line) => {
    const machine = new Machine({ [CONFIG]: text });
    for (const args of ["doctor", "config set model x", "doctor --ack is-2025-07"]) {
      expect(await machine.hermes(args)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(`config.yaml:${line}: `),
      });
    }
    expect(machine.read(CONFIG)).toBe(text);
  });
});

describe("homes and profiles", () => {
  test("the flag wins over HERMES_HOME's profile, which wins over active_profile", async () => {
    const machine = new Machine({ "~/h/profiles/a/.env": "", "~/h/profiles/b/.env": "", "~/h/active_profile": "a\n" });
    const path = async (args: string, home: string) =>
      (await machine.hermes(args, { env: { HERMES_HOME: home } })).stdout.trim();
    expect(await path("config path", "~/h")).toBe(machine.path("~/h/profiles/a/config.yaml"));
    expect(await path("config path", "~/h/profiles/b")).toBe(machine.path("~/h/profiles/b/config.yaml"));
    expect(await path("-p a config path", "~/h/profiles/b")).toBe(machine.path("~/h/profiles/a/config.yaml"));
    expect(await path("config path --profile=default", "~/h")).toBe(machine.path("~/h/config.yaml"));
  });

  test.each(["../x", "Work", "_a", "a".repeat(65), "root", "gateway", "absent", ""])(
    "%j names no profile",
    async (name) => {
      const machine = new Machine({ "~/.hermes/profiles/root/.env": "", "~/.hermes/x/.env": "" });
      expect((await machine.hermes(["-p", name, "config", "path"])).code).toBe(2);
    },
  );
});

describe("writing", () => {
  test("only the setting changes, and the file is private", async () => {
    const before = "# mine\nmodel:   'x'    # aligned\n\n\napprovals:\n    mode: smart # why\n    other: 010\n";
    const machine = new Machine({ [CONFIG]: before });
    await machine.hermes("config set approvals.mode off");
    expect(machine.read(CONFIG)).toBe(before.replace("smart", '"off"'));
    expect(statSync(machine.path(CONFIG)).mode & 0o777).toBe(0o600);
    await machine.hermes("config unset approvals.mode");
    expect(await get(machine, "approvals.mode")).toBe("smart");
  });

  test("a value that the key cannot hold is refused", async () => {
    const machine = new Machine({ [CONFIG]: "model: x\ns: {k: 1}\n" });
    for (const args of [
      "approvals.mode never",
      "approvals.timeout soon",
      "approvals.deny rm",
      "model.name y",
      "a..b c",
      "s x",
      "l [1.10]",
    ]) {
      expect([args, (await machine.hermes(`config set ${args}`)).code]).toEqual([args, 2]);
    }
    expect(machine.read(CONFIG)).toBe("model: x\ns: {k: 1}\n");
  });

  test("a linked config stays a link, even a dangling one", async () => {
    const machine = new Machine({ "~/dotfiles/.keep": "" });
    mkdirSync(machine.path("~/.hermes"));
    symlinkSync("../dotfiles/hermes.yaml", machine.path(CONFIG));
    await machine.hermes("config set a 1");
    await machine.hermes("config set b 1.10");
    expect(lstatSync(machine.path(CONFIG)).isSymbolicLink()).toBe(true);
    expect(machine.read("~/dotfiles/hermes.yaml")).toBe('a: 1\nb: "1.10"\n');
  });

  test("a managed key refuses to be set, and a managed install saves nothing", async () => {
    const machine = new Machine({ [MANAGED]: "approvals:\n  mode: manual\nsecurity:\n  acked_advisories: []\n" });
    for (const args of ["config set approvals.mode off", "config unset approvals", "doctor --ack is-2025-07"]) {
      expect(await machine.hermes(args)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("managed by your administrator"),
      });
    }
    expect((await machine.hermes("config set approvals.timeout 5")).code).toBe(0);
    expect((await machine.hermes("config set a 1", { env: { HERMES_MANAGED: "nixos" } })).code).toBe(1);
    expect((await machine.write({ "~/.hermes/.managed": "" }).hermes("config set a 1")).code).toBe(1);
  });

  test("twenty parallel acknowledgements all survive", async () => {
    const machine = new Machine();
    const ids = (await machine.hermes("advisories list --json"))
      .json()
      .advisories.slice(0, 20)
      .map(({ id }) => id);
    const results = await Promise.all(ids.map((id) => machine.hermes(`doctor --ack ${id}`)));
    expect(results.map(({ code }) => code)).toEqual(ids.map(() => 0));
    expect((await get(machine, "security.acked_advisories")).sort()).toEqual(ids.sort());
  });

  test("kill -9 at any moment leaves a whole file and no stale lock", async () => {
    const filler = Array.from({ length: 300 }, (_, index) => `key${index}: value\n`).join("");
    const machine = new Machine({ [CONFIG]: `${filler}round: 0\n` });
    for (let round = 1; round <= 30; round++) {
      const child = machine.spawn([HERMES, "config", "set", "round", String(round)]);
      await Bun.sleep(round * 3);
      child.kill("SIGKILL");
      await child.exited;
      expect(machine.read(CONFIG).replace(/\d+\n$/, "")).toBe(`${filler}round: `);
    }
    expect((await machine.hermes("config set round done")).code).toBe(0);
  });

  testWith(["bwrap"], "a full disk is reported, and the file stays as it was", async () => {
    const machine = new Machine({ "~/.hermes/.keep": "" });
    const script = `cd ~/.hermes; echo 'a: 1' > config.yaml; cat /dev/zero > fill 2>/dev/null; "$0" config set b 2; echo "exit $?"; cat config.yaml; ls -A`;
    const smallDisk = ["--bind", "/", "/", "--dev", "/dev", "--size", "65536", "--tmpfs", machine.path("~/.hermes")];
    const { stdout, stderr } = await machine.run([...tool("bwrap"), ...smallDisk, "sh", "-c", script, HERMES]);
    expect(stderr).toContain("config.yaml: no space left on device");
    expect(stdout).toBe("exit 1\na: 1\nconfig.yaml\nfill\nlocks\n");
  });

  test("edit repairs a broken file, and keeps a broken draft out of it", async () => {
    const machine = new Machine({ [CONFIG]: "a: [\n", "~/tmp/.keep": "" });
    const edit = (text: string) =>
      machine.hermes("config edit", { env: { EDITOR: `echo '${text}' >`, TMPDIR: machine.path("~/tmp") } });
    expect((await edit("a: 1")).code).toBe(0);
    expect(readdirSync(machine.path("~/tmp"))).toEqual([".keep"]);
    const failed = await edit("b: {");
    expect(failed.code).toBe(2);
    expect(machine.read(/your edits are in (.*)/.exec(failed.stderr)[1])).toBe("b: {\n");
    expect(machine.read(CONFIG)).toBe("a: 1\n");
  });
});

describe("set warns, and stores all the same", () => {
  test.each([
    ["OPENROUTER_API_KEY", /is a secret, and belongs in \.env/],
    ["telegram_bot_token", /Put TELEGRAM_BOT_TOKEN in \S+\/\.hermes\/\.env/],
    ["model.api_key", /is a secret, and belongs in \.env.*set model\.api_key '\$\{NAME\}'/],
    ["GATEWAY_ALLOW_ALL_USERS", /changes who is admitted/],
    ["TELEGRAM_ALLOWED_USERS", /changes who is admitted/],
    ["API_SERVER_HOST", /names an environment variable/],
    ["security.tirith_enable", /Did you mean security\.tirith_enabled\?/],
    ["security.allow_lazy", /Did you mean security\.allow_lazy_installs\?/],
    ["security.cron_mode", /Did you mean approvals\.cron_mode\?/],
    ["approvals.smart_polcy", /Did you mean approvals\.smart_policy\?/],
    ["approvals.frobnicate", /does not read approvals\.frobnicate.*config get approvals/],
  ])("on %s", async (key, said) => {
    const machine = new Machine();
    const { code, stdout, stderr } = await machine.hermes(`config set ${key} planted`);
    expect([code, stderr, (stdout + stderr).includes("planted")]).toEqual([0, expect.stringMatching(said), false]);
    expect(machine.read(CONFIG)).toContain("planted");
  });

  test("but not on a key that exists", async () => {
    const machine = new Machine();
    const keys =
      "toolsets max_tokens model.api_key approvals.smart_policy security.approval.transport security.tools.a.url";
    for (const key of keys.split(" "))
      expect([key, (await machine.hermes(`config set ${key} \${X}`)).stderr]).toEqual([key, ""]);
  });
});
