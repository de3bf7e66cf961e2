// The shims, in real shells and in front of real package managers.
import { expect, test } from "bun:test";
import { chmodSync, copyFileSync, existsSync, lstatSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { plansWorthVetting } from "../../cmd/commands/shim/_plans.ts";
import { DIRECT_COMMANDS } from "../../lib/setup/shell/scripts.ts";
import { firewalled, listAsMalware } from "../support/firewall.ts";
import { HERMES, Machine } from "../support/machine.ts";
import { MANAGERS } from "../support/managers.ts";
import { startRegistry } from "../support/registry.ts";
import { testWith, tool } from "../support/tools.ts";

const { npm, pip } = MANAGERS;
const RELEASES = [
  { name: "fw-top", version: "1.0.0", deps: { "fw-leaf": "1.0.0" } },
  { name: "fw-leaf", version: "1.0.0" },
  { name: "fw-leaf", version: "1.1.0" },
];

function program(machine, name, text, shell = "/bin/sh") {
  chmodSync(machine.write({ [name]: `#!${shell}\n${text}\n` }).path(name), 0o755);
}

/** Installs the shims, and puts them first as a new shell would. */
async function shimmed(machine) {
  await machine.must([HERMES, "hook", "install", "shell"]);
  machine.env.PATH = `${machine.path("~/.hermes/shims")}:${machine.env.PATH}`;
  return machine;
}

function withStandIn(text = 'echo "ran $*${HTTPS_PROXY:+ behind the firewall}"', shell?) {
  const machine = new Machine();
  program(machine, "~/bin/npm", text, shell);
  machine.env.PATH = `${machine.path("~/bin")}:/usr/bin:/bin`;
  return machine;
}

for (const shell of ["bash", "zsh", "fish"]) {
  testWith([shell, ...npm.needs], `${shell}: a typed install is vetted`, async () => {
    using registry = await startRegistry(RELEASES);
    const machine = listAsMalware(await npm.setUp(registry), "fw-leaf", "1.1.0");
    await machine.must([HERMES, "hook", "install", "shell"]);
    const terminal = machine.terminal([...tool(shell), "-i"]);
    const status = shell === "fish" ? "$status" : "$?";
    terminal.type(`npm install fw-top; npm install fw-leaf@1.1.0; echo "ended ${status}"; exit\r`);
    await terminal.waitFor("ended 126");
    const { screen } = await terminal.end();
    expect(screen).toContain("1.0.0 was chosen instead");
    expect(screen).toContain("would install or run known malware");
    expect(registry.fetched("fw-leaf", "1.1.0")).toBe(false);
  });

  testWith([shell, ...pip.needs], `${shell}: the shims stay in front of a venv, even on the same line`, async () => {
    using registry = await startRegistry(RELEASES);
    const machine = listAsMalware(await pip.setUp(registry), "fw-leaf", "1.1.0");
    // Only the venv has a pip, so its shim is made on the way.
    for (const name of ["pip", "pip3"]) {
      copyFileSync(machine.path(`~/bin/${name}`), machine.path(`.venv/bin/${name}`));
      rmSync(machine.path(`~/bin/${name}`));
    }
    await machine.must([HERMES, "hook", "install", "shell"]);
    for (const name of ["pip", "pip3"]) rmSync(machine.path(`~/.hermes/shims/${name}`), { force: true });
    const terminal = machine.terminal([...tool(shell), "-i"]);
    const activate = `source .venv/bin/activate${shell === "fish" ? ".fish" : ""}`;
    terminal.type(`${activate} && sh -c 'pip install fw-top'; deactivate; exit\r`);
    expect((await terminal.end()).screen).toContain("1.0.0 was chosen instead");
    expect(pip.installed(machine, "fw-leaf")).toBe("1.0.0");
  });
}

for (const shell of ["bash", "zsh"]) {
  testWith([shell], `${shell}: after a switch like nvm's, with $_ and the user's own hooks unharmed`, async () => {
    const machine = withStandIn().write({
      [`~/.${shell}rc`]:
        'set -u\nuse() { PATH="$HOME/v22:$PATH"; }\nPROMPT_COMMAND=\'echo "own hook $?"\'\nprecmd() { echo "own hook $?"; }',
    });
    program(machine, "~/v22/npm", 'echo "v22 $*${HTTPS_PROXY:+ behind the firewall}"');
    await machine.must([HERMES, "hook", "install", "shell"]);
    const terminal = machine.terminal([...tool(shell), "-i"]);
    terminal.type('use && npm install a; : last; echo "kept $_"; (exit 7)\r');
    await terminal.waitFor("own hook 7");
    terminal.type("exit\r");
    expect((await terminal.end()).screen).toMatch(/v22 install a behind the firewall.*kept last/s);
  });
}

testWith(["bash"], "a login shell that is not interactive has them too, and the user's DEBUG trap stays", async () => {
  const machine = withStandIn().write({ "~/.bashrc": "trap ': mine' DEBUG\n" });
  await machine.must([HERMES, "hook", "install", "shell"]);
  expect(await machine.must(["bash", "-lc", "command -v npm"])).toBe(`${machine.path("~/.hermes/shims/npm")}\n`);
  expect(await machine.must(["bash", "-ic", "trap -p DEBUG"])).toContain(": mine");
});

test("what fetches nothing gets its environment unchanged, even with broken settings", async () => {
  const machine = withStandIn("exec /usr/bin/env -u _ -0", "/bin/bash");
  const env = {
    "npm_config_@corp:registry": "https://registry.example/",
    BUN_OPTIONS: "--smol",
    BUN_BE_BUN: "1",
    BASH_ENV: "",
  };
  await shimmed(machine);
  machine.write({ "~/.hermes/config.yaml": "approvals: [broken" });
  const seen = async (argv) => (await machine.must(argv, { env })).split("\0").sort();
  const direct = await seen([machine.path("~/bin/npm")]);
  for (const words of ["test", "run dev", "publish", "--version"])
    expect(await seen(["npm", ...words.split(" ")])).toEqual(direct);
});

test("what the shim starts by itself is what hermes would have handed on", () => {
  const machine = new Machine({ "package.json": {}, "node_modules/.pnpm-workspace-state-v1.json": {} });
  const commands = DIRECT_COMMANDS.flatMap(([name, verbs]) => verbs.split(" ").map((verb) => [name, verb, "x"]));
  expect(commands.filter((argv) => plansWorthVetting(argv, {}, machine.project).length > 0)).toEqual([]);
});

test("a pnpm script is vetted when pnpm would install first", async () => {
  const machine = withStandIn().write({ "package.json": { dependencies: { a: "1" } } });
  copyFileSync(machine.path("~/bin/npm"), machine.path("~/bin/pnpm"));
  await shimmed(machine);
  expect(await machine.must(["pnpm", "test"])).toBe("ran test behind the firewall\n");
  machine.write({ "node_modules/.pnpm-workspace-state-v1.json": {} });
  expect(await machine.must(["pnpm", "test"])).toBe("ran test\n");
});

test("no command rule applies, and nobody is asked", async () => {
  const machine = await shimmed(withStandIn());
  machine.write({
    "~/.hermes/config.yaml": "approvals: {mode: manual, ask: ['npm *']}",
    "package.json": {},
    "package-lock.json": "{",
  });
  expect(await machine.run(["npm", "uninstall", "-g", "a"])).toMatchObject({
    code: 0,
    stdout: "ran uninstall -g a behind the firewall\n",
  });
  expect(await machine.run(["npm", "ci"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("package-lock.json could not be read"),
  });
});

testWith([...npm.needs, "make"], "an install that a script or a Makefile starts meets the shim", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = await shimmed(listAsMalware(await npm.setUp(registry), "fw-leaf", "1.1.0"));
  machine.write({ "package.json": { scripts: { setup: "make -s" } }, Makefile: "all:\n\tnpm install fw-top\n" });
  expect((await machine.run(["npm", "run", "setup"])).stderr).toContain("1.0.0 was chosen instead");
  expect(npm.installed(machine, "fw-leaf")).toBe("1.0.0");
});

testWith([...npm.needs, "bwrap"], "guard's firewall is the only one, and its flags hold", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = await shimmed(listAsMalware(await npm.setUp(registry, { trust: "setting" }), "fw-leaf", "1.1.0"));
  const host = new URL(registry.origin).host;
  for (const [argv, ...flags] of [
    [npm.add("fw-top")],
    [["sh", "-c", "npm i fw-top"]],
    [npm.add("fw-top"), "--sandbox", "--allow-host", host],
  ]) {
    await npm.removeInstalled(machine);
    rmSync(machine.path("package-lock.json"), { force: true });
    const { code, stderr } = await firewalled(machine, argv, ...flags);
    expect([code, stderr.match(/hermes firewall:/g)?.length]).toEqual([0, 1]);
  }
  expect((await firewalled(machine, ["npm", "install"], "--no-firewall")).stderr).not.toContain("firewall");
});

