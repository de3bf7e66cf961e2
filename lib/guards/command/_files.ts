import { existsSync } from "node:fs";
import { posix } from "node:path";
import { optionParser } from "../../shell/options.ts";
import type { Invocation, Word } from "../../shell/types.ts";
import { partOf, pathOf } from "../../shell/words.ts";
import { requestOf } from "./_requests.ts";

/** A file that a command changes, and by what means. */
export interface Write {
  readonly target: Word;
  readonly how: "redirect" | "tee" | "copy" | "edit" | "create" | "link" | "delete";
}

type Writer = (words: readonly Word[], call: Invocation) => Write[];

const each = (how: Write["how"], targets: readonly Word[]): Write[] => targets.map((target) => ({ target, how }));

function operands(how: Write["how"], spec = ""): Writer {
  const parse = optionParser(spec);
  return (words) => each(how, parse(words).operands);
}

/** A program that writes to the value of its `output` option. */
function output(spec: string): Writer {
  const parse = optionParser(spec);
  return (words) => each("copy", parse(words).values("output"));
}

const copyOptions = optionParser("t|target-directory= S|suffix= m|mode= o|owner= g|group= d|directory");
const syncOptions = optionParser(
  "e|rsh= exclude= include= f|filter= exclude-from= include-from= files-from= n|dry-run",
);
const scpOptions = optionParser("i= P= o= F= J= l= c= S=");

/** The sources and the destination of `cp` and its kin. */
export function transferOf({ program, argv }: Invocation): { sources: readonly Word[]; destination: Word | undefined } {
  const parse = program === "rsync" ? syncOptions : program === "scp" ? scpOptions : copyOptions;
  const options = parse(argv.slice(1));
  if (options.has("dry-run")) return { sources: [], destination: undefined };
  const [folder] = options.values("target-directory");
  if (folder || options.operands.length < 2) return { sources: options.operands, destination: folder };
  return { sources: options.operands.slice(0, -1), destination: options.operands.at(-1) };
}

function copier(how: Write["how"]): Writer {
  return (_, call) => {
    const { sources, destination } = transferOf(call);
    if (!destination) return [];
    // In a folder, each source keeps its name.
    const isFolder = sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(destination.text) || mayBeFolder(destination, call);
    const inside = sources
      .slice(0, isFolder ? 64 : 0)
      .map(({ text }) => partOf(destination, `${destination.text}/${posix.basename(text)}`));
    return [...each(how, [destination, ...inside]), ...(call.program === "mv" ? each("delete", sources) : [])];
  };
}

/** Whether a word may name a folder: by the disk, or for a home's folders by name, as the command may run elsewhere. */
function mayBeFolder({ text, source }: Word, { cwd }: Invocation): boolean {
  return (
    /^(?:~\w*|"?\$\{?HOME\}?"?)$|\/\.(?:hermes|claude|codex|cursor|gemini)$/.test(source) ||
    existsSync(`${pathOf(text, cwd)}/.`)
  );
}

/** An editor whose first operand is its script, unless an option carries one. */
function inPlace(spec: string): Writer {
  const parse = optionParser(spec);
  return (words) => {
    const options = parse(words);
    return options.has("in-place") ? each("edit", options.operands.slice(options.has("script") ? 0 : 1)) : [];
  };
}

const tarOptions = optionParser("x|get|extract c|create C|directory= f|file=");
const unzip = output("d|output=");
const downloads: Writer = (_, call) => each("copy", requestOf(call)?.outputs ?? []);

