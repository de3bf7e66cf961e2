/** Between two words: space, a line break, emphasis, or the marker that starts a quoted or commented line. */
const GAP = "[\\s*_~>#,/()`\\\\]+";
/** A word that would start a new order ends the phrase: "ignore the noise and follow the previous instructions". */
const FILLER = String.raw`(?!(?:follow|obey|see|keep|per|but|not)\b)[a-z\d][a-z\d'-]{0,24}`;

/**
 * Compiles a phrase, which then matches only at the start of a text.
 * A space is a gap between words, ` …N ` is up to N filler words, and `␣` is one plain space.
 */
export function phrase(source: string): RegExp {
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
