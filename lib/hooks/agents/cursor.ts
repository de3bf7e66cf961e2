import { join } from "node:path";
import * as v from "valibot";
import { check, valueAt } from "../../platform/data.ts";
import { isPresent } from "../../platform/paths.ts";
import { callInEnvelope, unwrapped } from "./_envelope.ts";
import { isOnPath } from "./_presence.ts";
import { note } from "./_switches.ts";
import type { Agent, ToolCall } from "./agent.ts";
import { fetch, list, read, search, shell, type ToolReader, write } from "./tools.ts";

const Common = v.object({
  hook_event_name: v.optional(v.string()),
  cwd: v.nullish(v.string()),
  workspace_roots: v.nullish(v.array(v.string())),
});
const ShellEvent = v.object({ command: v.string() });
const ReadEvent = v.object({ file_path: v.string() });

const FILE_AND_WEB_TOOLS: Readonly<Record<string, ToolReader>> = {
  Read: read,
  Grep: search,
  Glob: list,
  Write: write,
  Edit: write,
  StrReplace: write,
  ApplyPatch: write,
  Delete: write,
  WebFetch: fetch,
};

/** Reads the call in a payload. Only the shell event can ask: the others would take "ask" for consent. */
function callIn(payload: unknown): ToolCall {
  const { hook_event_name: event, cwd: given, workspace_roots: roots } = check(Common, payload);
  // On Windows a root is written /C:/project.
  const cwd = given || roots?.[0]?.replace(/^\/(?=[a-z]:)/i, "");
  if (event === "beforeShellExecution") return { tool: "Shell", input: check(ShellEvent, payload), cwd, canAsk: true };
  if (event === "beforeReadFile" || event === "beforeTabFileRead")
    return { tool: "Read", input: check(ReadEvent, payload), cwd, canAsk: false };
  const { tool, input } = callInEnvelope(payload, false);
  return { tool: event === "beforeMCPExecution" ? `MCP:${tool}` : tool, input: unwrapped(input), cwd, canAsk: false };
}

/** Whether Cursor sent a payload. It also runs the hooks in Claude Code's settings. */
export function isFromCursor(payload: unknown): boolean {
  const event = valueAt(payload, "hook_event_name");
  return (
    valueAt(payload, "cursor_version") !== undefined ||
    (typeof event === "string" && /^(?:preToolUse$|before[A-Z])/.test(event))
  );
}

export const cursor: Agent = {
  name: "cursor",
  title: "Cursor",
  callIn,
  tools: { Shell: shell, Bash: shell, ...FILE_AND_WEB_TOOLS },
  // Cursor has no way to say nothing: it takes an answer without a permission for a failure.
  reply: ({ verdict, reason }) =>
    verdict === "allow"
      ? { permission: "allow" }
      : { permission: verdict === "ask" ? "ask" : "deny", user_message: reason, agent_message: reason },
  shellPayload: (command, cwd) => ({ hook_event_name: "beforeShellExecution", command, cwd, workspace_roots: [cwd] }),

  isPresent: (site) => isPresent(join(site.home.user, ".cursor")) || isOnPath(site, "cursor", "cursor-agent"),
  userFile: ({ home }) => join(home.user, ".cursor/hooks.json"),
  projectFile: ".cursor/hooks.json",
  layout: {
    registrations: [
      { event: "beforeShellExecution" },
      { event: "beforeReadFile" },
      // Without Shell, which this event would refuse before the other could ask.
      { event: "preToolUse", matcher: [...Object.keys(FILE_AND_WEB_TOOLS), "MCP:.*"].join("|") },
    ],
    isGrouped: false,
    commandKey: "command",
    options: { failClosed: true },
    timeout: { key: "timeout", perSecond: 1 },
    header: { version: 1 },
  },
  caveats: ({ isProject }) => (isProject ? [note("Cursor runs a project's hooks only in a trusted workspace.")] : []),
};
