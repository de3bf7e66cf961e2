// lib/shell's getopt takes an unknown option for a switch. Package managers have hundreds of options and add more, and
// a wrong guess would look up an option's value in place of the package. This reader keeps both readings.

import { secretKindOf } from "../../redact/names.ts";
import { redact } from "../../redact/redact.ts";
import type { Spec } from "./types.ts";

/** A program's options by name, without dashes. `*` stands for any run of characters. A name in both takes a value. */
export interface Grammar {
  readonly values: RegExp;
  readonly switches: RegExp;
}

export function grammar(values: string, switches: string): Grammar {
  const pattern = (names: string): RegExp =>
    new RegExp(`^(?:${names.trim().replaceAll("*", ".*").replace(/\s+/g, "|")})$`);
  return { values: pattern(values), switches: pattern(switches) };
}

export class Arguments {
  readonly operands: Spec[] = [];
  readonly #options: [name: string, value: string | undefined][] = [];
  /** The arguments after each operand. */
  readonly #rests: (() => readonly string[])[] = [];

  /** With `stop`, it reads no further than the first operand that is surely one, as a runner does. */
  constructor(args: readonly string[], { values, switches }: Grammar, order: "any" | "stop" = "any") {
    let isOver = false;
    let doubt: string | undefined;
    let hasDoubted = false;
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] ?? "";
      const unknownOption = doubt;
      doubt = undefined;
      if (isOver || !/^-./.test(arg)) {
        hasDoubted ||= unknownOption !== undefined;
        // What may be a password must not be printed, or sent to OSV, as a package's name.
        if (hasDoubted && mayBeSecret(arg, unknownOption)) continue;
        const next = index + 1;
        this.operands.push({ text: arg, isDoubtful: unknownOption !== undefined });
        this.#rests.push(() => args.slice(next));
        if (order === "stop" && unknownOption === undefined) return;
      } else if (arg === "--") isOver = true;
      else {
        const options = optionsIn(arg, values, switches);
        const [name = "", attached] = options.pop() ?? [];
        // npm takes `--dry-run false` for `--dry-run=false`.
        const isBoolean = switches.test(name) && /^(?:true|false)$/.test(args[index + 1] ?? "");
        const takesNext = (values.test(name) || isBoolean) && attached === undefined;
        this.#options.push(...options, [name, takesNext ? args[++index] : attached]);
        if (!switches.test(name) && !takesNext && attached === undefined) doubt = name;
      }
    }
  }

  /** The raw arguments after the last operand that was read. */
  get rest(): readonly string[] {
    return this.#rests.at(-1)?.() ?? [];
  }

  /** Whether one of these switches is on. */
  has(...names: string[]): boolean {
    const last = this.#options.findLast(([name]) => names.includes(name.replace(/^no-/, "")) || names.includes(name));
    return last !== undefined && names.includes(last[0]) && last[1] !== "false";
  }

  values(...names: string[]): string[] {
    return this.#options.flatMap(([name, value]) => (value !== undefined && names.includes(name) ? [value] : []));
  }

  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  /** These options again, under the last of their names. */
  repeated(...names: string[]): string[] {
    return this.values(...names).map((value) => `--${names.at(-1)}=${value}`);
  }

  /** The subcommand, if `known` matches it, with the operands and the raw arguments after it. */
  subcommand(known: RegExp): { name: string; operands: Spec[]; rest: readonly string[] } | undefined {
    const at = verbAt(this.operands, known);
    const name = this.operands[at]?.text ?? "";
    return known.test(name)
      ? { name, operands: this.operands.slice(at + 1), rest: this.#rests[at]?.() ?? [] }
      : undefined;
  }
}

/** Where a subcommand stands: past the operands that may be an unknown option's value. -1 if there are only those. */
export function verbAt(operands: readonly Spec[], known: RegExp): number {
  return operands.findIndex(({ text, isDoubtful }) => known.test(text) || !isDoubtful);
}

/** In `npx --novel server -p 80`, the `-p` may be the server's own, and so may not name the package after all. */
export function doubtfulAmong(operands: readonly Spec[]): Spec[] {
  return operands.filter(({ isDoubtful }) => isDoubtful);
}

/** Mixed-case letters with digits, or a long run of hex digits. Packages are not named like that. */
const RANDOM = /^(?:(?=.*\d)(?=.*[a-z])(?=.*[A-Z])\w{16,}|[\da-f-]{32,})$/;

function mayBeSecret(word: string, option = ""): boolean {
  return secretKindOf(option) !== undefined || RANDOM.test(word) || redact(word) !== word;
}

/** The options in `--name=value`, in npm's `-name`, or in a cluster such as `-Urfile`. */
function optionsIn(arg: string, values: RegExp, switches: RegExp): [string, string | undefined][] {
  const [, name = "", value] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
  if (
    arg.startsWith("--") ||
    name.length === 1 ||
    switches.test(name) ||
    /^(?:reg|registry|package|prefix)$/.test(name)
  )
    return [[name, value]];
  const letters = [...arg.slice(1, 20)];
  const at = letters.findIndex((letter) => values.test(letter));
  return (at < 0 ? letters : letters.slice(0, at + 1)).map((letter, index) => [
    letter,
    (index === at && arg.slice(at + 2)) || undefined,
  ]);
}

/** Matches a subcommand that may be cut short. Each is written with a bar after its shortest form, as in `upd|ate`. */
export function abbreviated(names: string): RegExp {
  const forms = names.split(/\s+/).flatMap((name) => {
    const [stem = "", tail = ""] = name.split("|");
    return Array.from({ length: tail.length + 1 }, (_, length) => stem + tail.slice(0, length));
  });
  return new RegExp(`^(?:${forms.join("|")})$`);
}

/** Matches exactly these words. */
export function anyWord(names: string): RegExp {
  return new RegExp(`^(?:${names.trim().replace(/\s+/g, "|")})$`);
}

/** The words before the subcommand that `rest` follows. */
export function wordsBefore(words: readonly string[], rest: readonly string[]): string[] {
  return words.slice(0, words.length - rest.length - 1);
}

export function specsOf(texts: readonly string[]): Spec[] {
  return texts.map((text) => ({ text }));
}
