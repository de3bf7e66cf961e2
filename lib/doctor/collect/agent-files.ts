// What agents and editors load from outside the folder that is scanned.

import { join } from "node:path";
import type { Home, RunContext } from "../../config/home.ts";
import { isPresent, isWithin, pathsIn, repositoryRoot, upwards } from "../../platform/paths.ts";
import { vscodeUserFolders } from "../../supplychain/mcp/editors.ts";
import { copilotHomes, geminiHomes } from "../../supplychain/mcp/locations.ts";
import { installedPlugins } from "../../supplychain/mcp/plugins.ts";
import { type AutorunFile, autorunFilesAmong } from "../checks/autorun/files.ts";

const MANAGED: readonly string[] = [
  "/etc/claude-code/managed-settings.json",
  "/Library/Application Support/ClaudeCode/managed-settings.json",
  "/etc/gemini-cli/settings.json",
  "/Library/Application Support/GeminiCli/settings.json",
  "/etc/cursor/hooks.json",
];
const IN_PROJECT: readonly string[] = [
  ".claude",
  ".codex",
  ".cursor",
  ".gemini",
  ".windsurf",
  ".vscode",
  ".github/hooks",
];

/** The user's and the administrator's settings that start commands, plugins' hooks, and the project's above this folder. */
export function inheritedAutorunFiles(where: RunContext): AutorunFile[] {
  const settings = [
    ...within(agentHomes(where), "settings.json", "settings.local.json", "hooks.json", "config.toml"),
    ...within(copilotHomes(where), "hooks")
      .flatMap(pathsIn)
      .filter((path) => path.endsWith(".json")),
    ...MANAGED.filter(isPresent),
  ];
  const tasks = within(vscodeUserFolders(where), "tasks.json");
  return [
    ...autorunFilesAmong([
      ...within(foldersAbove(where.cwd), ...IN_PROJECT).flatMap(pathsIn),
      ...within(installedPlugins(where), "hooks/hooks.json", ".claude-plugin/plugin.json"),
    ]).filter(({ kind }) => kind !== "package"),
    ...settings.map((path): AutorunFile => ({ path, kind: "agent", isGlobal: true })),
    ...tasks.map((path): AutorunFile => ({ path, kind: "tasks", isGlobal: true })),
  ];
}

/** The folders of the user's installed skills, and those in which every text is a command or a prompt. */
export function installedPromptFolders(where: RunContext): { skills: string[]; commands: string[] } {
  const { home, env } = where;
  const config = env.XDG_CONFIG_HOME || join(home.user, ".config");
  const owners = [
    ...agentHomes(where),
    join(home.user, ".agents"),
    ...within([config], "agents", "opencode"),
    ...vscodeUserFolders(where),
    ...installedPlugins(where),
  ];
  return {
    skills: within([...owners, ...profileFolders(home), home.profile], "skills", "skill"),
    commands: within(owners, "commands", "command", "prompts", "agents", "global_workflows"),
  };
}

/** The folders above `cwd`, up to its repository's root. */
export function foldersAbove(cwd: string): string[] {
  const top = repositoryRoot(cwd) ?? cwd;
  return [...upwards(cwd)].filter((folder) => folder !== cwd && isWithin(folder, top));
}

export function profileFolders({ root }: Home): string[] {
  return [root, ...pathsIn(join(root, "profiles"))];
}

/** Each profile's folder of plugins, whose code runs inside the agent. */
export function hermesPluginTrees(home: Home): { path: string }[] {
  return within([...profileFolders(home), home.profile], "plugins").map((path) => ({ path }));
}

function agentHomes(where: RunContext): string[] {
  const { home, env } = where;
  return [
    env.CLAUDE_CONFIG_DIR || join(home.user, ".claude"),
    env.CODEX_HOME || join(home.user, ".codex"),
    join(home.user, ".cursor"),
    join(home.user, ".codeium", "windsurf"),
    ...geminiHomes(where),
    ...copilotHomes(where),
  ];
}

/** Those of the names that exist in each folder. */
function within(folders: readonly string[], ...names: readonly string[]): string[] {
  return [...new Set(folders)]
    .filter(isPresent)
    .flatMap((folder) => names.map((name) => join(folder, name)).filter(isPresent));
}
