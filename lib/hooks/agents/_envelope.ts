// Claude Code's payload and reply, which the other agents borrow in whole or in part.

import * as v from "valibot";
import { check, jsonAs, type Table } from "../../platform/data.ts";
import type { HookAnswer, ToolCall } from "./agent.ts";

const Envelope = v.object({
  tool_name: v.pipe(v.string(), v.nonEmpty("is empty")),
  tool_input: v.optional(v.unknown()),
  cwd: v.nullish(v.string()),
});

export function callInEnvelope(payload: unknown, canAsk: boolean): ToolCall {
  const { tool_name, tool_input, cwd } = check(Envelope, payload);
  return { tool: tool_name, input: tool_input, cwd: cwd || undefined, canAsk };
}

export function shellEnvelope(event: string, tool: string): (command: string, cwd: string) => Table {
  return (command, cwd) => ({ hook_event_name: event, cwd, tool_name: tool, tool_input: { command } });
}

/** Claude Code's reply. Never "allow", which would skip its prompt; Codex discards a denial with any other field. */
export function permissionReply({ verdict, reason }: HookAnswer): Table | undefined {
  if (verdict === "allow") return undefined;
  const permissionDecision = verdict === "ask" ? "ask" : "deny";
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: reason } };
}

/** Parses a tool's input that was sent as JSON inside a string. Other text, such as a patch, stays as it is. */
export function unwrapped(input: unknown): unknown {
  const parsed = jsonAs(v.unknown(), input);
  return parsed === undefined ? input : parsed;
}
