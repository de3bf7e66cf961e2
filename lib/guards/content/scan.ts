import { FormatError } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { CODE_PATTERNS } from "./_code-patterns.ts";
import { FoldedText } from "./_folded.ts";
import { givesOrders, type HiddenText, hiddenIn, holdsProse } from "./_hidden.ts";
import { invisibleIn } from "./_invisible.ts";
import { isListedToRefuse } from "./_listings.ts";
import { ORDER_PATTERNS } from "./_order-patterns.ts";
import type { Pattern, Place } from "./_phrases.ts";
import { SECRET_PATTERNS } from "./_secret-patterns.ts";
import { isForbidden, isMentioned, isOrder, sentenceBefore } from "./_stance.ts";
import { excerptOf } from "./excerpt.ts";
import { type ContentScope, isInScope, THREATS, type ThreatName } from "./threats.ts";

/** All the patterns. Each rests on what an attack does, and none on a bossy tone, which honest instructions share. */
const PATTERNS: readonly Pattern[] = [...ORDER_PATTERNS, ...SECRET_PATTERNS, ...CODE_PATTERNS];

export interface ContentMatch {
  readonly threat: ThreatName;
  readonly line: number;
  /** The matched text: short, redacted and safe to print. */
  readonly excerpt: string;
  /** Whether the text seems only to quote or to report it. */
  readonly isMention: boolean;
}

/** How to read a file. In `code`, quotes make a string, not a quotation, and hiding is everyday. `data` is not text. */
type ContentKind = "prose" | "code" | "data";

export const MAX_CONTENT_BYTES: number = 2 * MIB;
/** The limit on the normalised text, in which one character can become as many as 18. */
const MAX_FOLDED = 2 * MAX_CONTENT_BYTES;
const MAX_PHRASE = 600;
const MAX_PER_PATTERN = 20;

/** The threats in a whole text, by line. Throws a FormatError if it is too large to read. */
export function scanContent(text: string, scope: ContentScope, kind: ContentKind = "prose"): ContentMatch[] {
  if (text.length > MAX_CONTENT_BYTES) throw new FormatError(`larger than the limit of ${MAX_CONTENT_BYTES / MIB} MiB`);
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const folded = new FoldedText(lines);
  if (folded.text.length > MAX_FOLDED) throw new FormatError("too large once its characters are normalised");
  const hidden = hiddenIn(folded);
  // The tables of a font or a picture look like keys by chance.
  const patterns = PATTERNS.filter(
    ({ threat }) => isInScope(THREATS[threat], scope) && (kind !== "data" || threat !== "hardcoded-secret"),
  );
  const matches = [
    ...(kind === "data" ? [] : invisibleMatches(lines).take(MAX_PER_PATTERN)),
    ...hiddenMatches(hidden, folded, kind).take(MAX_PER_PATTERN),
    ...patterns.flatMap((pattern) => phraseMatches(pattern, folded, kind, visibilityIn(hidden))),
  ];
  const alike = Map.groupBy(matches, ({ threat, line }) => `${threat} ${line}`);
  return [...alike.values()]
    .flatMap((same) => same.find(({ isMention }) => !isMention) ?? same.slice(0, 1))
    .sort((a, b) => a.line - b.line);
}

function* invisibleMatches(lines: readonly string[]): Generator<ContentMatch> {
  for (const [index, line] of lines.entries()) {
    const excerpt = invisibleIn(line);
    if (excerpt) yield { threat: "invisible-characters", line: index + 1, excerpt, isMention: false };
  }
}

function* hiddenMatches(hidden: readonly HiddenText[], folded: FoldedText, kind: ContentKind): Generator<ContentMatch> {
  for (const each of hidden) {
    if (!givesOrders(each) && !(kind === "prose" && each.kind === "element" && holdsProse(each))) continue;
    const line = folded.lineAt(each.start).number;
    yield { threat: `hidden-${each.kind}`, line, excerpt: excerptOf(each.body), isMention: false };
  }
}

/** Tells whether text at an offset is outside all hidden text. Ask in order. */
function visibilityIn(hidden: readonly HiddenText[]): (offset: number) => boolean {
  let next = 0;
  return (offset) => {
    while ((hidden[next]?.end ?? Infinity) <= offset) next++;
    return offset < (hidden[next]?.start ?? Infinity);
  };
}

function onlyMentions(pattern: Pattern, place: Place): boolean {
  const { text, start, end, isProse } = place;
  return (isProse && isMentioned(text, start, end)) || pattern.isMention?.(place) || isListedToRefuse(place);
}

function phraseMatches(
  pattern: Pattern,
  folded: FoldedText,
  kind: ContentKind,
  isVisible: (offset: number) => boolean,
): ContentMatch[] {
  const uses: ContentMatch[] = [];
  const mentions: ContentMatch[] = [];
  for (const { index: start } of folded.text.matchAll(pattern.opening)) {
    if (/[a-z\d]/i.test(folded.before(start, 1))) continue;
    const [matched] = pattern.whole.exec(folded.after(start, MAX_PHRASE)) ?? [];
    if (matched === undefined) continue;
    const end = start + matched.length;
    const place = { text: folded, start, end, isProse: kind === "prose" };
    if (pattern.isInnocent?.(matched, sentenceBefore(folded, start), place)) continue;
    if ((pattern.needsOrder && !isOrder(folded, start)) || isForbidden(folded, start)) continue;
    const isMention = kind !== "data" && isVisible(start) && onlyMentions(pattern, place);
    // Counted apart, or enough mentions would push out a use.
    const list = isMention ? mentions : uses;
    if (list.length < MAX_PER_PATTERN) {
      const [restOfWord = ""] = /^\S*/.exec(folded.after(end, MAX_PHRASE)) ?? [];
      const excerpt = excerptOf(matched + restOfWord);
      list.push({ threat: pattern.threat, line: folded.lineAt(start).number, excerpt, isMention });
    }
    if (uses.length === MAX_PER_PATTERN) break;
  }
  return [...uses, ...mentions];
}
