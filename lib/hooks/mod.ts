/** Hooks that call hermes before a commit, and before a coding agent's tool call. */

export { GIT_TARGET } from "./git/mod.ts";
export type { Change, HookTarget, Proof, Site } from "./target.ts";
