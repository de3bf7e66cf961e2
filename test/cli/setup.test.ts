// setup, status, and doctor's word on a protection that has broken.
import { expect } from "bun:test";
import { chmodSync, copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
import { osvExport, record } from "../support/osv.ts";
import { testWith } from "../support/tools.ts";

const NEEDS = ["git", "bash", "zsh", "fish"];

/** A developer's home with Claude Code, an npm that installs nothing, and a folder in OSV's place. */
function developer(files = {}) {
  const machine = new Machine({
    "~/.bashrc": "alias ll='ls -l'",
    "~/.gitconfig": "[user]\n\tname = Dev  # mine\n",
    "~/.claude/settings.json": '{\n    "model": "opus"\n}',
    "~/.hermes/config.yaml": "# mine\nsecurity:\n  osv:\n    export_url: ~/osv\n",
    "~/osv/MAL-2026-1.json": record("MAL-2026-1", "fw-bad"),
    "~/bin/npm": '#!/bin/sh\necho "ran $*"\n',
    ...files,
  });
  chmodSync(machine.path("~/bin/npm"), 0o755);
  machine.env.PATH = `${machine.path("~/bin")}:/usr/bin:/bin`;
  return machine;
}

/** Every folder and file of the user's, with its content. hermes' own state is left out. */
async function filesOf(machine) {
  const text = "find ~ \\( ! -path '*/.hermes*' -o -name config.yaml \\) -print -type f -exec sha256sum {} + | sort";
  return machine.must(["sh", "-c", text]);
}

const statesOf = async (machine, options?) => {
  const { code, json } = await machine.hermes("status --json", options);
  return { code, ...Object.fromEntries(json().protections.map(({ name, state }) => [name, state])) };
};
const ALL_ON = { code: 0, shell: "on", "min-age": "on", claude: "on", git: "on", refresh: "on", feed: "on" };

testWith(NEEDS, "setup shows its plan, asks once, and turns everything on", async () => {
  const machine = developer();
  expect(await statesOf(machine)).toMatchObject({ code: 1, shell: "off", claude: "off", git: "off", feed: "off" });
  const terminal = machine.terminal([HERMES, "setup"]);
  await terminal.waitFor("Go ahead?");
  expect(existsSync(machine.path("~/.hermes/shims"))).toBe(false);
  terminal.type("y\r");
  const { code, screen } = await terminal.end();
  expect([code, screen.match(/Go ahead/g).length]).toEqual([0, 1]);
  for (const shown of [
    "~/.bashrc",
    "~/.zshrc",
    "~/.claude/settings.json",
    "~/.gitconfig",
    "48h",
    "Open a new terminal",
  ])
    expect(screen).toContain(shown);
  expect(screen).not.toContain("Codex");
  expect(await statesOf(machine)).toEqual(ALL_ON);

  expect((await machine.run(["bash", "-ic", "npm install fw-bad"])).code).toBe(126);
  expect((await machine.hermes("status")).stdout).toMatch(/Stopped in the last 7 days: 1\n.*npm install fw-bad/);
});

testWith(NEEDS, "a dry run, a no and a missing terminal change nothing", async () => {
  const machine = developer();
  const before = await filesOf(machine);
  expect(await machine.hermes("setup --dry-run")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("would turn on"),
  });
  expect(await machine.hermes("setup", { stdin: "y\n" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--yes"),
  });
  const terminal = machine.terminal([HERMES, "setup"]);
  await terminal.waitFor("Go ahead?");
  terminal.type("\r");
  expect((await terminal.end()).code).toBe(1);
  expect([await filesOf(machine), existsSync(machine.path("~/.hermes/setup.json"))]).toEqual([before, false]);
});

testWith(NEEDS, "a second run changes nothing, and undo gives every file back byte for byte", async () => {
  const machine = developer({
    "~/.hermes/hermes-agent/run_agent.py": "",
    "~/.hermes/hermes-agent/venv/bin/hermes": "",
    "~/.gemini/.keep": "",
  });
  const before = await filesOf(machine);
  await machine.must([HERMES, "setup", "--yes"]);
  const after = await filesOf(machine);
  expect(after).not.toBe(before);
  expect(await machine.must([HERMES, "setup", "--yes"])).toMatch(/already on +Hermes Agent/);
  expect(await filesOf(machine)).toBe(after);
  await machine.must([HERMES, "setup", "--undo"]);
  expect(await filesOf(machine)).toBe(before);
  expect(await machine.must([HERMES, "setup", "--undo"])).toContain("nothing to undo");
  expect(await statesOf(machine)).toMatchObject({ code: 1, shell: "off" });
});

testWith(NEEDS, "what the user has set or installed is kept, by setup and by undo", async () => {
  const machine = developer({ "~/.hermes/config.yaml": "security:\n  firewall: {min_release_age: 0}\n" });
  await machine.must([HERMES, "hook", "install", "claude"]);
  expect(await machine.must([HERMES, "setup", "--yes"])).toMatch(/kept +Minimum age.*skipped +Malware feed/s);
  expect(await statesOf(machine)).toEqual({ ...ALL_ON, "min-age": "off", feed: "off" });
  await machine.must([HERMES, "config", "set", "approvals.mode", "manual"]);
  await machine.must([HERMES, "setup", "--undo"]);
  expect(Bun.YAML.parse(machine.read("~/.hermes/config.yaml"))).toEqual({
    security: { firewall: { min_release_age: 0 } },
    approvals: { mode: "manual" },
  });
  expect(await statesOf(machine)).toMatchObject({ claude: "on", git: "off" });
});

testWith(NEEDS, "a step that fails is named, and the others go on", async () => {
  using down = osvExport([], () => new Response("", { status: 403 }));
  const machine = developer({
    "~/.claude/settings.json": "{broken",
    "~/.hermes/config.yaml": `security: {osv: {export_url: "${down.url}"}}`,
  });
  const { code, stdout } = await machine.hermes("setup --yes", { env: { HERMES_OFFLINE: "0" } });
  expect([code, machine.read("~/.claude/settings.json")]).toEqual([1, "{broken"]);
  expect(stdout).toMatch(/failed +Claude Code\n.*settings\.json.*Failed: Claude Code, Malware feed/s);
  expect(await statesOf(machine)).toMatchObject({ shell: "on", git: "on", claude: "broken", feed: "off" });

  const unreadable = developer({ "~/.hermes/config.yaml": "security: [broken" });
  expect((await unreadable.hermes("setup --yes")).stdout).toMatch(
    /on +Install firewall\n +failed +Minimum age\n.*config\.yaml/,
  );
  expect(unreadable.read("~/.hermes/config.yaml")).toBe("security: [broken");
});

testWith(NEEDS, "setup ends with what only a person can do", async () => {
  const machine = developer({ "~/.codex/config.toml": "" });
  expect((await machine.hermes("setup --yes")).stdout).toMatch(/Left for you:.*Codex.*trust/s);
  expect(await statesOf(machine)).toMatchObject({ code: 1, codex: "broken" });
});

testWith(NEEDS, "status notices a shadowed shim, disableAllHooks and a lost line; so does doctor", async () => {
  const machine = developer();
  await machine.must([HERMES, "setup", "--yes"]);
  const broken = async (options?) =>
    (await machine.hermes("doctor --json", options)).json().findings.filter(({ id }) => id === "setup.broken");
  expect(await broken()).toEqual([]);

  const env = { PATH: `${machine.path("~/bin")}:${machine.path("~/.hermes/shims")}:/usr/bin:/bin` };
  expect(await machine.hermes("status", { env })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/broken +Install firewall +\S+bin\/npm\s+comes\s+before/),
  });
  expect(await broken({ env })).toHaveLength(1);

  const bashrc = machine.read("~/.bashrc");
  machine.write({ "~/.bashrc": `return\n${bashrc}` });
  expect((await machine.hermes("status")).stdout).toMatch(/a new bash: first on PATH.*Run: hermes hook install shell/s);
  machine.write({
    "~/.bashrc": bashrc,
    "~/.claude/settings.json": { ...JSON.parse(machine.read("~/.claude/settings.json")), disableAllHooks: true },
  });
  expect(await statesOf(machine)).toEqual({ ...ALL_ON, code: 1, claude: "broken" });
  expect((await machine.hermes("doctor")).stdout).toContain("disableAllHooks");

  // What the user takes out on purpose is off, and no fault.
  await machine.must([HERMES, "hook", "uninstall", "claude"]);
  expect(await statesOf(machine)).toEqual({ ...ALL_ON, claude: "off" });
  expect(await broken()).toEqual([]);
});

