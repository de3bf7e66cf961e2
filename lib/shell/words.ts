import { posix } from "node:path";
import { type Invocation, UNKNOWN, type Word } from "./types.ts";

const NONE: readonly never[] = [];

export function literal(text: string, source: string = text): Word {
  return { text, source, isGlob: false, feeds: NONE, variables: NONE };
}

/** A word that is known only once `feeds` have run. */
export function computed(feeds: readonly Invocation[], source = "…"): Word {
  return { text: UNKNOWN, source, isGlob: false, feeds, variables: NONE };
}

/** A part of a word, such as the value in `--file=value`, which keeps where the word came from. */
export function partOf(word: Word, text: string): Word {
  return { ...word, text, source: word.source === word.text ? text : word.source };
}

/** Words joined by spaces, as `eval` and `ssh` join their arguments. */
export function joined(words: readonly Word[]): Word {
  return {
    text: words.map(({ text }) => text).join(" "),
    source: words.map(({ source }) => source).join(" "),
    isGlob: words.some(({ isGlob }) => isGlob),
    feeds: words.flatMap(({ feeds }) => feeds),
    variables: words.flatMap(({ variables }) => variables),
  };
}

export function isKnown({ text }: Word): boolean {
  return !text.includes(UNKNOWN);
}

/** The absolute, tidied path that a word names. One that starts with something unknown stays as it is. */
export function pathOf(text: string, cwd: string): string {
  if (text.startsWith(UNKNOWN)) return text;
  if (text.startsWith("/")) return posix.resolve(text);
  return cwd.startsWith("/") ? posix.resolve(cwd, text) : `${UNKNOWN}/${text}`;
}

export function programName(text: string): string {
  const name = text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1).toLowerCase();
  return name.includes(".") ? name.replace(/\.(?:exe|cmd|com|bat)$/, "") : name;
}

/** An argument as shell text that would give it back. */
export function quoted(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A command as it was written, for people to read. */
export function written({ argv }: Pick<Invocation, "argv">): string {
  // Words that one expansion produced share its source.
  const sources = argv.flatMap((word, index) =>
    word.source !== word.text && word.source === argv[index - 1]?.source ? [] : [word.source],
  );
  return sources.join(" ").replaceAll(UNKNOWN, "…");
}
