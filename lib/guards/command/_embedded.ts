import { optionParser } from "../../shell/options.ts";
import type { Invocation } from "../../shell/types.ts";
import { readInlineCode } from "./_inline-code.ts";

type Reader = (call: Invocation) => readonly string[];

/** Reads the first group of each match of `pattern` in the arguments. */
function inArguments(pattern: RegExp): Reader {
  return ({ args }) => args.flatMap((arg) => pattern.exec(arg)?.[1] ?? []);
}

/** Like {@link inArguments}, but in each line of the arguments and the input. */
function inLines(pattern: RegExp): Reader {
  return ({ args, stdin }) =>
    [...args, stdin?.text ?? ""].flatMap((text) => text.split("\n")).flatMap((line) => pattern.exec(line)?.[1] ?? []);
}

/** A tool whose operands are commands, as are the values of its `script` option. */
function inOperands(spec: string): Reader {
  const parse = optionParser(spec);
  return ({ argv }) => {
    const options = parse(argv.slice(1));
    // `npm:watch-*` names a package's scripts.
    return [...options.values("script"), ...options.operands].flatMap(({ text }) => (/^\w+:/.test(text) ? [] : text));
  };
}

const awk: Reader = ({ args }) =>
  args
    .filter((arg) => /\bsystem\b|\|/.test(arg))
    .flatMap((arg) => readInlineCode(arg, "awk", "").commands)
    .filter((command) => typeof command === "string");

const tar: Reader = ({ args }) =>
  args.flatMap((arg, at) =>
    /^(?:-I|--to-command|--use-compress-program)$/.test(args[at - 1] ?? "")
      ? arg
      : (/^(?:--to-command|--use-compress-program|(?:--checkpoint-action=)?exec)=(.+)/s.exec(arg)?.[1] ?? []),
  );

/** The keys that `tmux send-keys` types into another terminal. */
const tmux: Reader = ({ args }) => {
  const at = args.findIndex((arg) => arg === "send-keys" || arg === "send");
  const keys = args.filter(
    (arg, index) => at >= 0 && index > at && !/^-[a-zA-Z]$/.test(arg) && args[index - 1] !== "-t",
  );
  return keys.length > 0
    ? [keys.map((key) => (/^(?:Enter|C-[mjcu])$/.test(key) ? "\n" : key === "Space" ? " " : key)).join("")]
    : [];
};

const READERS: Readonly<Record<string, Reader>> = {
  "awk gawk mawk": awk,
  "sed gsed": inArguments(/^[\d$,]*e (.+)/),
  "vi vim nvim ex": inArguments(/^\+?:?(?:silent!? )?!(.+)/),
  "sqlite3 duckdb": inLines(/^\.(?:shell|system) (.+)/),
  "psql mysql mariadb": inLines(/^\\!(.+)/),
  "tar gtar": tar,
  hyperfine: inOperands(
    "p|prepare|s|setup|c|cleanup|script= n|command-name= export-json= export-csv= export-markdown=",
  ),
  concurrently: inOperands("n|names= c|prefix-colors= p|prefix="),
  "nu xonsh elvish": inOperands(""),
  crontab: inLines(/^(?:@\w+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+(\S.*)/),
  make: (call) => (call.args.includes("-") ? inLines(/^\t[@+-]*(.+)/)(call) : []),
  tmux,
};

/** Variables that name a command for git and other tools to run. */
const COMMAND_VARIABLE =
  /^(?:(?:GIT_|MAN)?PAGER|(?:GIT_(?:SEQUENCE_)?)?EDITOR|VISUAL|GIT_SSH_COMMAND|GIT_EXTERNAL_DIFF|PROMPT_COMMAND)$/;

const BY_PROGRAM: ReadonlyMap<string, Reader> = new Map(
  Object.entries(READERS).flatMap(([names, reader]) => names.split(" ").map((name) => [name, reader] as const)),
);

/**
 * Shell text that a tool's own language or settings spell out. Unlike what a launcher starts, it is only recognised by
 * its look, so a syntax error in it means nothing.
 */
export function embeddedCommands(call: Invocation): readonly string[] {
  const { program, env, launcher } = call;
  const own = BY_PROGRAM.get(program)?.(call) ?? [];
  if (env.size === 0 || env === launcher?.env) return own;
  const set = [...env].filter(([name, value]) => COMMAND_VARIABLE.test(name) && value.text.includes(" "));
  return [...own, ...set.map(([, { text }]) => text)];
}
