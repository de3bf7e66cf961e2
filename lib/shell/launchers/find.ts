import { type Invocation, UNKNOWN, type Word } from "../types.ts";
import { literal } from "../words.ts";
import type { Launch, Launcher } from "./launch.ts";

const RUNS = /^-(?:exec|execdir|ok|okdir)$/;
/** Primaries whose next word is their value, whatever it looks like. */
const TAKES_VALUE =
  /^-(?:i?name|i?path|i?wholename|i?regex|i?lname|regextype|x?type|[acm](?:time|min|newer)|newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|fstype|m(?:in|ax)depth|printf|fprint0?|fls|used|context)$/;
const SELECTS_ALL = /^-(?:m(?:in|ax)depth|depth|xdev|mount|print0?|true|noleaf|ignore_readdir_race|a|and)$/;

/** A `find` command, taken apart. */
interface Search {
  readonly roots: readonly Word[];
  /** The words of the expression that stand where a primary can, so not `-name`'s value or `-exec`'s command. */
  readonly primaries: readonly Word[];
  readonly commands: readonly (readonly Word[])[];
  /** Whether nothing narrows it before its first action, so that it reaches every file below its roots. */
  readonly isUnfiltered: boolean;
  readonly name: string | undefined;
}

export function searchOf({ argv }: Invocation): Search {
  const isGiven = (wanted: string): boolean => argv.some(({ text }) => text === wanted);
  let index = 1;
  while (/^-(?:[HLPEXsdx]|O\d)$/.test(argv[index]?.text ?? "")) index++;
  const roots: Word[] = [];
  for (let word = argv[index]; word && !/^(?:-.|[(!]$)/.test(word.text); word = argv[++index]) roots.push(word);
  const primaries: Word[] = [];
  const commands: Word[][] = [];
  let isUnfiltered = true;
  let hasActed = false;
  let name: string | undefined;
  // A limit of depth spares what lies deeper, unless whole folders are handed to a command.
  const sparesDeeper = ["-maxdepth", "-delete"].every(isGiven) || ["-maxdepth", "-type", "f"].every(isGiven);
  for (let word = argv[index]; word; word = argv[++index]) {
    const { text } = word;
    primaries.push(word);
    hasActed ||= RUNS.test(text) || text === "-delete";
    const value = TAKES_VALUE.test(text) ? (argv[++index]?.text ?? "") : undefined;
    if (text === "-name") name = value;
    const selectsAll = SELECTS_ALL.test(text) || (text === "-type" && /^[fd]$/.test(value ?? "")) || value === "*";
    isUnfiltered &&= hasActed || selectsAll;
    if (!RUNS.test(text)) continue;
    const start = index + 1;
    do index++;
    while (
      index < argv.length &&
      argv[index]?.text !== ";" &&
      !(argv[index]?.text === "+" && argv[index - 1]?.text === "{}")
    );
    commands.push(argv.slice(start, index));
  }
  isUnfiltered &&= !sparesDeeper;
  return { roots: roots.length > 0 ? roots : [literal(".")], primaries, commands, isUnfiltered, name };
}

/** A word for each root that stands for the paths found below it. */
export function findPaths(invocation: Invocation): Word[] {
  const { roots, isUnfiltered, name } = searchOf(invocation);
  const below = isUnfiltered ? "*" : UNKNOWN + (name && /^[\w.-]+$/.test(name) ? `/${name}` : "");
  return roots.slice(0, 32).map((root) => ({
    ...root,
    text: `${root.text}/${below}`,
    source: "{}",
    isGlob: isUnfiltered,
    feeds: [invocation],
  }));
}

/** `argv` with each placeholder replaced by `item`. */
export function filledIn(argv: readonly Word[], placeholder: string | RegExp, item: Word): Word[] {
  return argv.map((word) => {
    const text = word.text.replaceAll(placeholder, () => item.text);
    return text === word.text
      ? word
      : { ...word, text, isGlob: word.isGlob || item.isGlob, feeds: [...word.feeds, ...item.feeds] };
  });
}

export const find: Launcher = (_, invocation) => {
  const { commands } = searchOf(invocation);
  const paths = commands.length > 0 ? findPaths(invocation) : [];
  return commands.flatMap((argv): Launch[] => paths.map((path) => ({ argv: filledIn(argv, "{}", path) })));
};

export const fd: Launcher = (words, invocation) => {
  const at = words.findIndex(({ text }) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(text));
  const found: Word = { ...literal(`./${UNKNOWN}`, "{}"), feeds: [invocation] };
  const argv = words.slice(at + 1).filter(({ text }) => text !== ";");
  return at < 0
    ? []
    : [{ argv: argv.some(({ text }) => text.includes("{")) ? filledIn(argv, /\{[/.]*\}/g, found) : [...argv, found] }];
};
