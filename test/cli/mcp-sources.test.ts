// biome-ignore-all lint/suspicious/noTemplateCurlyInString: MCP hosts write their variables that way
// Where `mcp check` finds servers and their dependencies. It only reads these files.
import { expect, test } from "bun:test";
import { Machine } from "../support/machine.ts";

const BAD = { command: "npx", args: ["-y", "chalk@5.6.1"] };
const CONFIG = { mcpServers: { bad: BAD } };
const NPM_LOCK = { lockfileVersion: 3, packages: { "node_modules/chalk": { version: "5.6.1" } } };
const UV_LOCK =
  'version = 1\n\n[[package]]\nname = "mistralai"\nversion = "2.4.6"\nsource = { registry = "https://pypi.org/simple" }\n';
const TOKEN = `ghp_${"Zx81kQw0".repeat(4)}Ab3d`;

async function placesIn(machine: Machine, command = "mcp check", env = {}) {
  const { findings, problems } = (await machine.hermes(`${command} --json`, { env })).json();
  expect(problems).toEqual([]);
  const locations = findings.filter((each) => each.package?.version).flatMap((each) => each.locations);
  return locations.map(({ path }) => machine.path(path)).sort();
}

test("plugins, extensions, profiles and moved homes are read", async () => {
  const found = {
    "~/.claude/plugins/cache/m/a/2/.mcp.json": { bad: BAD },
    "~/.claude/plugins/cache/m/b/1/.claude-plugin/plugin.json": CONFIG,
    "~/.claude/plugins/cache/m/c/1/conf/servers.json": CONFIG,
    "~/.codex/plugins/cache/m/a/1/.mcp.json": CONFIG,
    "~/copilot/installed-plugins/m/a/plugin.json": CONFIG,
    "~/copilot/mcp-config.json": CONFIG,
    "~/gemini/.gemini/settings.json": CONFIG,
    "~/gemini/.gemini/extensions/a/gemini-extension.json": CONFIG,
    "~/linked/gemini-extension.json": CONFIG,
    "~/system.json": CONFIG,
    "~/.config/Code/User/profiles/1a2b/mcp.json": { servers: { bad: BAD } },
    "~/.config/Code - Insiders/User/mcp.json": { servers: { bad: BAD } },
    ".github/mcp.json": CONFIG,
  };
  const machine = new Machine(found);
  const install = (folder: string) => ({ installPath: machine.path(`~/.claude/plugins/cache/m/${folder}`) });
  machine.write({
    "~/.claude/plugins/installed_plugins.json": {
      plugins: { a: [install("a/2")], b: install("b/1"), c: [install("c/1")] },
    },
    "~/.claude/plugins/cache/m/c/1/.claude-plugin/plugin.json": {
      mcpServers: ["./conf/servers.json", "../../a/1/.mcp.json"],
    },
    "~/.claude/plugins/cache/m/a/1/.mcp.json": CONFIG,
    "~/.claude/plugins/marketplaces/m/d/.mcp.json": CONFIG,
    "~/.gemini/extensions/b/.gemini-extension-install.json": { type: "link", source: machine.path("~/linked") },
  });
  const env = {
    COPILOT_HOME: machine.path("~/copilot"),
    GEMINI_CLI_HOME: machine.path("~/gemini"),
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: machine.path("~/system.json"),
  };
  const expected = Object.keys(found).map((name) => machine.path(name));
  for (const command of ["mcp check", "doctor"]) expect(await placesIn(machine, command, env)).toEqual(expected.sort());
});

test("a broken record of plugins makes the check incomplete", async () => {
  const machine = new Machine({ "~/.claude/plugins/installed_plugins.json": { plugins: { a: 1 } } });
  expect((await machine.hermes("mcp check --json")).json().status).toBe("incomplete");
});

test.each([
  [{ command: "uv", args: ["--directory", "${HOME}/py", "run", "serve"] }, "~/py/uv.lock"],
  [{ command: "uv", args: ["run", "serve"], cwd: "~/py" }, "~/py/uv.lock"],
  [{ command: "${userHome}/py/.venv/bin/serve" }, "~/py/uv.lock"],
  [{ command: "python3", args: ["../plain/server.py"] }, "~/plain/requirements.txt"],
  [{ command: "uvx", args: ["--with-requirements", "../plain/requirements.txt", "a==1"] }, "~/plain/requirements.txt"],
  [{ command: "node", args: ["${workspaceFolder}/server/dist/index.js"] }, "server/package-lock.json"],
  [{ command: "npm", args: ["--prefix", "server", "start"] }, "server/package-lock.json"],
  [{ command: "node", args: ["other/index.js"] }, undefined],
  [{ command: "python3", args: ["-m", "elsewhere"], cwd: "~/py" }, undefined],
])("the dependencies behind %j are read", async (server, file) => {
  const machine = new Machine({
    ".vscode/mcp.json": { servers: { local: server } },
    "~/py/pyproject.toml": '[project]\nname = "py"\nversion = "1"\n',
    "~/py/uv.lock": UV_LOCK,
    "~/plain/requirements.txt": "mistralai==2.4.6\n",
    "server/package-lock.json": NPM_LOCK,
  });
  expect(await placesIn(machine)).toEqual(file ? [machine.path(file)] : []);
});

test("doctor lists a local server's lockfile once, and a broken one is not clean", async () => {
  const config = { mcpServers: { local: { command: "node", args: ["index.js"] } } };
  const machine = new Machine({ ".mcp.json": config, "package-lock.json": NPM_LOCK });
  expect(await placesIn(machine, "doctor")).toEqual([machine.path("package-lock.json")]);
  machine.write({ "package-lock.json": "{" });
  expect((await machine.hermes("mcp check --json")).json().status).toBe("incomplete");
});

test("a token that is used as a server's name is never shown", async () => {
  const servers = { [TOKEN]: BAD, [`a ${TOKEN}`]: { command: 7 }, [`b ${TOKEN}`]: { ...BAD, disabled: true } };
  const machine = new Machine({ ".mcp.json": { mcpServers: servers } });
  const runs = [
    ...["text", "json", "sarif", "github", "markdown"].map((name) => ["mcp", "check", "--format", name]),
    ...[`a ${TOKEN}`, `b ${TOKEN}`, `c ${TOKEN}`].map((name) => ["mcp", "run", name]),
  ];
  for (const args of runs) {
    const { code, stdout, stderr } = await machine.hermes(args);
    expect([code === 0 || code === 2, stdout + stderr]).toEqual([false, expect.not.stringContaining(TOKEN.slice(8))]);
  }
  machine.write({ ".mcp.json": { mcpServers: { [TOKEN]: { command: "echo", args: ["hermes-0day"] } } } });
  const { code, stderr } = await machine.hermes(["mcp", "run", TOKEN]);
  expect([code, stderr]).toEqual([126, expect.not.stringContaining(TOKEN.slice(8))]);
});
