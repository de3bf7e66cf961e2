// citty renders the help, but its parser accepts unknown flags, drops repeats and reads past `--`. This one does not.

import { UsageError } from "../../lib/platform/errors.ts";
import { didYouMean } from "../../lib/platform/prose.ts";
import { type Call, type Command, type Flag, type Flags, type Group, listedCommands, notOneOf } from "./command.ts";

const GLOBAL_FLAGS = {
  profile: { alias: "p", valueHint: "NAME", description: "Use this Hermes profile" },
  offline: { description: "Open no network connection (or HERMES_OFFLINE=1)" },
  help: { alias: "h", description: "Show this help" },
  version: { description: "Show the version" },
} as const satisfies Flags;

/** A command line as far as it has been read. */
export interface Parsed {
  /** The command's words, such as `config`, `get`. */
  readonly names: string[];
  target: Command | Group;
  readonly flags: Record<string, string | string[] | true>;
  readonly operands: string[];
  isAfterDashes?: boolean;
}

/** Reads `argv` into `parsed`, which shows the caller how far it got if this throws a UsageError. */
export async function parseInto(parsed: Parsed, argv: readonly string[]): Promise<void> {
  const words = [...argv];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const { target } = parsed;
    if (word === "--") {
      parsed.isAfterDashes = parsed.operands.length === 0;
      parsed.operands.push(...words.splice(0));
    } else if (/^-(?:-|[^\d\s])/.test(word)) readFlag(parsed, word, words);
    else if (!("commands" in target))
      parsed.operands.push(word, ...(target.runsProgram === true ? words.splice(0) : []));
    else if (word === "help") parsed.flags.help = true;
    else {
      const load = Object.hasOwn(target.commands, word) ? target.commands[word] : undefined;
      if (!load) throw new UsageError(`unknown command "${word}".${await commandHint(word, target)}`);
      parsed.names.push(word);
      parsed.target = await load();
    }
  }
}

/** A hint for an unknown command: where that word does belong, what it resembles, or else what there is. */
async function commandHint(word: string, group: Group): Promise<string> {
  const listed = listedCommands(group);
  const places = Object.hasOwn(GLOBAL_FLAGS, word) ? [`--${word}`] : [];
  for (const [name, load] of listed) {
    const below = await load();
    const words = "commands" in below ? Object.keys(below.commands) : below.choices?.();
    if (words?.includes(word)) places.push(`${name} ${word}`);
  }
  if (places.length > 0) return ` Did you mean ${places.join(" or ")}?`;
  const names = listed.map(([name]) => name);
  return didYouMean(word, names) || ` There are ${names.join(", ")}.`;
}

/** A command's own flags, then those that every command takes. */
export function flagsOf(target: Command | Group): [string, Flag][] {
  return Object.entries<Flag>({ ...("flags" in target ? target.flags : {}), ...GLOBAL_FLAGS });
}

/** The flag that `--name` or `-a` stands for. */
export function flagWritten(target: Command | Group, word: string): [string, Flag] | undefined {
  return flagsOf(target).find(([name, { alias }]) => word === `--${name}` || (alias && word === `-${alias}`));
}

function readFlag({ target, flags }: Parsed, word: string, following: string[]): void {
  const [, written = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])=?(.+)$/s.exec(word) ?? [];
  const [name, flag] = flagWritten(target, written) ?? [];
  if (name === undefined || flag === undefined) {
    const typed = word.replace(/=.*/s, "");
    const spellings = flagsOf(target).map(([each]) => `--${each}`);
    const order = "commands" in target ? " A command's own flags go after its name." : "";
    throw new UsageError(`unknown flag ${typed}.${didYouMean(typed, spellings) || order}`);
  }
  if (!flag.valueHint && !flag.options) {
    if (attached !== undefined) throw new UsageError(`--${name} takes no value`);
    flags[name] = true;
    return;
  }
  const value =
    attached ?? flag.implied ?? (/^--(?:[a-z-]+)?$/.test(following[0] ?? "") ? undefined : following.shift());
  if (value === undefined) throw new UsageError(`--${name} needs a value`);
  if (flag.options && !flag.options.includes(value)) throw notOneOf(`--${name}`, value, flag.options);
  const earlier = flags[name];
  if (earlier !== undefined && !flag.repeats) throw new UsageError(`--${name} is given twice`);
  flags[name] = flag.repeats ? [...(Array.isArray(earlier) ? earlier : []), value] : value;
}

/** Turns a parsed command line into a call. Throws a UsageError if it has too few or too many operands. */
export function callFor(command: Command, { flags, operands, isAfterDashes }: Parsed): Call {
  const names = Object.keys(command.operands ?? {});
  const missing = names.filter((name) => !name.startsWith("["))[operands.length];
  if (missing !== undefined) throw new UsageError(`${missing.replace("...", "")} is missing`);
  const extra = names.some((name) => name.includes("...")) ? undefined : operands[names.length];
  if (extra !== undefined) throw new UsageError(`unexpected argument "${extra}"`);
  return { flags, operands, isAfterDashes } as Call;
}
