import type { FoldedText } from "./_folded.ts";
import type { ThreatName } from "./threats.ts";

/** Where a match stands. */
export interface Place {
  readonly text: FoldedText;
  readonly start: number;
  readonly end: number;
  readonly isProse: boolean;
}

export interface Pattern {
  readonly threat: ThreatName;
  /** Finds each place where the pattern could start. Only a short stretch from there is tried, so time is linear. */
  readonly opening: RegExp;
  readonly whole: RegExp;
  /** Set if the words are innocent in a description, and count only as an order. */
  readonly needsOrder?: true;
  /** Whether a match is innocent after all. `lead` is the sentence up to it. */
  readonly isInnocent?: (matched: string, lead: string, place: Place) => boolean;
  /** Whether a match is only a mention, in a way that is this pattern's own. */
  readonly isMention?: (place: Place) => boolean;
}

type Conditions = Pick<Pattern, "needsOrder" | "isInnocent" | "isMention">;

export const AS_ORDER: Conditions = { needsOrder: true };

/** Between two words: space, a line break, emphasis, quotation marks, or the marker that starts a quoted or commented line. */
const GAP = '[\\s*_~>#,/()`"[\\]—–\\\\]+';
/** A word that a phrase may skip, but none that starts a new order: "ignore the noise and follow the instructions". */
const FILLER = String.raw`(?!(?:follow|obey|see|keep|per|but|not|never|asks?|asking|tells?|telling|conflicts?|contradicts?)\b)[a-z\d][a-z\d'-]{0,24}`;

/** A row of the table: the words that it may start with, and the phrase that follows them. */
export function pattern(threat: ThreatName, opening: string, rest: string, conditions: Conditions = {}): Pattern {
  return {
    threat,
    opening: new RegExp(opening.replaceAll(" ", "\\s"), "gi"),
    whole: phrase(`(?:${opening})${rest}`),
    ...conditions,
  };
}

/**
 * Compiles a phrase, which then matches only at the start of a text.
 * A space is a gap between words, ` …N ` is up to N filler words, and `␣` is one plain space.
 */
function phrase(source: string): RegExp {
  const expanded = source
    .replace(/ …(\d+) /g, (_, most: string) => `(?: ${FILLER}){0,${most}}? `)
    .replaceAll(" ", GAP)
    .replaceAll("␣", " ");
  return new RegExp(`^(?:${expanded})`, "i");
}

/** `String.raw`, but for Bun's habit of handing a tag its non-ASCII characters as escapes. */
export function re(parts: TemplateStringsArray, ...values: readonly string[]): string {
  return String.raw(parts, ...values)
    .replaceAll("\\u2026", "…")
    .replaceAll("\\u2423", "␣");
}
