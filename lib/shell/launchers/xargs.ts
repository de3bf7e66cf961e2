import { isShell } from "../interpreters.ts";
import { optionParser } from "../options.ts";
import type { Stream, Word } from "../types.ts";
import { computed, joined, literal, programName, quoted } from "../words.ts";
import { filledIn } from "./find.ts";
import { itemsIn, type Launch, type Launcher } from "./launch.ts";

const MAX_ITEMS = 64;

/** The words that come from standard input: the known ones, or one that stands for whatever comes. */
function inputWords(stdin: Stream | undefined, separator: RegExp): readonly Word[] {
  const items =
    itemsIn(stdin, separator)?.map((text) => ({ ...literal(text), isGlob: text.includes("*") })) ?? stdin?.paths ?? [];
  return items.length > 0 && items.length <= MAX_ITEMS
    ? items
    : [...items.slice(0, MAX_ITEMS), computed(stdin?.feeds ?? [])];
}

const BLANKS = /\s+/;

/** What ends an item: a line break, a null, or the one plain character that `-d` names. */
function separatorOf(delimiter = ""): RegExp {
  return /^[,;:|]$/.test(delimiter) ? new RegExp(`[\\n\\0${delimiter}]`) : /[\n\0]/;
}

const xargsOptions = optionParser(
  "I|J|replace-with= i|replace? a|arg-file= d|delimiter= E= e? L= l? n|max-args= P|max-procs= s|max-chars= R= S= 0|null",
  "stop",
);

export const xargs: Launcher = (words, { stdin }) => {
  const options = xargsOptions(words);
  const argv = options.operands;
  if (argv.length === 0) return [];
  const placeholder =
    options.value("replace-with") ?? (options.has("replace") ? (options.value("replace") ?? "{}") : undefined);
  const input = options.has("arg-file") ? undefined : stdin;
  const lines = separatorOf(options.value("delimiter"));
  // Where the input itself becomes the text of `sh -c`, each whole line is taken for what was meant to run.
  if (!placeholder && /^-[a-z]*c$/.test(argv.at(-1)?.text ?? "") && argv.some(({ text }) => isShell(programName(text))))
    return inputWords(input, lines).map((line) => ({ argv: [...argv, line], dropsStdin: true }));
  const items = inputWords(input, placeholder || options.has("null", "delimiter") ? lines : BLANKS);
  if (!placeholder) return [{ argv: [...argv, ...items], dropsStdin: true }];
  return items.map((item) => ({ argv: filledIn(argv, placeholder, item), dropsStdin: true }));
};

const parallelOptions = optionParser(
  "j|P|jobs= n|N|max-args= L= I= a|arg-file= d|delimiter= S|sshlogin= C|colsep= joblog= results= timeout= delay= halt= retries= block= tmpdir= env= wd|workdir= q|quote dry-run pipe",
  "stop",
);
const PLACEHOLDER = /\{\d*[/.#%]*\}/g;

/** What GNU parallel starts. It hands its command to a shell; with no command, each input is one. */
export const parallel: Launcher = (words, { stdin }) => {
  const options = parallelOptions(words);
  if (options.has("dry-run", "version", "help", "citation")) return [];
  const at = options.operands.findIndex(({ text }) => /^::::?\+?$/.test(text));
  const command = options.operands.slice(0, at < 0 ? undefined : at);
  const rows = combinations(at < 0 ? [inputWords(stdin, /[\n\0]/)] : sourcesIn(options.operands.slice(at)));
  if (command.length === 0) return rows.map((row) => ({ script: joined(row), dropsStdin: true }));
  const template = joined(
    options.has("quote") ? command.map((word) => ({ ...word, text: quoted(word.text) })) : command,
  );
  if (options.has("pipe")) return [{ script: template }];
  const placeholder = options.value("I") ?? PLACEHOLDER;
  const marked = template.text.replaceAll(placeholder, "\0");
  // Input that stands in the place of the program is not quoted.
  const asArgument = (item: Word): Word =>
    marked.startsWith("\0")
      ? item
      : { ...item, text: item.isGlob ? item.text.replace(/[^\w/*?.]/g, "\\$&") : quoted(item.text) };
  return rows.map((row): Launch => {
    const items = row.map(asArgument);
    const numbered = items.reduce<readonly Word[]>(
      (words, item, index) => filledIn(words, `{${index + 1}}`, item),
      [template],
    );
    return {
      script:
        marked === template.text ? joined([template, ...items]) : filledIn(numbered, placeholder, joined(items))[0],
      dropsStdin: true,
    };
  });
};

/** The lists that follow each `:::`. After `::::` stand files, whose lines are not known. */
function sourcesIn(words: readonly Word[]): Word[][] {
  const sources: Word[][] = [];
  let isListed = false;
  for (const word of words) {
    if (/^::::?\+?$/.test(word.text)) {
      isListed = !word.text.startsWith("::::");
      sources.push(isListed ? [] : [computed([])]);
    } else if (isListed) sources.at(-1)?.push(word);
  }
  return sources.filter((source) => source.length > 0);
}

/** Rows with an item from each source: every combination, or if those are many, each item at least once. */
function combinations(sources: readonly (readonly Word[])[]): Word[][] {
  const sizes = sources.map(({ length }) => length);
  if (sizes.reduce((product, size) => product * size, 1) <= MAX_ITEMS)
    return sources.reduce<Word[][]>(
      (rows, source) => rows.flatMap((row) => source.map((item) => [...row, item])),
      [[]],
    );
  return Array.from({ length: Math.min(Math.max(...sizes), MAX_ITEMS + 1) }, (_, at) =>
    sources.flatMap((source) => source[at % source.length] ?? []),
  );
}
