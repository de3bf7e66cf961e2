import { basename, join } from "node:path";
import * as v from "valibot";
import { check, valueAt } from "../../platform/data.ts";
import { isPresent, pathsIn } from "../../platform/paths.ts";
import type { HookSite } from "../target.ts";
import { callInEnvelope, permissionReply, unwrapped } from "./_envelope.ts";
import { isOnPath } from "./_presence.ts";
import { folderIn, Layers, note, projectRoot } from "./_switches.ts";
import type { Agent, ToolCall } from "./agent.ts";
import { claude } from "./claude.ts";
import { fetch, list, powerShell, read, search, shell, type ToolReader, write } from "./tools.ts";

const Native = v.object({ toolName: v.string(), toolArgs: v.optional(v.unknown()), cwd: v.nullish(v.string()) });

/** Whether a payload has Claude Code's envelope and tool names, as it does for a hook from that agent's settings. */
function isInEnvelope(payload: unknown): boolean {
  return valueAt(payload, "tool_name") !== undefined;
}

function callIn(payload: unknown): ToolCall {
  if (isInEnvelope(payload)) {
    const call = callInEnvelope(payload, true);
    return { ...call, input: unwrapped(call.input) };
  }
  const { toolName, toolArgs, cwd } = check(Native, payload);
  return { tool: toolName, input: unwrapped(toolArgs), cwd: cwd || undefined, canAsk: true };
}

export function isFromCopilot(payload: unknown): boolean {
  return valueAt(payload, isInEnvelope(payload) ? "timestamp" : "toolName") !== undefined;
}

/** One tool that both shows and changes files. */
const editor: ToolReader = (input) =>
  valueAt(input, "command") === "view" && valueAt(input, "old_str") === undefined ? read(input) : write(input);

function copilotHome(site: HookSite): string {
  return folderIn("COPILOT_HOME", site) ?? join(site.home.user, ".copilot");
}

/** The file of VS Code's hook, which lies among Copilot CLI's. */
export const VSCODE_HOOK_FILE = "hermes-vscode.json";

/** Whether Copilot's home holds more than VS Code's hook, and the folder that was made for that. */
function hasSettings(site: HookSite): boolean {
  const home = copilotHome(site);
  const hooks = join(home, "hooks");
  const others = [home, hooks].flatMap(pathsIn).filter((path) => path !== hooks && basename(path) !== VSCODE_HOOK_FILE);
  return others.length > 0 || (isPresent(home) && !isPresent(hooks));
}

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot CLI",
  callIn,
  tools: {
    ...claude.tools,
    Edit: editor,
    bash: shell,
    powershell: powerShell,
    view: read,
    grep: search,
    rg: search,
    glob: list,
    create: write,
    edit: write,
    apply_patch: write,
    str_replace_editor: editor,
    web_fetch: fetch,
  },
  reply(answer, payload) {
    if (answer.verdict === "allow") return undefined;
    return {
      permissionDecision: answer.verdict === "ask" ? "ask" : "deny",
      permissionDecisionReason: answer.reason,
      // Only a timestamp tells this envelope from Claude Code's, so the reply suits both.
      ...(isInEnvelope(payload) ? permissionReply(answer) : {}),
    };
  },
  shellPayload: (command, cwd) => ({ cwd, toolName: "bash", toolArgs: { command } }),

  isPresent: (site) => hasSettings(site) || isOnPath(site, "copilot"),
  userFile: (site) => join(copilotHome(site), "hooks/hermes.json"),
  projectFile: ".github/hooks/hermes.json",
  layout: {
    registrations: [{ event: "preToolUse" }],
    isGrouped: false,
    commandKey: "bash",
    options: { type: "command" },
    timeout: { key: "timeoutSec", perSecond: 1 },
    header: { version: 1 },
    cannotRead: ["comments or trailing commas", "a byte-order mark"],
  },
  caveats(site, { path }) {
    const layers = new Layers([
      ...[".github/copilot", ".claude"].flatMap((folder) =>
        ["settings.local.json", "settings.json"].map((name) => join(projectRoot(site), folder, name)),
      ),
      ...["settings.json", "config.json"].map((name) => join(copilotHome(site), name)),
    ]);
    const inProject = [
      note("Copilot CLI runs a project's hooks only in a folder that you trust."),
      note("Copilot's cloud agent reads this file too once it is committed, and needs hermes at the same path."),
    ];
    return [
      ...new Layers([path]).offIf(true, "disableAllHooks"),
      ...layers.offIf(true, "disableAllHooks"),
      ...(site.isProject ? inProject : []),
      ...layers.notes,
    ];
  },
};
