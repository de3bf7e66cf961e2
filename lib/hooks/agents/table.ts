import { resolve } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { check, TableSchema } from "../../platform/data.ts";
import { FormatError } from "../../platform/errors.ts";
import type { HookTarget } from "../target.ts";
import type { Agent, Protocol, ReadCall } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot, isFromCopilot } from "./copilot.ts";
import { cursor, isFromCursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { hermesAgent } from "./hermes-agent.ts";
import { isFromVscode, vscode } from "./vscode.ts";

export const AGENTS: readonly Agent[] = [claude, codex, cursor, gemini, copilot, vscode, hermesAgent];

/** An agent's hook. What edits settings is loaded on use, so that no decision pays for it. */
export function targetFor(agent: Agent): HookTarget {
  return {
    install: async (site) => (await import("./_setup.ts")).install(agent, site),
    uninstall: async (site) => (await import("./_setup.ts")).uninstall(agent, site),
    test: async (site) => (await import("./_self-test.ts")).testHook(agent, site),
  };
}

/**
 * Who really sent a payload. Cursor, Copilot CLI and VS Code also run the hook that was installed for Claude Code, and
 * the last two run each other's.
 */
export function senderOf(payload: unknown, named: Agent): Protocol {
  if (![claude, copilot, vscode].includes(named)) return named;
  if (isFromVscode(payload)) return vscode;
  if (named === claude && isFromCursor(payload)) return cursor;
  return isFromCopilot(payload) ? copilot : named;
}

/** A payload's call, and all that it would do. Throws a FormatError if that cannot be told. */
export function readCall(sender: Protocol, payload: unknown, where: RunContext): ReadCall {
  const { title, callIn, tools, asCarriedOut } = sender;
  try {
    const call = callIn(check(TableSchema, payload));
    const reader = Object.hasOwn(tools, call.tool) ? tools[call.tool] : undefined;
    const actions =
      reader?.(call.input) ??
      (require("./_unknown-tool.ts") as typeof import("./_unknown-tool.ts")).actionsOfUnknown(call.tool, call.input);
    const read = { ...call, cwd: resolve(where.cwd, call.cwd ?? ""), actions };
    return asCarriedOut?.(read, where) ?? read;
  } catch (error) {
    throw error instanceof FormatError
      ? new FormatError(`the payload is no ${title} tool call: ${error.message}`)
      : error;
  }
}
