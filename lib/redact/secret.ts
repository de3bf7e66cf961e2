import type { Search } from "./search.ts";

/** A stretch of text to mask. */
export interface Secret {
  /** Where the evidence for it starts, such as the name that it is assigned to. */
  readonly from: number;
  readonly start: number;
  readonly end: number;
  readonly mask: string;
}

/** Finds one kind of secret, in time linear in the text. */
export type Detector = (text: string, wordStarts: readonly number[]) => Secret[];

export const HIDDEN = "***";

/** Blanks, for a character class. `\s` would also match the byte A0 inside UTF-8, and miss NUL and ESC. */
export const BLANK: string = String.raw`\x00-\x20`;
/** The colour codes that loggers put between a name and its value. */
export const COLOUR: string = String.raw`(?:\x1b\[[\d;]{0,20}[mK]){0,3}`;

/** A template tag for a sticky pattern that is built from parts. */
export function sticky(source: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(source, ...parts), "y");
}

/** The line that holds `at`, up to there, and at most `limit` characters of it. */
export function lineBefore(text: string, at: number, limit: number): string {
  const before = text.slice(Math.max(0, at - limit), at);
  return before.slice(Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1);
}

/** Masks a token. A long random one keeps its ends, so that people can tell which one it was. */
export function hinted(token: string): string {
  return token.length < 18 || /[^!-~]|&\w{1,60}=/.test(token) ? HIDDEN : `${token.slice(0, 6)}...${token.slice(-4)}`;
}

export function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : "";
}

/**
 * A detector that looks closer at each match of a search for something short. The search resumes after the secret that
 * `inspect` returns, or at the offset that it returns, so that no text is read twice.
 */
export function detector(
  search: Search,
  inspect: (text: string, match: RegExpExecArray) => Secret | number | undefined,
): Detector {
  return (text, wordStarts) => {
    const secrets: Secret[] = [];
    const next = search(text, wordStarts);
    for (let match = next(0); match; ) {
      const found = inspect(text, match);
      if (typeof found === "object") secrets.push(found);
      match = next(Math.max(match.index + 1, typeof found === "object" ? found.end : (found ?? 0)));
    }
    return secrets;
  };
}
