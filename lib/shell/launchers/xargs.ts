import { optionParser } from "../options.ts";
import type { Stream, Word } from "../types.ts";
import { computed, joined, literal, quoted } from "../words.ts";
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
  const items = inputWords(
    options.has("arg-file") ? undefined : stdin,
    placeholder || options.has("null", "delimiter") ? /[\n\0]/ : /\s+/,
  );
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
  const listed =
    options.operands[at]?.text === ":::"
      ? options.operands.slice(at + 1).filter(({ text }) => !text.startsWith(":::"))
      : undefined;
  const items = listed?.slice(0, MAX_ITEMS) ?? inputWords(at < 0 ? stdin : undefined, /\n/);
  if (command.length === 0) return items.map((script) => ({ script, dropsStdin: true }));
  const template = joined(
    options.has("quote") ? command.map((word) => ({ ...word, text: quoted(word.text) })) : command,
  );
  if (options.has("pipe")) return [{ script: template }];
  const placeholder = options.value("I") ?? PLACEHOLDER;
  const hasPlaceholder = template.text.replaceAll(placeholder, "") !== template.text;
  return items.map((item): Launch => {
    const safe = { ...item, text: item.isGlob ? item.text.replace(/[^\w/*?.]/g, "\\$&") : quoted(item.text) };
    return {
      script: hasPlaceholder ? filledIn([template], placeholder, safe)[0] : joined([template, safe]),
      dropsStdin: true,
    };
  });
};
