/**
 * How hard a finding is to lift.
 * - `floor`: by nothing.
 * - `personal`: never by a model, and an answer holds for that exact command only.
 * - `destructive`: "always" holds for that exact command only, and history never proposes it.
 * - `ordinary`: "always" holds for the whole rule.
 */
export type Tier = "floor" | "personal" | "destructive" | "ordinary";

export interface Rule {
  readonly id: string;
  /** Its names in `command_allowlist`. Hermes Agent has one for each spelling of an act; any of them covers all. */
  readonly keys: readonly [string, ...string[]];
  /** Older or wider names that cover it too. */
  readonly aliases?: readonly string[];
  readonly tier: Tier;
  /** Completes the sentence "<the command> …". */
  readonly why: string;
  readonly safer: string;
  readonly example: string;
}

/** What a command would lose, in words for a person. Empty if nothing; undefined if there is no telling. */
export type Loss = readonly string[] | undefined;

/** A rule that matched, with what is particular to this match. */
export interface Hit extends Rule {
  readonly key?: string | undefined;
  /** The kind of act that an approval of it covers, if that is less than the rule. */
  readonly scope?: string | undefined;
  /** What matched, if that is not the whole command. */
  readonly subject?: string | undefined;
  /** Whether analysis shows it to be harmless. Only smart mode asks, since finding out may take a look at the disk. */
  readonly isHarmless?: (() => boolean) | undefined;
  /** Looks at the disk and at git for what it would lose. Only smart mode asks. */
  readonly weigh?: (() => Loss) | undefined;
  /** Whether the words alone are no reason to ask, so that it counts only if `weigh` finds a loss. */
  readonly isSuspicion?: boolean;
}
