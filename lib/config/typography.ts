// What word processors, chat programs and web pages do to a rule that is pasted from them.

const BEYOND_ASCII = /[^\0-\x7f]/;
const INVISIBLE = /[\u00AD\u200B-\u200F\u202A-\u202E\u2060-\u2069\uFEFF]/g;
const ODD_SPACES = /[ ]*[\u00A0\u2000-\u200A\u202F\u205F\u3000]\s*/g;
const DASHES = /[\u2010-\u2015\u2212\uFE58\uFE63\uFF0D]/g;
const QUOTED = /^["'“”„‟‘’‚‛«»](.*)["'“”„‟‘’‚‛«»]$/s;
/** Before a word, a long dash may have been one hyphen or two. */
const BEFORE_OPTION = /(?<=^|\s)[–—]/;
const MAX_DOUBTFUL_DASHES = 4;

/** Text as a keyboard would have typed it. YAML takes curly quotes around it for part of it, so they go. */
export function asTyped(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return unquoted(text)
    .replace(/[“”„‟]/g, '"')
    .replace(/[‘’‚‛]/g, "'")
    .replace(DASHES, "-");
}

function unquoted(text: string): string {
  return text.replace(INVISIBLE, "").replace(ODD_SPACES, " ").trim().replace(QUOTED, "$1").trim();
}

/** All that a rule may mean. It also counts as it is written, since a command or a file's name can hold any character. */
export function readingsOf(rule: string): string[] {
  if (!BEYOND_ASCII.test(rule)) return [rule];
  const [first = "", ...rest] = unquoted(rule).split(BEFORE_OPTION);
  const hyphenated = rest.reduce(
    (starts, piece, index) =>
      starts.flatMap((start) =>
        (index < MAX_DOUBTFUL_DASHES ? ["-", "--"] : ["-"]).map((dash) => start + dash + piece),
      ),
    [first],
  );
  return [...new Set([rule, ...hyphenated.map(asTyped)])].filter(Boolean);
}

/** Whether text opens a curly quote that it never closes, as it does once YAML has cut it at a comma or a `#`. */
export function isCutShort(text: string): boolean {
  return /^\s*[“„‘‚«][^"'“”‘’»]*$/.test(text);
}
