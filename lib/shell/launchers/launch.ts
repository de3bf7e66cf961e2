import type { Invocation, Stream, Word } from "../types.ts";

/** Something that a command starts: a program, or shell text. */
export interface Launch {
  readonly argv?: readonly Word[] | undefined;
  readonly script?: Word | undefined;
  readonly env?: ReadonlyMap<string, Word>;
  /** Relative to the launcher's. */
  readonly cwd?: string | undefined;
  readonly isRemote?: boolean;
  readonly isBackground?: boolean;
  /** It does not get the launcher's standard input. */
  readonly dropsStdin?: boolean;
}

export type Launcher = (words: readonly Word[], invocation: Invocation) => Launch[];

/** Splits leading `NAME=value` words off a command. */
export function withAssignments(words: readonly Word[]): { env: Map<string, Word>; argv: readonly Word[] } {
  const env = new Map<string, Word>();
  let index = 0;
  for (const word of words) {
    const name = /^(\w+)=/.exec(word.text)?.[1];
    if (name === undefined) break;
    env.set(name, { ...word, text: word.text.slice(name.length + 1) });
    index++;
  }
  return { env, argv: words.slice(index) };
}

/** The lines or words that a command would read, or undefined if they cannot be known. */
export function itemsIn(stdin: Stream | undefined, separator: RegExp): string[] | undefined {
  return stdin?.text
    ?.split(separator)
    .map((item) => item.replace(/^(["'])(.*)\1$/, "$2"))
    .filter(Boolean);
}
