/** Hooks that call hermes before a commit, and before a coding agent's tool call. */

export * from "./agents/mod.ts";
export { GIT_TARGET } from "./git/mod.ts";
export { type HookTarget, hookCommand, type Site } from "./target.ts";
