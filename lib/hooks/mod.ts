/** Hooks that call hermes before a commit, and before a coding agent's tool call. */

export type { Change, HookTarget, Proof, Site } from "./target.ts";
