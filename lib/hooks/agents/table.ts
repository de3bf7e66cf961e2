import { check, TableSchema } from "../../platform/data.ts";
import { FormatError } from "../../platform/errors.ts";
import type { HookTarget } from "../target.ts";
import type { Agent, Protocol, ToolCall } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot, isFromCopilot } from "./copilot.ts";
import { cursor, isFromCursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { hermesAgent } from "./hermes-agent.ts";
import { type Action, unknown } from "./tools.ts";

export const AGENTS: readonly Agent[] = [claude, codex, cursor, gemini, copilot, hermesAgent];

/** An agent's hook. What edits settings is loaded on use, so that no decision pays for it. */
export function targetFor(agent: Agent): HookTarget {
  return {
    install: async (site) => (await import("./_setup.ts")).install(agent, site),
    uninstall: async (site) => (await import("./_setup.ts")).uninstall(agent, site),
    test: async (site) => (await import("./_self-test.ts")).testHook(agent, site),
  };
}

/** Who really sent a payload: Cursor and Copilot CLI also run the hook that was installed for Claude Code. */
export function senderOf(payload: unknown, named: Agent): Protocol {
  if (named !== claude) return named;
  if (isFromCursor(payload)) return cursor;
  return isFromCopilot(payload) ? copilot : claude;
}

/** A payload's call, and all that it would do. Throws a FormatError if that cannot be told. */
export function readCall(
  { title, callIn, tools }: Protocol,
  payload: unknown,
): ToolCall & { readonly actions: Action[] } {
  try {
    const call = callIn(check(TableSchema, payload));
    const tool = (Object.hasOwn(tools, call.tool) && tools[call.tool]) || unknown;
    return { ...call, actions: tool(call.input) };
  } catch (error) {
    throw error instanceof FormatError
      ? new FormatError(`the payload is no ${title} tool call: ${error.message}`)
      : error;
  }
}
