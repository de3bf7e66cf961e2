// Lists the packages of a Hermes Agent install, for `security audit`.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RunContext } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { findVenvs } from "../../config/venvs.ts";
import { noting } from "../../platform/errors.ts";
import { namesIn } from "../../platform/read.ts";
import { packageId } from "../../supplychain/ecosystems/table.ts";
import { takeInventory } from "../../supplychain/inventory/scan.ts";
import type { Problem } from "../../supplychain/inventory/types.ts";
import { readMcpConfigs } from "../../supplychain/mcp/config.ts";
import { hermesConfigs } from "../../supplychain/mcp/locations.ts";
import { surveyMcp } from "../../supplychain/mcp/survey.ts";
import type { Package } from "../../supplychain/package.ts";

/** A package of a Hermes Agent install. Its source is `venv`, `plugin:NAME` or `mcp:NAME`. */
export interface Component extends Package {
  readonly source: string;
}

interface Components {
  readonly components: readonly Component[];
  readonly problems: readonly Problem[];
}

/** The packages in Hermes Agent's own venv, or if there is none in the active one. */
function venvComponents({ home, env, cwd }: RunContext): Components {
  const own = findVenvs(home, { ...env, VIRTUAL_ENV: undefined, CONDA_PREFIX: undefined }, cwd);
  const active = [env.VIRTUAL_ENV || env.CONDA_PREFIX || []].flat().map((folder) => resolve(cwd, folder));
  const { sources, problems } = takeInventory({
    trees: [],
    venvs: own.folders.some(existsSync) ? own.folders : active,
  });
  return {
    components: sources.flatMap(({ entries }) => entries.map((entry) => ({ ...entry, source: "venv" }))),
    problems: [...own.problems, ...problems],
  };
}

const PLUGIN_FILES: readonly string[] = ["requirements.txt", "requirements-dev.txt", "pyproject.toml"];

function pluginComponents({ home }: RunContext): Components {
  const folder = join(home.profile, "plugins");
  const unlisted: Problem[] = [];
  const names = noting(unlisted, folder, () => namesIn(folder)) ?? [];
  const inventories = names.map((name) => {
    const lists = PLUGIN_FILES.map((file) => join(folder, name, file)).filter(existsSync);
    return { source: `plugin:${name}`, ...takeInventory({ trees: [], venvs: [], lists }) };
  });
  return {
    components: inventories.flatMap(({ source, sources }) =>
      sources.flatMap(({ entries }) => entries.map((entry) => ({ ...entry, source }))),
    ),
    problems: [...unlisted, ...inventories.flatMap(({ problems }) => problems)],
  };
}

function mcpComponents(where: RunContext, settings: Settings): Components {
  const { sources, problems } = surveyMcp(readMcpConfigs(hermesConfigs(where.home)), { ...where, settings });
  return {
    components: sources.flatMap(({ entries }) => entries.map((entry) => ({ ...entry, source: `mcp:${entry.server}` }))),
    problems,
  };
}

/** The parts of an install that are not skipped, with each registry package once for each of its sources. */
export function componentsOf(
  where: RunContext,
  settings: Settings,
  skips: (part: "venv" | "plugins" | "mcp") => boolean,
): Components {
  const parts = [
    ...(skips("venv") ? [] : [venvComponents(where)]),
    ...(skips("plugins") ? [] : [pluginComponents(where)]),
    ...(skips("mcp") ? [] : [mcpComponents(where, settings)]),
  ];
  const registry = parts.flatMap((part) => part.components).filter(({ origin }) => origin === "registry");
  const distinct = new Map(registry.map((each) => [`${each.source} ${packageId(each)}`, each]));
  return { components: [...distinct.values()], problems: parts.flatMap((part) => part.problems) };
}
