import { basename } from "node:path";
import type { RunContext } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { findVenvs } from "../../config/venvs.ts";
import { isInstructionFile } from "../../guards/content/files.ts";
import { redact } from "../../redact/redact.ts";
import { indicatorNames } from "../../supplychain/advisories/catalog.ts";
import { takeInventory } from "../../supplychain/inventory/scan.ts";
import { type McpConfig, readMcpConfigs } from "../../supplychain/mcp/config.ts";
import { isMcpConfig, profileConfigs, projectMcpConfigs, userMcpConfigs } from "../../supplychain/mcp/locations.ts";
import { configsNamedIn, pluginConfigs } from "../../supplychain/mcp/plugins.ts";
import { autorunFilesAmong, isAutorunFile } from "../checks/autorun/files.ts";
import { indicatorsAmong, indicatorsOnHost, knownIndicators } from "../checks/indicators.ts";
import type { FailedCheck } from "../types.ts";
import { hermesPluginTrees, inheritedAutorunFiles } from "./agent-files.ts";
import { surveyAutorun } from "./autorun.ts";
import { inheritedInstructions, surveyInstructions } from "./instructions.ts";
import { isFolder, isIgnoredIn, policiesOf, treesAt } from "./trees.ts";
import type { PartialSurvey, Survey, SurveyOptions } from "./types.ts";

/** Lists what is under `paths`; with none, the working tree, the Python environments in use and every host's MCP servers. */
export async function surveyDisk(paths: readonly string[], where: RunContext, options: SurveyOptions): Promise<Survey> {
  const { home, env, cwd } = where;
  const { settings, catalog, onlyMcp = false, readsInstructions = false, isMachine, isHistory } = options;
  const isDefault = paths.length === 0;
  const trees = await treesAt(paths, where, options);
  const visited: string[] = [];
  const venvs = isDefault && !onlyMcp ? findVenvs(home, env, cwd) : { folders: [], problems: [] };
  const { files = [], walked = [] } = Object.groupBy(trees, ({ isFile }) => (onlyMcp && isFile ? "files" : "walked"));
  const machine = isMachine ? (await import("./machine/installs.ts")).machineScope(where) : undefined;
  const cached = isMachine ? (await import("./machine/caches.ts")).surveyCaches(where) : {};
  const indicators = knownIndicators(catalog, options.teamRecords);
  const inventory = takeInventory({
    ...machine,
    watched: onlyMcp ? undefined : indicatorNames(indicators),
    trees: onlyMcp && isDefault ? [] : [...walked, ...(isDefault ? hermesPluginTrees(home) : [])],
    venvs: [...venvs.folders, ...(machine?.venvs ?? [])],
    setsAside: (path, name) =>
      isMcpConfig(path, name) ||
      (readsInstructions && isInstructionFile(path, name)) ||
      (!onlyMcp && isAutorunFile(path, name)),
    onFolder: (folder) => {
      if (isHistory) visited.push(folder);
      options.onFolder(folder);
    },
  });
  const onProgress = options.onRevision;
  const { histories, problems: gaps } = isHistory
    ? (await import("./history/read.ts")).readHistories(trees, visited, { env, onProgress })
    : { histories: [], problems: [] };

  const isIgnored = (path: string): boolean => isIgnoredIn(trees, path);
  const { ignored = [], near = [] } = Object.groupBy(isDefault ? projectMcpConfigs(cwd) : [], (path) =>
    isIgnored(path) ? "ignored" : "near",
  );
  const prose = [
    ...inventory.setAside.filter((path) => isInstructionFile(path, basename(path))),
    ...(readsInstructions && isDefault ? inheritedInstructions(where).filter((path) => !isIgnored(path)) : []),
  ];
  const content = await surveyInstructions(prose, where, { level: "warning" });
  const starters = [
    ...(onlyMcp ? [] : autorunFilesAmong([...inventory.setAside, ...inventory.files])),
    ...(isDefault && !onlyMcp ? inheritedAutorunFiles(where).filter(({ path }) => !isIgnored(path)) : []),
  ];
  const autorun = await surveyAutorun(starters, { ...where, settings });
  const aside = inventory.setAside.filter((path) => isMcpConfig(path, basename(path)));
  const hosts = isDefault ? [...userMcpConfigs(home, env), ...profileConfigs(home)] : [];
  const plugins = isDefault ? pluginConfigs(where) : { paths: [], problems: [] };
  const named = [...files.map(({ path }) => path), ...aside, ...near, ...hosts, ...plugins.paths];
  const configs = readMcpConfigs([...named, ...named.flatMap(configsNamedIn).filter((path) => !isIgnored(path))]);
  const mcp = await surveyServers(configs, where, settings);

  // Without its packages, only a folder that could not be listed can hide a config.
  const listed = onlyMcp
    ? { sources: [], problems: inventory.problems.filter(({ path }) => isFolder(path)) }
    : inventory;
  const known = new Set([...listed.sources, ...listed.problems].map(({ path }) => path));
  const local = await surveyLocalServers(configs, where, settings, (path) => !known.has(path) && !isIgnored(path));
  const failedChecks = [
    ...indicatorsAmong(inventory.spotted, indicators),
    ...((isDefault && !onlyMcp) || isMachine ? indicatorsOnHost(where, indicators) : []),
  ];
  const skipped = new Set([...inventory.ignored, ...histories.flatMap((each) => each.ignored)]);
  return {
    ...combined([listed, venvs, cached, plugins, mcp, local, content, autorun, { failedChecks, problems: gaps }]),
    ignored: onlyMcp && isDefault ? ignored : [...skipped],
    histories,
    policies: policiesOf(trees),
  };
}

/** The parts of a survey as one. Problems are redacted, since a parser's complaint may quote the file. */
export function combined(parts: readonly Partial<PartialSurvey>[]): PartialSurvey {
  return {
    sources: parts.flatMap(({ sources = [] }) => sources),
    failedChecks: parts.flatMap(({ failedChecks = [] }) => failedChecks),
    problems: parts
      .flatMap(({ problems = [] }) => problems)
      .map(({ path, message }) => ({ path, message: redact(message) })),
  };
}

/** Lists the dependencies of the servers that start from a folder on this machine, from the files that are wanted. */
async function surveyLocalServers(
  configs: readonly McpConfig[],
  where: RunContext,
  settings: Settings,
  isWanted: (path: string) => boolean,
): Promise<Pick<Survey, "sources" | "problems">> {
  const servers = configs.flatMap((config) => config.servers);
  if (servers.length === 0) return { sources: [], problems: [] };
  const { dependenciesOf } = await import("../../supplychain/mcp/local.ts");
  const { sources, problems } = dependenciesOf(servers, { ...where, settings });
  return {
    sources: sources.filter(({ path }) => isWanted(path)),
    problems: problems.filter(({ path }) => isWanted(path)),
  };
}

/** Lists the packages of MCP servers, and checks how each starts. The rules are loaded only if there is a server. */
export async function surveyServers(
  read: readonly McpConfig[],
  where: RunContext,
  settings: Settings,
): Promise<PartialSurvey> {
  if (read.every(({ servers }) => servers.length === 0))
    return { sources: [], failedChecks: [], problems: read.flatMap(({ problems }) => problems) };
  const { surveyMcp } = await import("../../supplychain/mcp/survey.ts");
  const { sources, concerns, problems } = surveyMcp(read, { ...where, settings });
  const failedChecks = concerns.map(({ server, ...rest }): FailedCheck => {
    return { ...rest, kind: "mcp", about: server.name, path: server.path, line: server.line() };
  });
  return { sources, failedChecks, problems };
}
