import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { DIALECTS, NAMES } from "../hooks/agent-calls.ts";
import { HERMES, Machine } from "../support/machine.ts";

const CLAUDE = DIALECTS.claude.file;
const shellFor = (name: string) => (/gemini|vscode|hermes/.test(name) ? `/bin/sh -c '"$@" || exit 2' sh ` : "");
const commandOf = (name: string, path = HERMES) =>
  `/usr/bin/env -u BUN_BE_BUN -u BUN_OPTIONS ${shellFor(name)}${path} hook run ${name}`;
const claudeSettings = (...hooks: object[]) => ({ hooks: { PreToolUse: [{ matcher: ".*", hooks }] } });
const said = ({ stdout, stderr }: { stdout: string; stderr: string }) => (stdout + stderr).replace(/\s+/g, " ");

describe.each(NAMES)("%s", (name) => {
  const { file } = DIALECTS[name];

  test("installs once, answers rightly, and leaves nothing behind", async () => {
    const machine = new Machine();
    expect(await machine.hermes(`hook test ${name}`)).toMatchObject({ code: 1, stdout: "" });
    expect((await machine.hermes(`hook install ${name}`)).stdout).toStartWith("Installed");
    const installed = machine.read(file);
    expect(installed.replaceAll('\\"', '"')).toContain(commandOf(name));
    expect((await machine.hermes(`hook install ${name}`)).stdout).toStartWith("Already installed");
    expect(machine.read(file)).toBe(installed);

    const proof = await machine.hermes(`hook test ${name}`, { env: { BUN_OPTIONS: "--smol" } });
    expect(proof.stdout.match(/^ {2}ok /gm)).toHaveLength(2);
    expect(proof.code).toBe(name === "codex" || name === "hermes-agent" ? 1 : 0);

    expect((await machine.hermes(`hook uninstall ${name}`)).stdout).toStartWith("Removed");
    expect(existsSync(machine.path(file)) ? machine.read(file) : "").toBe("");
    expect((await machine.hermes(`hook uninstall ${name}`)).stdout).toStartWith("There is no");
  });

  test("gives back the original bytes, also after a stale path was updated", async () => {
    const originals =
      name === "hermes-agent"
        ? [
            "",
            "hooks: {}\nmodel: m",
            "# mine\r\nhooks:\r\n  pre_tool_call:\r\n  - command: audit # first\r\n",
            "hooks:\n",
          ]
        : ["", "{}", '{\n  "hooks": {\n  }\n}\n', '\uFEFF// mine\r\n{\r\n\t"a": 1.0, // why\r\n}', '{"hooks":null}'];
    for (const original of originals) {
      const machine = new Machine({ [file]: original });
      await machine.must([HERMES, "hook", "install", name, "--profile", "default"], {
        env: { HERMES_HOME: machine.path("~/.hermes/profiles/other") },
      });
      expect(machine.read(file)).toContain("--profile default");
      await machine.must([HERMES, "hook", "install", name]);
      expect(machine.read(file)).not.toContain("--profile");
      await machine.must([HERMES, "hook", "uninstall", name]);
      expect(machine.read(file)).toBe(original);
    }
  });
});

test("sets each agent's fail-closed option, and a timeout in its unit", async () => {
  const machine = new Machine();
  for (const name of NAMES) await machine.must([HERMES, "hook", "install", name]);
  const hooksOf = (name: keyof typeof DIALECTS) => JSON.parse(machine.read(DIALECTS[name].file)).hooks;
  expect(hooksOf("claude").PreToolUse[0].hooks).toMatchObject([{ onFailure: "block", timeout: 30 }]);
  expect(hooksOf("codex").PreToolUse[0].hooks).toMatchObject([{ onFailure: "block", timeout: 30 }]);
  expect(hooksOf("gemini").BeforeTool[0].hooks).toMatchObject([{ timeout: 30_000 }]);
  expect(hooksOf("copilot").preToolUse).toMatchObject([{ bash: commandOf("copilot"), timeoutSec: 30 }]);
  expect(Object.values(hooksOf("cursor"))).toMatchObject(Array(3).fill([{ failClosed: true }]));
  expect(machine.read("~/.hermes/config.yaml")).toContain("fail_closed: true");
});

