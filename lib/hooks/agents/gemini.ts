import { dirname, join } from "node:path";
import { isPresent } from "../../platform/paths.ts";
import type { HookSite } from "../target.ts";
import { callInEnvelope, shellEnvelope } from "./_envelope.ts";
import { withMendedPaths } from "./_gemini-paths.ts";
import { isOnPath } from "./_presence.ts";
import { folderIn, Layers, note, obstacle, projectRoot } from "./_switches.ts";
import type { Agent } from "./agent.ts";
import { fetchInPrompt, list, read, readMany, search, shell, write } from "./tools.ts";

const SETTINGS_FILE = ".gemini/settings.json";
const SYSTEM_FILE: string =
  process.platform === "darwin"
    ? "/Library/Application Support/GeminiCli/settings.json"
    : "/etc/gemini-cli/settings.json";

function userFile(site: HookSite): string {
  return join(folderIn("GEMINI_CLI_HOME", site) ?? site.home.user, SETTINGS_FILE);
}

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  // Its "ask" is undocumented, and would turn a denial by its own policy into a prompt.
  callIn: (payload) => callInEnvelope(payload, false),
  tools: {
    run_shell_command: shell,
    read_file: read,
    read_many_files: readMany,
    grep_search: search,
    search_file_content: search,
    glob: list,
    list_directory: list,
    write_file: write,
    replace: write,
    web_fetch: fetchInPrompt,
  },
  asCarriedOut: withMendedPaths,
  // Never silence: Gemini CLI would read a warning on stderr as the answer.
  reply: ({ verdict, reason }) => (verdict === "allow" ? {} : { decision: "deny", reason }),
  shellPayload: shellEnvelope("BeforeTool", "run_shell_command"),

  isPresent: (site) => isPresent(dirname(userFile(site))) || isOnPath(site, "gemini"),
  userFile,
  projectFile: SETTINGS_FILE,
  layout: {
    registrations: [{ event: "BeforeTool", matcher: ".*" }],
    isGrouped: true,
    commandKey: "command",
    options: { name: "hermes", type: "command" },
    failsOpen: true,
    timeout: { key: "timeout", perSecond: 1000 },
    cannotRead: ["a byte-order mark"],
  },
  caveats(site, { entry, command }) {
    const layers = new Layers([
      site.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || SYSTEM_FILE,
      ...[site.cwd, projectRoot(site)].map((folder) => join(folder, SETTINGS_FILE)),
      userFile(site),
    ]);
    const disabling = layers
      .all("hooksConfig", "disabled")
      .filter(({ value }) => Array.isArray(value) && value.includes(entry.name ?? command));
    return [
      ...layers.offIf(false, "hooksConfig", "enabled"),
      ...disabling.map(({ path }) => obstacle(`${path} lists the hook in hooksConfig.disabled, so it does not run.`)),
      note("Gemini CLI runs hooks, even your own, only in a folder that you trust."),
      ...layers.notes,
    ];
  },
};
