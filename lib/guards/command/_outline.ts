import type { Language } from "../../shell/types.ts";

export type Dialect = Language | "awk";

/** Code with its mere mentions taken out. Each string is replaced by its index in `strings`, in quotes. */
export interface Outline {
  readonly code: string;
  readonly strings: readonly string[];
  /** Shell text in backticks, `qx` or `%x`. */
  readonly backticks: readonly string[];
}

// An open string matches too, so that it is passed once, and is then left in the code.
const STRING = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|\x60(?:[^\x60\\]|\\[^])*\x60?`;
const CLOSED = /^("""|'''|["'`])([\s\S]*)\1$/;
const QUOTED_COMMAND = String.raw`(?:\bqx|%x)(?:\([^()]*\)|\{[^{}]*\}|\[[^[\]]*\]|/[^/]*/)`;

// `#` and `//` have other uses in these languages, so only a whole line is taken for a comment.
const lineComment = (mark: string): string => String.raw`(?<=^|\n)[ \t]*${mark}[^\n]*`;
/** A part of a regular expression, up to `end`, that interpolates no code. */
const inert = (end: string): string => String.raw`(?:(?![?$@#]\{)[^\\\n${end}]|\\.){0,500}`;
const MATCH = String.raw`(?:\bm|(?<=(?:^|[~(,;{!&|]|\b(?:if|unless|while|and|or|not|split|grep)) ?))/${inert("/")}/`;
/** A regular expression in JavaScript. A quote in one would otherwise open a string, and hide the code after it. */
const JAVASCRIPT_PATTERN = `(?<=[(,=:] ?)/(?![/*])${inert("/")}/`;
/** A substitution such as `s/a/b/`, unless it has the flag `e`, which makes the replacement code. */
const SUBSTITUTION = String.raw`(?<![\w$])(?:s|tr|y)(?:${[..."/|#,!"].map((mark) => `[${mark}]${inert(mark)}[${mark}]${inert(mark)}[${mark}]`).join("|")}|\{${inert("{}")}\}\{${inert("{}")}\})(?![a-z]*e)`;

const IGNORED: Readonly<Partial<Record<Dialect, string>>> = {
  python: String.raw`#[^\n]*`,
  javascript: `${lineComment("//")}|${JAVASCRIPT_PATTERN}`,
  php: lineComment("(?://|#)"),
  ruby: `${lineComment(String.raw`#(?!\{)`)}|${MATCH}`,
  perl: `${lineComment("#")}|${SUBSTITUTION}|${MATCH}`,
  awk: MATCH,
};

const TOKENS = new Map<Dialect, RegExp>();

function tokensOf(dialect: Dialect): RegExp {
  const command = dialect === "perl" || dialect === "ruby" ? QUOTED_COMMAND : "(?!)";
  const prefix = dialect === "python" ? String.raw`\b[fFrRbBu]{1,2}|` : "";
  const tokens =
    TOKENS.get(dialect) ?? new RegExp(`(${command})|(${prefix})(${STRING})|${IGNORED[dialect] ?? "(?!)"}`, "g");
  TOKENS.set(dialect, tokens);
  return tokens;
}

export function outlineOf(source: string, dialect: Dialect): Outline {
  const strings: string[] = [];
  const backticks: string[] = [];
  const interpolated: string[] = [];
  const outline = source.replace(tokensOf(dialect), (token, command?: string, prefix?: string, literal?: string) => {
    if (command) backticks.push(command.slice(3, -1));
    // The slashes stay, to tell a pattern's `.exec()` from a process's.
    if (literal === undefined) return token.endsWith("/") ? "//" : " ";
    const text = CLOSED.exec(literal)?.[2]?.replace(/\\(["'\\])/g, "$1");
    if (text === undefined) return token;
    if (literal.startsWith("`") && dialect !== "javascript") backticks.push(text);
    const interpolates = dialect === "python" ? /f/i.test(prefix ?? "") : !literal.startsWith("'");
    if (interpolates)
      interpolated.push(text.match(dialect === "python" ? /\{[^{}]*/g : /[#$@]\{[^{}]*/g)?.join("\n") ?? "");
    return `"${strings.push(text) - 1}"`;
  });
  return { code: [outline, ...interpolated].join("\n"), strings, backticks };
}