const FIRST_OTHER = 'IFS=:; for d in $PATH; do [ "$d/npm" != "$0" ] && [ -x "$d/npm" ] && exec "$d/npm" "$@"; done';

test.each([
  ["a version manager's shim", "~/.local/share/mise/shims/npm", FIRST_OTHER],
  [
    "one that starts a child",
    "~/.volta/bin/npm",
    FIRST_OTHER.replace('exec "$d/npm" "$@"', '{ "$d/npm" "$@"; exit; }'),
  ],
  ["a wrapper of the user's", "~/wrappers/npm", FIRST_OTHER],
])("%s that falls back on PATH does not loop", async (_, name, text) => {
  const machine = withStandIn();
  program(machine, name, text);
  machine.env.PATH = `${machine.path(name).replace(/\/npm$/, "")}:${machine.env.PATH}`;
  await shimmed(machine);
  expect(await machine.must(["timeout", "60", "npm", "test"])).toBe("ran test\n");
  const { stdout, stderr } = await machine.run(["timeout", "60", "npm", "install", "a"]);
  expect([stdout, stderr.match(/firewall:/g).length]).toEqual(["ran install a behind the firewall\n", 1]);
});

testWith(["mise"], "beside the real mise, whose shim falls back on the system's program", async () => {
  const machine = withStandIn().write({ "~/.local/share/mise/shims/.keep": "" });
  symlinkSync(tool("mise")[0], machine.path("~/.local/share/mise/shims/npm"));
  Object.assign(machine.env, {
    PATH: `${machine.path("~/.local/share/mise/shims")}:${machine.env.PATH}`,
    MISE_OFFLINE: "1",
  });
  await shimmed(machine);
  expect(await machine.must(["timeout", "60", "npm", "install", "a"])).toBe("ran install a behind the firewall\n");
});

