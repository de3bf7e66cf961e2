import { join, sep } from "node:path";
import type { Home, UserContext } from "../../config/home.ts";
import { expandTilde } from "../../config/home.ts";
import { managedConfigPath, userConfigPath } from "../../config/load.ts";
import type { Env } from "../../platform/env.ts";
import { isPresent, pathsIn, upwards } from "../../platform/paths.ts";
import { namesIn } from "../../platform/read.ts";
import { applicationFolders, vscodeUserFolders } from "./editors.ts";

/** Where a project keeps its hosts' MCP settings. */
const IN_PROJECT: readonly string[] = [
  ".mcp.json",
  ".github/mcp.json",
  ".cursor/mcp.json",
  ".vscode/mcp.json",
  ".vscode/settings.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".zed/settings.json",
  "opencode.json",
  "opencode.jsonc",
];

const GEMINI_SYSTEM: readonly string[] = ["/etc/gemini-cli", "/Library/Application Support/GeminiCli"];

/** Copilot's folder where its variable puts it, then the usual one, which a program started without that still reads. */
export function copilotHomes({ home, env }: UserContext): string[] {
  return [...(env.COPILOT_HOME ? [expandTilde(env.COPILOT_HOME, home.user)] : []), join(home.user, ".copilot")];
}

/** Gemini CLI's folder where its variable puts it, then the usual one. */
export function geminiHomes({ home, env }: UserContext): string[] {
  return [env.GEMINI_CLI_HOME || [], home.user].flat().map((folder) => join(expandTilde(folder, home.user), ".gemini"));
}

/** The MCP settings files that exist for the user and the administrator. The active Hermes profile's come first. */
export function userMcpConfigs(home: Home, env: Env): string[] {
  const config = env.XDG_CONFIG_HOME || join(home.user, ".config");
  const profiles = vscodeUserFolders({ home, env }).flatMap((folder) => [folder, ...pathsIn(join(folder, "profiles"))]);
  return existing([
    ...hermesConfigs(home),
    join(env.CLAUDE_CONFIG_DIR || home.user, ".claude.json"),
    "/etc/claude-code/managed-mcp.json",
    "/Library/Application Support/ClaudeCode/managed-mcp.json",
    ...applicationFolders({ home, env }).map((folder) => join(folder, "Claude", "claude_desktop_config.json")),
    ...profiles.flatMap((folder) => [join(folder, "mcp.json"), join(folder, "settings.json")]),
    join(home.user, ".cursor", "mcp.json"),
    ...copilotHomes({ home, env }).map((folder) => join(folder, "mcp-config.json")),
    join(env.CODEX_HOME || join(home.user, ".codex"), "config.toml"),
    ...geminiHomes({ home, env }).map((folder) => join(folder, "settings.json")),
    ...[env.GEMINI_CLI_SYSTEM_SETTINGS_PATH, env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH].flatMap((path) => path || []),
    ...GEMINI_SYSTEM.flatMap((folder) => [join(folder, "settings.json"), join(folder, "system-defaults.json")]),
    join(home.user, ".codeium", "windsurf", "mcp_config.json"),
    join(config, "zed", "settings.json"),
    join(config, "opencode", "opencode.json"),
    join(config, "opencode", "opencode.jsonc"),
  ]);
}

/** The administrator's settings, then the active profile's. */
export function hermesConfigs(home: Home): string[] {
  return existing([managedConfigPath(home), userConfigPath(home)]);
}

/** The settings of every Hermes profile. Another profile's server is checked, but never started by its name. */
export function profileConfigs({ root }: Home): string[] {
  const profiles = join(root, "profiles");
  const own = existing([join(root, "config.yaml")]);
  try {
    return [...own, ...existing(namesIn(profiles).map((name) => join(profiles, name, "config.yaml")))];
  } catch {
    // Reading the folder as a config fails too, and is reported.
    return [...own, profiles];
  }
}

/** The MCP settings files that exist in a folder, and in those above it up to its repository's root. */
export function projectMcpConfigs(cwd: string): string[] {
  const folders = [...upwards(cwd)];
  const top = folders.findIndex((folder) => isPresent(join(folder, ".git")));
  return existing(
    folders.slice(0, Math.max(0, top) + 1).flatMap((folder) => IN_PROJECT.map((name) => join(folder, name))),
  );
}

function existing(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter(isPresent);
}

const OWN_NAME =
  /^(?:\.?mcp(?:[_-]config)?\.json|managed-mcp\.json|\.claude\.json|claude_desktop_config\.json|gemini-extension\.json|opencode\.jsonc?)$/;
const SHARED_NAME = /^(?:settings\.json|plugin\.json|config\.(?:toml|yaml))$/;
const SHARED_PATH =
  /\/(?:(?:\.vscode|(?:Code|Code - Insiders|VSCodium)\/User(?:\/profiles\/[^/]+)?|\.gemini|gemini-cli|GeminiCli|\.?zed)\/settings\.json|\.(?:\w+-|github\/)?plugin\/plugin\.json|\.codex\/config\.toml|\.hermes\/(?:profiles\/[^/]+\/)?config\.yaml)$/;

/** Whether a file that a scan comes across may hold MCP servers, judged by its name. */
export function isMcpConfig(path: string, name: string): boolean {
  return OWN_NAME.test(name) || (SHARED_NAME.test(name) && SHARED_PATH.test(path.replaceAll(sep, "/")));
}

/** Whether a file of this name is mostly about other things than MCP. */
export function isSharedName(name: string): boolean {
  return SHARED_NAME.test(name);
}
