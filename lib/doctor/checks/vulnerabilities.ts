import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RunContext } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { findVenvs } from "../../config/venvs.ts";
import { causeOf } from "../../platform/errors.ts";
import { namesIn } from "../../platform/read.ts";
import { SEVERITIES, type Severity } from "../../supplychain/advisories/advisory.ts";
import { packageId } from "../../supplychain/ecosystems/table.ts";
import { takeInventory } from "../../supplychain/inventory/scan.ts";
import type { Problem } from "../../supplychain/inventory/types.ts";
import { readMcpConfigs } from "../../supplychain/mcp/config.ts";
import { hermesConfigs } from "../../supplychain/mcp/locations.ts";
import { surveyMcp } from "../../supplychain/mcp/survey.ts";
import { fixedVersions } from "../../supplychain/osv/affects.ts";
import { gistOf } from "../../supplychain/osv/compact.ts";
import { isPublicId } from "../../supplychain/osv/malware.ts";
import { groupsOf, idsOfGroup } from "../../supplychain/osv/merge.ts";
import { severityOf } from "../../supplychain/osv/severity.ts";
import type { Package } from "../../supplychain/package.ts";
import { type Answers, countsAsMalware } from "../../supplychain/sources.ts";

/** A package of a Hermes Agent install. Its source is `venv`, `plugin:NAME` or `mcp:NAME`. */
export interface Component extends Package {
  readonly source: string;
}

interface Components {
  readonly components: readonly Component[];
  readonly problems: readonly Problem[];
}

export interface Vulnerability {
  readonly component: Component;
  readonly id: string;
  readonly aliases: readonly string[];
  readonly severity: Severity | undefined;
  readonly summary: string;
  readonly fixed: readonly string[];
  readonly isMalware: boolean;
}

/** The agent's own environment, or if there is none the active one. */
export function venvComponents({ home, env, cwd }: RunContext): Components {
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

export function pluginComponents({ home }: RunContext): Components {
  const folder = join(home.profile, "plugins");
  let names: string[];
  try {
    names = namesIn(folder);
  } catch (error) {
    return { components: [], problems: [{ path: folder, message: causeOf(error) }] };
  }
  const inventories = names.map((name) => {
    const lists = PLUGIN_FILES.map((file) => join(folder, name, file)).filter(existsSync);
    return { source: `plugin:${name}`, ...takeInventory({ trees: [], venvs: [], lists }) };
  });
  return {
    components: inventories.flatMap(({ source, sources }) =>
      sources.flatMap(({ entries }) => entries.map((entry) => ({ ...entry, source }))),
    ),
    problems: inventories.flatMap(({ problems }) => problems),
  };
}

export function mcpComponents(where: RunContext, settings: Settings): Components {
  const { sources, problems } = surveyMcp(readMcpConfigs(hermesConfigs(where.home)), { ...where, settings });
  return {
    components: sources.flatMap(({ entries }) => entries.map((entry) => ({ ...entry, source: `mcp:${entry.server}` }))),
    problems,
  };
}

/** Each registry package once for each of its sources. */
export function distinctComponents(components: readonly Component[]): Component[] {
  const registry = components.filter(({ origin }) => origin === "registry");
  return [...new Map(registry.map((each) => [`${each.source} ${packageId(each)}`, each])).values()];
}

/** Malware first, then by severity. Records that are aliases of each other are one. */
export async function vulnerabilitiesOf(components: readonly Component[], answers: Answers): Promise<Vulnerability[]> {
  const all = await Promise.all(components.map((component) => vulnerabilitiesIn(component, answers)));
  const rank = ({ isMalware, severity }: Vulnerability): number =>
    isMalware ? -1 : severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length;
  return all.flat().sort((a, b) => rank(a) - rank(b));
}

async function vulnerabilitiesIn(
  component: Component,
  { advisoriesFor, recordsNaming }: Answers,
): Promise<Vulnerability[]> {
  const groups = groupsOf(recordsNaming(component));
  const fixedIn = (group: (typeof groups)[number]): string[] => [
    ...new Set(group.flatMap(({ record }) => fixedVersions(record, component))),
  ];
  const malware = advisoriesFor(component).map(({ id: own, aliases, title }): Vulnerability => {
    const ids = [own, ...aliases];
    const group = groups.find((each) => each.some(countsAsMalware) && ids.includes(each[0].record.id));
    // Programs that read this report expect an id that OSV knows.
    const id = group?.[0].record.id ?? ids.find((each) => each.startsWith("MAL-")) ?? ids.find(isPublicId) ?? own;
    const others = ids.filter((each) => each !== id);
    return {
      component,
      id,
      aliases: others,
      severity: "critical",
      summary: title,
      fixed: group ? fixedIn(group) : [],
      isMalware: true,
    };
  });
  const flaws = groups
    .filter((group) => !group.some(countsAsMalware))
    .map(async (group): Promise<Vulnerability> => {
      const records = group.map(({ record }) => record);
      const [id = "", ...aliases] = idsOfGroup(group);
      const severities = await Promise.all(records.map(severityOf));
      const summary = records.map((record) => record.summary).find(Boolean) ?? gistOf(group[0].record, 200);
      const severity = SEVERITIES.find((each) => severities.includes(each));
      return { component, id, aliases, severity, summary, fixed: fixedIn(group), isMalware: false };
    });
  return [...malware, ...(await Promise.all(flaws))];
}