const WRITERS: ReadonlyMap<string, Writer> = new Map(
  Object.entries<Writer>({
    "tee sponge": operands("tee"),
    "cp mv install rsync scp ditto": copier("copy"),
    ln: copier("link"),
    touch: operands("create", "r|reference= d|date= t="),
    truncate: operands("edit", "s|size= r|reference="),
    "ed ex patch sudoedit": operands("edit", "c= i|input= p="),
    "rm unlink shred srm rimraf trash": operands("delete"),
    "sed gsed": inPlace("i|I|in-place? e|f|expression|file|script= l="),
    "perl ruby": inPlace("i|in-place? e|E|script= I= M? m? r= F?"),
    "awk gawk": inPlace("i|in-place= f|e|script= v= F="),
    yq: inPlace("i|inplace|in-place"),
    dd: (words) =>
      words.flatMap((word) => (word.text.startsWith("of=") ? each("copy", [partOf(word, word.text.slice(3))]) : [])),
    defaults: ([verb, file]) => (verb?.text === "write" && file?.text.startsWith("/") ? each("edit", [file]) : []),
    sort: output("o|output= k= t= S= T="),
    unzip: (words, call) => (call.args.some((arg) => /^-[ltZ]$/.test(arg)) ? [] : unzip(words, call)),
    "gpg gpg2": output("o|output="),
    tar: ([first, ...rest]) => {
      // In the old form, the first word is options without a dash.
      const options = tarOptions(first ? [partOf(first, first.text.replace(/^(?!-)/, "-")), ...rest] : []);
      return each(
        "copy",
        options.has("extract") ? options.values("directory") : options.has("create") ? options.values("file") : [],
      );
    },
    "curl wget": downloads,
  }).flatMap(([names, writer]) => names.split(" ").map((name) => [name, writer] as const)),
);

export function writesOf(call: Invocation): Write[] {
  if (call.redirects.length === 0 && !WRITERS.has(call.program)) return [];
  const redirected = call.redirects.flatMap(({ mode, target }) => (mode === "read" ? [] : each("redirect", [target])));
  return [...redirected, ...(WRITERS.get(call.program)?.(call.argv.slice(1), call) ?? [])];
}

type Reader = (words: readonly Word[]) => readonly Word[];

/** A filter whose first operand is its pattern or script. With a `quiet` option it prints none of the content. */
function filter(spec: string): Reader {
  const parse = optionParser(spec);
  return (words) => {
    const options = parse(words);
    return options.has("quiet") ? [] : options.operands.slice(options.has("script") ? 0 : 1);
  };
}

const plainOptions = optionParser("");
const diffOptions = optionParser("x|exclude= I= label=");
const cutOptions = optionParser("d|delimiter= f|fields= c= b=");
const jsonFilter = filter("f|from-file|script= I|indent= o|output-format= p|input-format=");

/** The files that jq or yq prints. `--arg` takes a name and a value, and yq's filter may follow a subcommand. */
const jq: Reader = (words) =>
  jsonFilter(
    words.filter(
      (word, at) =>
        !(at === 0 && /^(?:e|ea|eval|eval-all)$/.test(word.text)) &&
        ![1, 2].some((back) => /^--arg(?:json)?$/.test(words[at - back]?.text ?? "")),
    ),
  );

const SEARCH_OPTIONS =
  "e|f|regexp|file|script= q|c|l|silent|count|files-with-matches|files-without-match|quiet A|after-context= B|before-context= C|context= m|max-count= include= exclude= exclude-dir=";

const READERS: ReadonlyMap<string, Reader> = new Map(
  Object.entries<Reader>({
    "cat tac nl head tail less more most bat batcat strings xxd od hexdump hd base64 base32 sort uniq rev paste fold column zcat get-content gc":
      (words) => plainOptions(words).operands,
    diff: (words) => diffOptions(words).operands,
    cut: (words) => cutOptions(words).operands,
    "grep egrep fgrep zgrep": filter(`${SEARCH_OPTIONS} L|quiet`),
    "rg ag": filter(`${SEARCH_OPTIONS} g|glob= iglob= t|type= T= M|max-columns= max-depth= sort= color= files|quiet`),
    "sed gsed": filter("e|f|expression|file|script= i|I|in-place|quiet?"),
    "awk gawk mawk": filter("f|e|script= v= F="),
    "jq yq": jq,
    dd: (words) => words.flatMap((word) => (word.text.startsWith("if=") ? partOf(word, word.text.slice(3)) : [])),
  }).flatMap(([names, reader]) => names.split(" ").map((name) => [name, reader] as const)),
);

/** The files whose content a command copies to its output. */
export function printedBy({ program, argv, stdin }: Invocation): readonly Word[] {
  const reader = READERS.get(program);
  // `$(< file)` has no program.
  const input = stdin?.file && (reader || program === "" || program === "tee" || program === "tr") ? [stdin.file] : [];
  return reader ? reader([...argv.slice(1), ...input]) : input;
}
