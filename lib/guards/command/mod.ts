/** What is dangerous about a command. A file in rules/ for each family of rules. */

export { FAMILIES } from "./families.ts";
export { type CommandFinding, CommandGuard, type Inspection } from "./guard.ts";
export type { Tier } from "./rule.ts";
