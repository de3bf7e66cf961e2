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
export type Detector = (text: string) => Secret[];

export const HIDDEN = "***";

/** A long random token keeps its ends, so that people can tell which one it was. */
export function hinted(token: string): string {
  return token.length < 18 || /[^!-~]/.test(token) ? HIDDEN : `${token.slice(0, 6)}...${token.slice(-4)}`;
}

/** What a sticky pattern matches at `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/**
 * A detector that looks closer at each match of a search for something short. The search resumes after the secret that
 * `inspect` returns, or at the offset that it returns, so that no text is read twice.
 */
export function detector(
  search: Search,
  inspect: (text: string, match: RegExpExecArray) => Secret | number | undefined,
): Detector {
  return (text) => {
    const secrets: Secret[] = [];
    for (let match = search(text, 0); match; ) {
      const found = inspect(text, match);
      if (typeof found === "object") secrets.push(found);
      match = search(text, Math.max(match.index + 1, typeof found === "object" ? found.end : (found ?? 0)));
    }
    return secrets;
  };
}
