// Reads `.env` as Hermes Agent's python-dotenv does. Node's parser differs where it matters: it ends `ann#1,222` at
// the `#`, lets backticks span lines, and takes `NAME: value` for an assignment.

/** One assignment. `head + quote + raw + quote + tail` is its text, with the end of its line. */
export interface Assignment {
  readonly name: string;
  readonly value: string;
  readonly index: number;
  readonly head: string;
  readonly quote: string;
  readonly raw: string;
  readonly tail: string;
}

const quotedBy = (mark: string): string => String.raw`${mark}[^${mark}\\]*(?:\\.[^${mark}\\]*)*${mark}`;
const HEAD = String.raw`[ \t]*(?:export[ \t]+)?('[^'\r\n]+'|[^=#\s]+)[ \t]*=[ \t]*`;
/** Any line, and the further ones that a quoted value spans. */
const STATEMENT = new RegExp(
  String.raw`(?:(${HEAD})(${quotedBy('"')}|${quotedBy("'")})?)?([^\r\n]*(?:\r\n?|\n|$))`,
  "gs",
);
const ESCAPES: Readonly<Record<string, RegExp>> = { '"': /\\([\\'"nrt])/g, "'": /\\([\\'])/g };
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** The assignments in their order. A line with a stray quote is none, as for Hermes Agent. */
export function assignmentsIn(text: string): Assignment[] {
  return [...text.matchAll(STATEMENT)].flatMap(({ 1: head, 2: key, 3: quoted, 4: rest = "", index }) => {
    if (head === undefined || key === undefined || (quoted ? /^[ \t]*[^\s#]/ : /^["']/).test(rest)) return [];
    const quote = quoted?.[0] ?? "";
    const raw = quoted?.slice(1, -1) ?? bareValue(head.slice(-1) + rest);
    const escapes = ESCAPES[quote];
    const value = escapes ? raw.replace(escapes, (_, letter: string) => CONTROLS[letter] ?? letter) : raw;
    const tail = quoted ? rest : rest.slice(raw.length);
    return [{ name: key.replace(/^'(.+)'$/, "$1"), value, index, head, quote, raw, tail }];
  });
}

/** A value without quotes, given with the character before it. Only a `#` after a blank starts a comment. */
function bareValue(text: string): string {
  return text.slice(1, text.search(/(?<![ \t])(?:[ \t]+#|[ \t]*(?:[\r\n]|$))/));
}