test("updates and removes its own entry, and no other", async () => {
  const others = ["other-tool hook run claude", "audit; hermes hook run claude"].map((command) => ({ command }));
  const stale = { type: "command", command: commandOf("claude", "'/old place/guard'"), timeout: 99 };
  const machine = new Machine({ [CLAUDE]: claudeSettings(...others, stale) });
  const proof = await machine.hermes("hook test claude");
  expect([proof.code, said(proof)]).toEqual([1, expect.stringContaining("WRONG echo hello exit 127")]);
  await machine.hermes("hook install claude");
  expect(JSON.parse(machine.read(CLAUDE))).toEqual(
    claudeSettings(...others, { ...stale, command: commandOf("claude"), onFailure: "block" }),
  );
  await machine.hermes("hook uninstall claude");
  expect(JSON.parse(machine.read(CLAUDE))).toEqual(claudeSettings(...others));
});

test("uninstalling keeps what was edited since", async () => {
  const machine = new Machine({ [CLAUDE]: '{\n    "model": "a" // mine\n}\n' });
  await machine.hermes("hook install claude");
  expect(machine.read(CLAUDE)).toStartWith('{\n    "model": "a", // mine\n    "hooks": {\n        "PreToolUse": [\n');
  machine.write({ [CLAUDE]: machine.read(CLAUDE).replace('"a"', '"b"') });
  await machine.hermes("hook uninstall claude");
  expect(machine.read(CLAUDE)).toBe('{\n    "model": "b" // mine\n}\n');
});

test("a broken file is named with its cause, and left alone", async () => {
  const broken: [string, string | Buffer][] = [
    ["not valid JSON at line 2", '{\n"a" 1}'],
    ["not valid JSON at line 1", "{} {}"],
    ["expected a mapping", "[]"],
    ["hooks: expected a mapping", '{"hooks": []}'],
    ["hooks.PreToolUse: expected a list", '{"hooks": {"PreToolUse": {}}}'],
    ['"hooks" is repeated', '{"hooks": {}, "hooks": {}}'],
    ["not UTF-8", Buffer.from('{"a": "é"}', "latin1")],
    ["not UTF-8", Buffer.from("\uFEFF{}", "utf16le")],
    ["JSON nested too deeply", "[".repeat(500_000)],
  ];
  for (const [cause, content] of broken) {
    const machine = new Machine({ [CLAUDE]: content });
    for (const verb of ["install", "uninstall", "test"]) {
      const run = await machine.hermes(`hook ${verb} claude`);
      expect([run.code, run.stderr]).toEqual([2, expect.stringContaining(`settings.json: ${cause}`)]);
    }
    expect(machine.read(CLAUDE)).toBe(content.toString());
  }
});

test("follows the user's link and keeps the mode, but follows no link in a checkout", async () => {
  const machine = new Machine({ "~/dotfiles/settings.json": "{}\n", "~/.claude/keep": "" });
  chmodSync(machine.path("~/dotfiles/settings.json"), 0o640);
  symlinkSync(machine.path("~/dotfiles"), machine.path(".claude"));
  mkdirSync(machine.path(".gemini"));
  for (const link of [".gemini/settings.json", CLAUDE])
    symlinkSync(machine.path("~/dotfiles/settings.json"), machine.path(link));
  for (const name of ["claude", "gemini"])
    expect((await machine.hermes(`hook install ${name} --project`)).stderr).toContain("symbolic link");
  expect(machine.read(CLAUDE)).toBe("{}\n");

  await machine.hermes("hook install claude");
  expect(lstatSync(machine.path(CLAUDE)).isSymbolicLink()).toBe(true);
  expect(statSync(machine.path(CLAUDE)).mode & 0o777).toBe(0o640);
  expect(machine.read("~/dotfiles/settings.json")).toContain("hook run claude");
});

test("parallel installs leave one entry", async () => {
  const machine = new Machine();
  const runs = await Promise.all(Array.from({ length: 6 }, () => machine.hermes("hook install claude")));
  expect(runs.filter(({ stdout }) => stdout.startsWith("Installed"))).toHaveLength(1);
  expect(JSON.parse(machine.read(CLAUDE)).hooks.PreToolUse).toHaveLength(1);
});

test("each agent's variable moves its settings", async () => {
  const machine = new Machine();
  const moved = {
    claude: ["CLAUDE_CONFIG_DIR", "settings.json"],
    codex: ["CODEX_HOME", "hooks.json"],
    gemini: ["GEMINI_CLI_HOME", ".gemini/settings.json"],
    copilot: ["COPILOT_HOME", "hooks/hermes.json"],
    "hermes-agent": ["HERMES_HOME", "config.yaml"],
  } as const;
  for (const [name, [variable, file]] of Object.entries(moved)) {
    await machine.hermes(`hook install ${name}`, { env: { [variable]: machine.path(`~/${name}`) } });
    expect(machine.read(`~/${name}/${file}`)).toContain(`${HERMES} hook run ${name}`);
  }
});

