import { expect, test } from "bun:test";
import { chmodSync, symlinkSync } from "node:fs";
import { findHome } from "../../lib/config/home.ts";
import { AGENTS } from "../../lib/hooks/agents/table.ts";
import { HERMES, Machine } from "../support/machine.ts";

function presentOn(machine: Machine, more = {}) {
  const env = { HOME: machine.home, PATH: machine.path("~/bin"), ...more };
  const site = {
    env,
    cwd: machine.project,
    home: findHome(env, machine.project),
    executable: HERMES,
    isProject: false,
  };
  return AGENTS.filter((agent) => agent.isPresent(site)).map(({ name }) => name);
}

test("an agent is present by its folder or its program", () => {
  const machine = new Machine({ "~/.claude/a": "", "~/elsewhere/a": "", "~/bin/gemini": "" });
  chmodSync(machine.path("~/bin/gemini"), 0o755);
  expect(presentOn(machine, { CODEX_HOME: machine.path("~/elsewhere") })).toEqual(["claude", "codex", "gemini"]);
});

test("hermes' own home and name are not Hermes Agent", () => {
  const machine = new Machine({ "~/.hermes/config.yaml": "", "~/bin/keep": "" });
  symlinkSync(HERMES, machine.path("~/bin/hermes"));
  expect(presentOn(machine)).toEqual([]);
  for (const files of [{ "~/.hermes/hermes-agent/venv/a": "" }, { "~/bin/hermes": "from hermes_cli.main import main" }])
    expect(presentOn(new Machine(files))).toEqual(["hermes-agent"]);
});

test("VS Code needs a hook only where Copilot's does not reach it, and its hook is no sign of Copilot", async () => {
  const machine = new Machine({ "~/.config/Code/User/settings.json": {} });
  await machine.must([HERMES, "hook", "install", "vscode"]);
  expect(presentOn(machine)).toEqual(["vscode"]);
  machine.write({ "~/.copilot/config.json": {}, "~/moved/config.json": {} });
  expect(presentOn(machine)).toEqual(["copilot"]);
  expect(presentOn(machine, { COPILOT_HOME: machine.path("~/moved") })).toEqual(["copilot", "vscode"]);
});