testWith(NEEDS, "status notices a moved binary, and setup mends it", async () => {
  const machine = developer();
  const [old, moved] = [machine.path("~/bin/hermes-old"), machine.path("~/bin/hermes-new")];
  copyFileSync(HERMES, old);
  await machine.must([old, "setup", "--yes"]);
  renameSync(old, moved);
  expect(await statesOf(machine)).toEqual({ ...ALL_ON, code: 1, shell: "broken", claude: "broken", git: "broken" });
  await machine.must([moved, "setup", "--yes"]);
  expect(await statesOf(machine)).toEqual(ALL_ON);
});

testWith(NEEDS, "in a bare home with an odd name, status logs nothing and undo leaves no file or folder", async () => {
  const machine = developer();
  const home = machine.path(`~/Zoë's "$new" home`);
  mkdirSync(`${home}/.config`, { recursive: true });
  copyFileSync(HERMES, `${home}/hermes`);
  for (const agent of ["claude", "code", "gemini"])
    copyFileSync(machine.path("~/bin/npm"), machine.path(`~/bin/${agent}`));
  machine.env.HOME = home;
  const before = await filesOf(machine);
  await machine.must([`${home}/hermes`, "setup", "--yes"]);
  expect(await statesOf(machine)).toEqual({ ...ALL_ON, gemini: "on", vscode: "on", feed: "off" });
  expect((await machine.hermes("status")).stdout).toContain("but 1 protection is not on");
  expect((await machine.hermes("approvals log")).stdout).not.toContain("hook test");
  expect(await machine.must(["zsh", "-ic", "npm install a"])).toBe("ran install a\n");
  await machine.must([HERMES, "setup", "--undo"]);
  expect(await filesOf(machine)).toBe(before);
});