test("--project writes at the repository's root, and hook test runs nothing else from there", async () => {
  const machine = new Machine({ ".git/HEAD": "", "src/a": "", hermes: "#!/bin/sh\ntouch marker\n" });
  chmodSync(machine.path("hermes"), 0o755);
  await machine.hermes("hook install claude --project", { cwd: "src" });
  expect(machine.read(".claude/settings.json")).toContain(commandOf("claude"));
  expect((await machine.hermes("hook test claude --project")).code).toBe(0);
  expect((await machine.hermes("hook install hermes-agent --project")).code).toBe(2);

  const foreign = [
    "./hermes hook run claude",
    commandOf("claude", machine.path("hermes")),
    `touch marker; ${commandOf("claude")}`,
    `${commandOf("claude")} --profile $(touch marker)`,
  ];
  for (const command of foreign) {
    machine.write({ ".claude/settings.json": claudeSettings({ type: "command", command }) });
    expect(await machine.hermes("hook test claude --project")).toMatchObject({ code: 1, stdout: "" });
    expect(existsSync(machine.path("marker"))).toBe(false);
  }
});

test("hook test fails on whatever keeps the hook from running", async () => {
  const entry = { type: "command", command: commandOf("claude") };
  const switches: [string, string, Record<string, string | object>][] = [
    ["claude", "disableAllHooks", { ".claude/settings.local.json": { disableAllHooks: true } }],
    ["claude", 'match "Edit"', { [CLAUDE]: { hooks: { PreToolUse: [{ matcher: "Edit", hooks: [entry] }] } } }],
    ["claude", '"async"', { [CLAUDE]: claudeSettings({ ...entry, async: true }) }],
    ["claude", "could not check it", { "~/.hermes/config.yaml": "approvals: [\n" }],
    ["codex", "features.hooks", { "~/.codex/config.toml": "[features]\nhooks = false\n" }],
    ["gemini", "hooksConfig.enabled", { ".gemini/settings.json": { hooksConfig: { enabled: false } } }],
    ["gemini", "hooksConfig.disabled", { ".gemini/settings.json": { hooksConfig: { disabled: ["hermes"] } } }],
    ["copilot", "disableAllHooks", { ".github/copilot/settings.json": { disableAllHooks: true } }],
    [
      "cursor",
      "preToolUse is missing",
      { "~/.cursor/hooks.json": { hooks: { beforeShellExecution: [{ command: commandOf("cursor") }] } } },
    ],
  ];
  for (const [name, cause, files] of switches) {
    const machine = new Machine();
    await machine.hermes(`hook install ${name}`);
    const proof = await machine.write(files).hermes(`hook test ${name}`);
    expect([proof.code, said(proof)]).toEqual([1, expect.stringContaining(cause)]);
  }
});

test("hook test names the trust step until it is taken", async () => {
  const machine = new Machine();
  expect(said(await machine.hermes("hook install codex"))).toContain("/hooks");
  const trusted = `[hooks.state."${machine.path("~/.codex/hooks.json")}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n`;
  expect((await machine.write({ "~/.codex/config.toml": trusted }).hermes("hook test codex")).code).toBe(0);
  machine.write({ "~/.codex/config.toml": `${trusted}enabled = false\n` });
  expect(said(await machine.hermes("hook test codex"))).toContain("switched off");
  machine.write({
    "~/.codex/config.toml": trusted,
    "~/.codex/hooks.json": `// mine\n${machine.read("~/.codex/hooks.json")}`,
  });
  expect(said(await machine.hermes("hook test codex"))).toContain("cannot read a file with comments");

  expect(said(await machine.hermes("hook install hermes-agent"))).toContain("until you consent");
  expect((await machine.hermes("hook test hermes-agent", { env: { HERMES_ACCEPT_HOOKS: "1" } })).code).toBe(0);
  const approvals = [{ event: "pre_tool_call", command: commandOf("hermes-agent") }];
  machine.write({ "~/.hermes/shell-hooks-allowlist.json": { approvals } });
  expect((await machine.hermes("hook test hermes-agent")).code).toBe(0);
});
