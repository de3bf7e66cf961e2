import { readingsOf } from "../config/typography.ts";
import type { Inspection } from "../guards/command/guard.ts";
import { fnmatch } from "../platform/fnmatch.ts";
import { undisguised } from "../shell/text.ts";
import { UNKNOWN } from "../shell/types.ts";
import { written } from "../shell/words.ts";

/** The patterns that a command matches. */
export type PatternList = (inspection: Inspection) => string[];

/** Compiles `approvals.deny` or `approvals.ask`. */
export function patternList(patterns: readonly string[]): PatternList {
  const matchers = [...new Set(patterns.map((pattern) => pattern.trim()))]
    .filter(Boolean)
    .map((pattern) => ({ pattern, readings: readingsOf(pattern.toLowerCase()).map(fnmatch) }));
  return (inspection) => {
    const candidates = matchers.length > 0 ? candidatesOf(inspection) : [];
    return matchers
      .filter(({ readings }) => readings.some((matches) => candidates.some(matches)))
      .map(({ pattern }) => pattern);
  };
}

/** The whole text, as written and without its quoting, and each program that would run, by its path and by its name. */
function candidatesOf({ text, invocations }: Inspection): string[] {
  const plain = undisguised(text).replace(/\\\n|\\(?=.)|''|""/g, "");
  const each = invocations.flatMap((call) => {
    const { program, argv, args } = call;
    const [name, ...words] = argv;
    if (!name) return [];
    const rests = [args.join(" "), written({ argv: words })];
    return [name.text, program].flatMap((first) => rests.map((rest) => `${first} ${rest}`.replaceAll(UNKNOWN, "…")));
  });
  return [...new Set([text, plain, ...each].map((candidate) => candidate.trim().toLowerCase()))];
}