test("a shim whose manager has gone, or whose hermes has, says so", async () => {
  const machine = withStandIn();
  copyFileSync(HERMES, machine.path("~/hermes"));
  await machine.must([machine.path("~/hermes"), "hook", "install", "shell"]);
  const shim = machine.path("~/.hermes/shims/npm");
  const alone = await machine.run([shim, "test"], { env: { PATH: machine.path("~/.hermes/shims") } });
  expect(alone).toMatchObject({ code: 127, stderr: "error: npm: command not found\n" });
  rmSync(machine.path("~/hermes"));
  const { code, stdout, stderr } = await machine.run([shim, "install", "a"]);
  expect([code, stdout]).toEqual([127, ""]);
  await machine.must(["sh", "-c", /remove its shims: (rm -r .*\/shims'?)$/m.exec(stderr)[1]]);
  expect(await machine.must(["bash", "-ic", "npm test"])).toBe("ran test\n");
});

test("uninstalling gives each file back, whatever its encoding, mode and link, and keeps later edits", async () => {
  const latin = Buffer.from("# caf\xe9\r\nalias a=b", "latin1");
  const machine = withStandIn().write({ "~/dotfiles/bashrc": latin, "~/.zshrc": "one\n" });
  symlinkSync("dotfiles/bashrc", machine.path("~/.bashrc"));
  chmodSync(machine.path("~/dotfiles/bashrc"), 0o640);
  await machine.must([HERMES, "hook", "install", "shell"]);
  expect(await machine.must([HERMES, "hook", "install", "shell"])).toStartWith("Already installed");
  machine.write({ "~/.zshrc": `${machine.read("~/.zshrc")}two\n` });
  await machine.must([HERMES, "hook", "uninstall", "shell"]);
  expect(readFileSync(machine.path("~/.bashrc"))).toEqual(latin);
  expect([
    lstatSync(machine.path("~/.bashrc")).isSymbolicLink(),
    lstatSync(machine.path("~/dotfiles/bashrc")).mode & 0o777,
  ]).toEqual([true, 0o640]);
  expect(machine.read("~/.zshrc")).toBe("one\ntwo\n");
  expect(["~/.profile", "~/.config", "~/.hermes/shims"].filter((name) => existsSync(machine.path(name)))).toEqual([]);
});

for (const shell of ["bash", "zsh", "fish"]) {
  testWith([shell], `${shell}: python -m pip is vetted, and Python is otherwise left alone`, async () => {
    const machine = withStandIn();
    copyFileSync(machine.path("~/bin/npm"), machine.path("~/bin/python"));
    await machine.must([HERMES, "hook", "install", "shell"]);
    const terminal = machine.terminal([...tool(shell), "-i"]);
    terminal.type("python -m pip install a | cat && python x.py && python -m pip list\r");
    await terminal.waitFor("ran -m pip list");
    terminal.type("type python; exit\r");
    const { screen } = await terminal.end();
    expect(screen).toMatch(/ran -m pip install a behind the firewall.*ran x\.py\r.*ran -m pip list\r/s);
    expect(screen).toMatch(/python is .*\/bin\/python/);
  });

  testWith(
    [shell],
    `${shell}: a new manager gets its shim in a shell that inherits the shims, and an alias gets none`,
    async () => {
      const machine = await shimmed(withStandIn().write({ [`~/.${shell}rc`]: "alias pn=pnpm\n" }));
      copyFileSync(machine.path("~/bin/npm"), machine.path("~/bin/uv"));
      expect(await machine.must([shell, "-ic", "uv pip install a"])).toEndWith(
        "ran pip install a behind the firewall\n",
      );
      expect(existsSync(machine.path("~/.hermes/shims/pn"))).toBe(false);
    },
  );
}

testWith(["zsh"], "a ZDOTDIR that only .zshenv knows is followed, and remembered for uninstalling", async () => {
  const machine = withStandIn().write({ "~/.zshenv": "ZDOTDIR=~/zsh\n", "~/zsh/.zshrc": "# mine\n" });
  await machine.must([HERMES, "hook", "install", "shell"]);
  expect(await machine.must(["zsh", "-ic", "command -v npm"])).toContain(".hermes/shims/npm");
  rmSync(machine.path("~/.zshenv"));
  await machine.must([HERMES, "hook", "uninstall", "shell"]);
  expect(machine.read("~/zsh/.zshrc")).toBe("# mine\n");
});

testWith(["bash"], "a strict .bashrc that exports PROMPT_COMMAND and ends in a backslash is not upset", async () => {
  const machine = withStandIn().write({ "~/.bashrc": "set -euT\nexport PROMPT_COMMAND=:\n: last \\" });
  await machine.must([HERMES, "hook", "install", "shell"]);
  const terminal = machine.terminal(["bash", "-i"]);
  terminal.type("npm install a; bash --norc -ic 'eval \"$PROMPT_COMMAND\"'; exit\r");
  const { code, screen } = await terminal.end();
  expect([code, screen]).toEqual([0, expect.stringContaining("ran install a behind the firewall")]);
});

testWith([...MANAGERS.uv.needs], "an everyday run says nothing, unless something was kept out", async () => {
  using registry = await startRegistry([...RELEASES, { name: "fw-tool", version: "1.0.0" }]);
  const machine = await shimmed(listAsMalware(await MANAGERS.uv.setUp(registry), "fw-leaf", "1.1.0"));
  const said = async (text) => (await machine.run(["sh", "-c", text])).stderr;
  expect(await said("uvx -q fw-leaf")).toContain("1.0.0 was chosen instead");
  expect(await said("uv add -q fw-tool")).toContain("vetted 1 package");
  for (const text of ["uvx -q fw-tool", "echo >>pyproject.toml; uv run -q python -c 1"])
    expect(await said(text)).toBe("");
});

test("Ctrl-C ends an install without a word", async () => {
  const machine = await shimmed(withStandIn("kill -INT 0"));
  const runs = await Promise.all(Array.from({ length: 8 }, () => machine.run(["npm", "install", "a"])));
  for (const run of runs) expect(run).toMatchObject({ signal: "SIGINT", stderr: "" });
});
