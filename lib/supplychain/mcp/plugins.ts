// The MCP configs that come with a host's plugins and extensions.

import { basename, dirname, join, resolve } from "node:path";
import * as v from "valibot";
import type { RunContext, UserContext } from "../../config/home.ts";
import { expandTilde } from "../../config/home.ts";
import { check, parseJsonc, TableSchema, valueAt } from "../../platform/data.ts";
import { noting, quietly } from "../../platform/errors.ts";
import { isPresent, isWithin, pathsIn } from "../../platform/paths.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";
import type { Problem } from "../inventory/types.ts";
import { copilotHomes, geminiHomes } from "./locations.ts";

/** Where a plugin may declare servers. Hosts load each other's plugins, so every layout counts for each. */
const IN_PLUGIN: readonly string[] = [
  ".mcp.json",
  "mcp.json",
  ".github/mcp.json",
  ...["", ".claude-plugin/", ".codex-plugin/", ".cursor-plugin/", ".plugin/", ".github/plugin/"].map(
    (folder) => `${folder}plugin.json`,
  ),
];

const Install = v.object({ installPath: v.string() });
/** Claude Code's record. Its first version has one install for each plugin, and its second a list. */
const InstalledPlugins = v.object({
  plugins: v.pipe(v.optional(TableSchema, {}), v.record(v.string(), v.union([v.array(Install), Install]))),
});
const ExtensionInstall = v.object({ type: v.optional(v.string()), source: v.optional(v.string()) });

/** The configs of the installed plugins, enabled or not, and the records of them that could not be read. */
export function pluginConfigs(where: RunContext): { paths: string[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const paths = [
    ...pluginFolders(where, problems).flatMap((folder) => IN_PLUGIN.map((name) => join(folder, name))),
    ...geminiExtensions(where, problems).map((folder) => join(folder, "gemini-extension.json")),
  ];
  return { paths: paths.filter(isPresent), problems };
}

/** The folders of the installed plugins and extensions. {@link pluginConfigs} reports a record that cannot be read. */
export function installedPlugins(where: RunContext): string[] {
  return [...pluginFolders(where, []), ...geminiExtensions(where, [])];
}

function pluginFolders(where: RunContext, problems: Problem[]): string[] {
  const { home, env } = where;
  return [
    ...claudePlugins(where, problems),
    ...copilotHomes(where).flatMap((folder) => foldersBelow(join(folder, "installed-plugins"), 2)),
    ...foldersBelow(join(env.CODEX_HOME || join(home.user, ".codex"), "plugins", "cache"), 3),
    ...foldersBelow(join(home.user, ".cursor", "plugins", "cache"), 3),
    ...foldersBelow(join(home.user, ".cursor", "plugins", "local"), 1),
  ];
}

/** Only what the record lists: the cache also keeps replaced versions, and a marketplace has all that it offers. */
function claudePlugins({ home, env }: UserContext, problems: Problem[]): string[] {
  const folder =
    env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(env.CLAUDE_CONFIG_DIR || join(home.user, ".claude"), "plugins");
  const path = join(folder, "installed_plugins.json");
  const record = noting(problems, path, () => check(InstalledPlugins, jsonAt(path)));
  return Object.values(record?.plugins ?? {})
    .flat()
    .map(({ installPath }) => resolve(folder, expandTilde(installPath, home.user)));
}

/** The extensions' folders. One that was linked holds only a record of where it really is. */
function geminiExtensions(where: RunContext, problems: Problem[]): string[] {
  const own = geminiHomes(where).flatMap((folder) => pathsIn(join(folder, "extensions")));
  const linked = own.flatMap((folder) => {
    const path = join(folder, ".gemini-extension-install.json");
    const record = isPresent(path) ? noting(problems, path, () => check(ExtensionInstall, jsonAt(path))) : undefined;
    return record?.type === "link" && record.source ? [resolve(folder, record.source)] : [];
  });
  return [...own, ...linked, ...pathsIn(join(where.cwd, ".gemini", "extensions"))];
}

function foldersBelow(folder: string, depth: number): string[] {
  return depth === 0 ? [folder] : pathsIn(folder).flatMap((inner) => foldersBelow(inner, depth - 1));
}

function jsonAt(path: string): unknown {
  return parseJsonc(readTextIfPresent(path, 16 * MIB) ?? "{}");
}

/** The folder that a config belongs to: a plugin's root or a project's, without the host's own folder in it. */
export function rootOf(config: string): string {
  return dirname(config).replace(/[\\/]\.(?:(?:\w+-|github[\\/])?plugin|github|vscode|cursor|codex|gemini|zed)$/, "");
}

/** The JSON files inside a plugin that its manifest names as more configs. A broken manifest is reported as a config. */
export function configsNamedIn(path: string): string[] {
  if (basename(path) !== "plugin.json") return [];
  const root = rootOf(path);
  return [quietly(() => valueAt(jsonAt(path), "mcpServers"))]
    .flat()
    .flatMap((name) => (typeof name === "string" ? resolve(root, name.replace(/^\$\{\w*PLUGIN_ROOT\}/, ".")) : []))
    .filter((named) => named.endsWith(".json") && isWithin(named, root) && isPresent(named));
}
