// Coding agents' hooks, and their other settings that start a command. Agents load each other's files, so all count in each.

import * as v from "valibot";
import { isTable, LenientText, type Table, valueAt } from "../../../platform/data.ts";
import { type AutorunCommand, inPowerShell, Line, type Reader, type Steps, Words } from "./_reader.ts";

const SETTINGS: readonly string[] = [
  // Claude Code
  "apiKeyHelper",
  "awsAuthRefresh",
  "awsCredentialExport",
  "gcpAuthRefresh",
  "otelHeadersHelper",
  "statusLine.command",
  "subagentStatusLine.command",
  "fileSuggestion.command",
  // Codex
  "notify",
  // Gemini CLI
  "tools.discoveryCommand",
  "tools.callCommand",
  "mcp.serverCommand",
  "toolDiscoveryCommand",
  "toolCallCommand",
  "mcpServerCommand",
  // Cursor's environment.json
  "install",
  "start",
];
/** Cursor's worktrees.json, in which a list holds one command in each item. */
const WORKTREE_SETUP = /^setup-worktree/;
const COMMAND_KEYS: readonly string[] = ["command", "bash", "linux", "osx", "powershell", "windows", "commandWindows"];
const FOR_WINDOWS = /powershell|windows/i;
/** Deeper than any agent nests a hook. */
const MAX_DEPTH = 8;

const Hook = v.object({ args: v.fallback(Words, []), cwd: LenientText });

export const agentSettings: Reader = {
  mentions: /hooks|command|Helper|Refresh|Export|notify|"install"|"start"|setup-worktree/i,
  commandsIn: (data) => [
    ...hooksIn(data.hooks, ["hooks"]),
    ...hooksIn(data.terminals, ["terminals"]),
    ...settingsIn(data),
  ],
};

function hooksIn(value: unknown, steps: Steps): AutorunCommand[] {
  if (steps.length > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => hooksIn(item, [...steps, index]));
  if (!isTable(value)) return [];
  const { args, cwd: folder } = v.parse(Hook, value);
  const event = steps.find((step) => typeof step === "string" && step !== "hooks");
  return Object.entries(value).flatMap(([key, inner]): AutorunCommand[] => {
    const line = COMMAND_KEYS.includes(key) ? v.parse(Line, inner) : undefined;
    if (line === undefined) return hooksIn(inner, [...steps, key]);
    const place = { role: event === undefined ? "hook" : `${event} hook`, steps: [...steps, key], folder };
    if (typeof line !== "string") return [{ ...place, line }];
    // An agent that does not know `args` runs the command as shell text.
    const lines = [FOR_WINDOWS.test(key) ? inPowerShell(line) : line, ...(args.length > 0 ? [[line, ...args]] : [])];
    return lines.map((each) => ({ ...place, line: each }));
  });
}

function settingsIn(data: Table): AutorunCommand[] {
  return [...SETTINGS, ...Object.keys(data).filter((key) => WORKTREE_SETUP.test(key))].flatMap((name) => {
    const steps = name.split(".");
    const line = v.parse(Line, valueAt(data, ...steps));
    if (line === undefined) return [];
    const lines = WORKTREE_SETUP.test(name) ? [line].flat() : [line];
    const asRun = (each: typeof line): typeof line =>
      FOR_WINDOWS.test(name) && typeof each === "string" ? inPowerShell(each) : each;
    return lines.map((each) => ({ line: asRun(each), role: `${name} setting`, steps }));
  });
}
