import type { Invocation } from "../../shell/types.ts";
import type { RuleContext } from "./context.ts";
import type { Hit, Rule } from "./rule.ts";

export type CheckResult = Hit | false | undefined | readonly CheckResult[];

export type RuleCheck = (call: Invocation, context: RuleContext) => CheckResult;

/** Rules about one subject, and the checks that apply them. */
export interface Family {
  readonly title: string;
  readonly rules: Readonly<Record<string, Rule>>;
  /** The check for each program. A key may list several, with spaces between; `mkfs` also covers `mkfs.ext4`. */
  readonly programs?: Readonly<Record<string, RuleCheck>>;
  /** Whether its programs take `--help` after a subcommand too. BSD's `rm` would take a late one for a file. */
  readonly hasSubcommands?: boolean;
  readonly everyCall?: RuleCheck;
  readonly wholeText?: (context: RuleContext) => CheckResult;
}

/** Checks a table of rules without losing the names of its entries. */
export function defineRules<Name extends string>(rules: Record<Name, Rule>): Readonly<Record<Name, Rule>> {
  return rules;
}

/** A hit for a rule, under its allowlist key that contains `part`, or else under its first. */
export function keyed(rule: Rule, part: string | false | undefined): Hit {
  return { ...rule, key: part ? rule.keys.find((key) => key.includes(part)) : undefined };
}
