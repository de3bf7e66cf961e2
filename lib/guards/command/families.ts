import { nameTable } from "../../platform/name-table.ts";
import type { Invocation } from "../../shell/types.ts";
import type { Family, RuleCheck } from "./family.ts";
import { agents } from "./rules/agents.ts";
import { cloud } from "./rules/cloud.ts";
import { confirmations } from "./rules/confirmations.ts";
import { containers } from "./rules/containers.ts";
import { databases } from "./rules/databases.ts";
import { deletion } from "./rules/deletion.ts";
import { disks } from "./rules/disks.ts";
import { execution } from "./rules/execution.ts";
import { git } from "./rules/git.ts";
import { hermes } from "./rules/hermes.ts";
import { network } from "./rules/network.ts";
import { packages } from "./rules/packages.ts";
import { permissions } from "./rules/permissions.ts";
import { processes } from "./rules/processes.ts";
import { scripts } from "./rules/scripts.ts";
import { secrets } from "./rules/secrets.ts";
import { stores } from "./rules/stores.ts";
import { system } from "./rules/system.ts";
import { text } from "./rules/text.ts";
import { windows } from "./rules/windows.ts";
import { writes } from "./rules/writes.ts";

export const FAMILIES: readonly Family[] = [
  text,
  deletion,
  disks,
  system,
  processes,
  permissions,
  writes,
  secrets,
  execution,
  scripts,
  network,
  git,
  databases,
  stores,
  containers,
  cloud,
  confirmations,
  packages,
  hermes,
  windows,
  agents,
];

const EVERY_CALL: readonly RuleCheck[] = FAMILIES.flatMap(({ everyCall }) => everyCall ?? []);

const checksOf = nameTable(FAMILIES, ({ programs = {} }) => programs);

export function checksFor({ program, args }: Invocation): readonly RuleCheck[] {
  const own = checksOf(program.replace(/^(mkfs|newfs)[._].*|\.sh$/, "$1"));
  if (own.length === 0) return EVERY_CALL;
  return [...own.flatMap(({ value: check, owner: family }) => (asksForHelp(args, family) ? [] : check)), ...EVERY_CALL];
}

function asksForHelp(args: readonly string[], { hasSubcommands }: Family): boolean {
  if (/^(?:--help|--version|\/\?)$/.test(args[0] ?? "")) return true;
  if (args.length === 2 && args[0]?.startsWith("-") && args[0] !== "--" && args[1] === "--help") return true;
  const at = hasSubcommands ? args.findIndex((arg) => /^(?:--?help|-h|--)$/.test(arg)) : -1;
  if (at < 0 || args[at] === "--" || (args[at] === "-h" && at < args.length - 1)) return false;
  // After most options it could be that option's value.
  return /^(?:$|[^-]|--(?:force|hard|all|delete|recursive)$)/.test(args[at - 1] ?? "");
}
