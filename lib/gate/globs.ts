// The globs of `command_allowlist`. A wildcard inside an operand stands for such operands, not for the rest of the command.
import type { Inspection } from "../guards/command/guard.ts";
import { fnmatch } from "../platform/fnmatch.ts";
import { isWithin, landingPath } from "../platform/paths.ts";
import { withoutComments } from "../shell/syntax.ts";
import type { Invocation } from "../shell/types.ts";
import { pathOf } from "../shell/words.ts";

/** Matches one word of a command as it was written, or with `repeats` one or more. */
interface Step {
  readonly fits: (word: string, call: Invocation | undefined) => boolean;
  readonly repeats: boolean;
  readonly isOptional?: boolean;
}

const ANY_WORDS: Step = { fits: () => true, repeats: true, isOptional: true };

const SHELL_WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*'|["'\\])+/gs;
const HARMLESS_REDIRECTION = /\s(?:[\d&]?>>? ?\/dev\/null|\d?>&\d|< ?\/dev\/null)(?=\s|$)/g;
/** Programs without subcommands, to which `build*` can only be a name. */
const TAKES_NAMES = /(?:^|\/)(?:rm|rmdir|unlink|shred|mv|cp|ln|chmod|chown|chgrp|truncate|rsync|tee|pkill|killall)$/;
/** Programs whose first operand is a script, which has arguments of its own. */
const RUNS_SCRIPT = /^(?:(?:ba|z|da)?sh|python[\d.]*|node|bun|ruby|perl|source|\.)$/;
/** The longest command that is matched word by word. */
const MAX_LENGTH = 32_768;

export function hasWildcard(text: string): boolean {
  return /[*?[]/.test(text.replace(/\[[*?[$]\]/g, ""));
}

/** Compiles an entry. It never matches a command that fnmatch would not. */
export function commandGlob(glob: string): (inspection: Inspection) => boolean {
  const matches = fnmatch(glob);
  // A glob with a quoted command in it, as for ssh, speaks of that command's words.
  const splitter = glob.match(SHELL_WORD)?.some((word) => /\s/.test(word)) ? /\S+/g : SHELL_WORD;
  const wordsOf = (text: string): string[] => text.replace(HARMLESS_REDIRECTION, "").match(splitter) ?? [];
  return ({ text, invocations }) => {
    if (!matches(text.trim())) return false;
    const bare = (text.includes("#") ? withoutComments(text) : text).replaceAll("\\\n", "").trim();
    if (text.includes("#") && !matches(bare)) return false;
    const patterns = wordsOf(glob).map(unquoted);
    if (!patterns.some((_, at) => isOperand(patterns, at))) return true;
    const steps = patterns.flatMap((_, at) => stepsFor(patterns, at));
    return bare.length <= MAX_LENGTH && follows(steps, wordsOf(bare), invocations[0]);
  };
}

function unquoted(word: string): string {
  return word.replace(/["'\\]/g, "");
}

/** Whether a word of a glob describes a path or a name. `*` alone, `push*` and a last `--force*` only start a command. */
function isOperand(patterns: readonly string[], at: number): boolean {
  const pattern = patterns[at] ?? "";
  if (!hasWildcard(pattern) || /^\*+$/.test(pattern)) return false;
  if (pattern.includes("/")) return at > 0 || !pattern.startsWith("*");
  if (at === 0) return false;
  if (pattern.startsWith("-")) return at < patterns.length - 1;
  return !/^\*?[a-z][\w:*-]*[a-z:]\*$/i.test(pattern) || patterns.slice(0, at).some((word) => TAKES_NAMES.test(word));
}

function stepsFor(patterns: readonly string[], at: number): Step[] {
  const pattern = patterns[at] ?? "";
  if (!isOperand(patterns, at)) {
    if (pattern.startsWith("*")) return [ANY_WORDS];
    const head = fnmatch(hasWildcard(pattern) ? pattern.replace(/(?<!\[)\*.*/s, "*") : pattern);
    const first: Step = { fits: (word) => head(unquoted(word)), repeats: false };
    return hasWildcard(pattern) && pattern.includes("*") ? [first, ANY_WORDS] : [first];
  }
  const matches = fnmatch(pattern);
  const fits: Step["fits"] = (word, call) => matches(unquoted(word)) && staysWithin(pattern, word, call);
  const isProgram = at === 0 || RUNS_SCRIPT.test(patterns[at - 1] ?? "");
  return isProgram && pattern.endsWith("*")
    ? [{ fits, repeats: false }, ANY_WORDS]
    : [{ fits, repeats: pattern.includes("*") }];
}

/** Whether the words can be dealt out to the steps, in order and with none left over. */
function follows(steps: readonly Step[], words: readonly string[], call: Invocation | undefined): boolean {
  let reached = [true, ...words.map(() => false)];
  for (const { fits, repeats, isOptional = false } of steps) {
    const next = reached.map((isReached) => isReached && isOptional);
    for (const [at, word] of words.entries())
      if ((reached[at] || (repeats && next[at])) && fits(word, call)) next[at + 1] = true;
    reached = next;
  }
  return reached[words.length] === true;
}

/** Whether a word that matches a pattern also names what it seems to: no variable, `..` or link leads elsewhere. */
function staysWithin(pattern: string, word: string, call: Invocation | undefined): boolean {
  const exceeds = (text: string, mark: RegExp): boolean => text.split(mark).length > pattern.split(mark).length;
  if (exceeds(word, /[$`]/) || (/^[*?[]/.test(pattern) && /^[/~{-]/.test(unquoted(word)))) return false;
  const expanded = call?.argv.filter(({ source }) => source === word).map(({ text }) => text) ?? [];
  if (expanded.length === 0 && exceeds(word, /\{/)) return false;
  const folder = /^[^*?[]*\//.exec(pattern)?.[0] ?? "";
  return (expanded.length > 0 ? expanded : [unquoted(word)]).every((text) => {
    // Some shells match `..` with `.*` or `.?`.
    if (exceeds(text, /(?:^|\/)\.(?:\.\**|\*+|\?\**|\[[^/]*)(?=\/|$)/)) return false;
    if (folder === "") return true;
    // The folder may start with `~` or a variable, which is filled in by now.
    const known = folder.replace(/^[~$][^/]*/, "");
    const base = known === folder ? folder : text.slice(0, text.indexOf(known) + known.length);
    if (folder.includes("://")) return true;
    if (/^[./]*$/.test(text.slice(base.length))) return false;
    return !call || isWithin(landingPath(pathOf(text, call.cwd)), landingPath(pathOf(base, call.cwd)));
  });
}
