import { expect, test } from "bun:test";
import { registrySettings } from "../../lib/sandbox/registries.ts";
import { PIP_SETTINGS, pipOptions } from "../../lib/supplychain/ecosystems/pypi/settings.ts";
import { readSettings } from "../../lib/supplychain/ecosystems/settings.ts";
import { DEFINITIONS } from "../../lib/supplychain/ecosystems/table.ts";
import { managerNameOf } from "../../lib/supplychain/installs/programs.ts";
import { Machine } from "../support/machine.ts";
import { testWith, tool } from "../support/tools.ts";

testWith(["pip"], "pip's files are merged as pip merges them, for the sandbox too", async () => {
  const machine = new Machine({
    "~/.pip/pip.conf": "[global]\nindex-url = https://old.example/\ntrusted_host = old.example\n",
    "~/.config/pip/pip.conf": "[global]\nindex-url:\n  https://registry.example/\n",
  });
  const own = await machine.must([...tool("pip"), "config", "list"]);
  const layers = readSettings(PIP_SETTINGS, { userHome: machine.home, env: {} });
  const options = pipOptions(layers.filter(({ scope }) => scope === "user"));
  expect(options).toEqual({ "index-url": "https://registry.example/", "trusted-host": "old.example" });
  for (const value of Object.values(options)) expect(own).toContain(value);
  expect(registrySettings(machine.home, {}).files[".config/pip/pip.conf"]).toBe(
    "[global]\nindex-url = https://registry.example/\ntrusted-host = old.example\n",
  );
});

test("the quick test for a package manager's name knows every manager in the table", () => {
  const programs = Object.values(DEFINITIONS).flatMap(({ managers }) => Object.keys(managers));
  expect(programs.map((program) => managerNameOf({ program }))).toEqual(programs);
});