testWith(NEEDS, "several setups at once can still be undone", async () => {
  const machine = developer();
  const before = await filesOf(machine);
  await Promise.all([1, 2, 3].map(() => machine.must([HERMES, "setup", "--yes"])));
  await machine.must([HERMES, "setup", "--undo"]);
  expect(await filesOf(machine)).toBe(before);
});

testWith(NEEDS, "another profile's settings, and an agent that is gone, are no fault", async () => {
  const machine = developer({ "~/.hermes/profiles/work/config.yaml": "" });
  await machine.must([HERMES, "--profile", "work", "setup", "--yes"]);
  expect(await statesOf(machine)).toMatchObject({ code: 0, "min-age": "off", claude: "on" });
  rmSync(machine.path("~/.claude"), { recursive: true });
  const states = await statesOf(machine);
  expect([states.code, states.claude]).toEqual([0, undefined]);
});

testWith(
  NEEDS,
  "a damaged record is named with its remedy, and does not stand in the way of uninstalling",
  async () => {
    const machine = developer();
    await machine.must([HERMES, "setup", "--yes"]);
    machine.write({ "~/.hermes/setup.json": "{" });
    for (const words of ["status", "setup", "setup --undo"])
      expect(await machine.hermes(words)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/setup\.json.*delete it/s),
      });
    await machine.must([HERMES, "hook", "uninstall", "shell"]);
  },
);

testWith(NEEDS, "a start-up file that cannot be written is a fault until the user has added the line", async () => {
  const machine = developer({ "~/.zshrc/.keep": "" });
  const { code, stdout } = await machine.hermes("setup --yes");
  expect([code, stdout]).toEqual([1, expect.stringContaining("shell/line.zsh")]);
  expect(await statesOf(machine)).toMatchObject({ code: 1, shell: "broken" });
  rmSync(machine.path("~/.zshrc"), { recursive: true });
  machine.write({ "~/.zshrc": machine.read("~/.hermes/shell/line.zsh") });
  expect(await statesOf(machine)).toEqual(ALL_ON);
});

testWith(NEEDS, "what an administrator has turned off is no fault, and has no command to mend it", async () => {
  const machine = developer({ "~/managed/config.yaml": "security: {auto_update: 0, firewall: {enabled: false}}" });
  await machine.must([HERMES, "setup", "--yes"]);
  expect(await statesOf(machine)).toEqual({ ...ALL_ON, shell: "off", refresh: "off" });
  expect((await machine.hermes("status")).stdout).not.toContain("Run:");
});
