import { dirname, join } from "node:path";
import { valueAt } from "../../platform/data.ts";
import { isPresent } from "../../platform/paths.ts";
import type { HookSite } from "../target.ts";
import { callInEnvelope, permissionReply, shellEnvelope } from "./_envelope.ts";
import { isOnPath } from "./_presence.ts";
import { folderIn, Layers, projectRoot } from "./_switches.ts";
import type { Agent } from "./agent.ts";
import { fetch, list, powerShell, read, search, shell, write } from "./tools.ts";

const MANAGED_FILE: string =
  process.platform === "darwin"
    ? "/Library/Application Support/ClaudeCode/managed-settings.json"
    : "/etc/claude-code/managed-settings.json";

function userFile(site: HookSite): string {
  return join(folderIn("CLAUDE_CONFIG_DIR", site) ?? join(site.home.user, ".claude"), "settings.json");
}

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  callIn: (payload) => callInEnvelope(payload, true),
  tools: {
    Bash: shell,
    PowerShell: powerShell,
    Monitor: (input) => (valueAt(input, "command") === undefined ? [] : shell(input)),
    Read: read,
    NotebookRead: read,
    Grep: search,
    Glob: list,
    LS: list,
    Write: write,
    Edit: write,
    MultiEdit: write,
    NotebookEdit: write,
    WebFetch: fetch,
  },
  reply: permissionReply,
  shellPayload: shellEnvelope("PreToolUse", "Bash"),

  isPresent: (site) => isPresent(dirname(userFile(site))) || isOnPath(site, "claude"),
  userFile,
  projectFile: ".claude/settings.json",
  layout: {
    registrations: [{ event: "PreToolUse", matcher: ".*" }],
    isGrouped: true,
    commandKey: "command",
    options: { type: "command", onFailure: "block" },
    timeout: { key: "timeout", perSecond: 1 },
    cannotRead: ["comments or trailing commas"],
  },
  caveats(site) {
    const inProject = [site.cwd, projectRoot(site)].flatMap((folder) =>
      ["settings.local.json", "settings.json"].map((name) => join(folder, ".claude", name)),
    );
    const layers = new Layers([MANAGED_FILE, ...inProject, userFile(site)]);
    return [
      ...layers.offIf(true, "disableAllHooks"),
      ...new Layers([MANAGED_FILE]).offIf(true, "allowManagedHooksOnly"),
      ...layers.notes,
    ];
  },
};
