import type { Word } from "./types.ts";
import { partOf } from "./words.ts";

interface Definition {
  readonly name: string;
  readonly takes: "nothing" | "value" | "attached value";
}

interface ParsedOption {
  readonly name: string;
  readonly value?: Word | undefined;
}

/** A program's arguments, sorted. An option goes by the last of its declared names, or else as it was written. */
export class Options {
  readonly operands: readonly Word[];
  /** How many operands came before `--`; undefined if there was none. */
  readonly beforeDashes: number | undefined;
  readonly #given: readonly ParsedOption[];

  constructor(operands: readonly Word[], beforeDashes: number | undefined, given: readonly ParsedOption[]) {
    this.operands = operands;
    this.beforeDashes = beforeDashes;
    this.#given = given;
  }

  has(...names: string[]): boolean {
    return this.#given.some(({ name }) => names.includes(name));
  }

  values(wanted: string): Word[] {
    return this.#given.flatMap(({ name, value }) => (value && name === wanted ? value : []));
  }

  /** The text of the last value. */
  value(name: string): string | undefined {
    return this.values(name).at(-1)?.text;
  }
}

export type OptionParser = (words: readonly Word[]) => Options;

/**
 * A getopt parser, with clusters, abbreviations and `--`. `spec` lists options as `r|R|recursive`; `=` at the end
 * marks one that takes a value, and `?` one whose value must be attached. Others are taken for switches.
 * With `stop`, options end at the first operand, as they do for a launcher.
 */
export function optionParser(spec: string, order: "any" | "stop" = "any"): OptionParser {
  let definitions: Map<string, Definition> | undefined;
  return (words) => {
    definitions ??= definitionsOf(spec);
    const given: ParsedOption[] = [];
    const operands: Word[] = [];
    let beforeDashes: number | undefined;
    let isOver = false;
    for (let index = 0; index < words.length; index++) {
      const word = words[index] as Word;
      const { text } = word;
      if (isOver || text.length < 2 || text[0] !== "-") {
        operands.push(word);
        isOver ||= order === "stop";
      } else if (text === "--") {
        [isOver, beforeDashes] = [true, operands.length];
      } else if (text[1] === "-") {
        const equals = text.indexOf("=");
        const { name, takes } = longOption(definitions, text.slice(2, equals < 0 ? undefined : equals));
        const next = takes === "value" && equals < 0 ? words[++index] : undefined;
        given.push({ name, value: equals < 0 ? next : partOf(word, text.slice(equals + 1)) });
      } else {
        for (let at = 1; at < text.length; at++) {
          const { name = text[at] ?? "", takes = "nothing" } = definitions.get(text[at] ?? "") ?? {};
          const attached = takes !== "nothing" && at + 1 < text.length ? partOf(word, text.slice(at + 1)) : undefined;
          given.push({ name, value: attached ?? (takes === "value" ? words[++index] : undefined) });
          if (takes !== "nothing") break;
        }
      }
    }
    return new Options(operands, beforeDashes, given);
  };
}

function definitionsOf(spec: string): Map<string, Definition> {
  return new Map(
    spec.split(/\s+/).flatMap((entry) => {
      const names = entry.replace(/[=?]$/, "").split("|");
      const takes = entry.endsWith("=") ? "value" : entry.endsWith("?") ? "attached value" : "nothing";
      return names.map((name): [string, Definition] => [name, { name: names.at(-1) ?? name, takes }]);
    }),
  );
}

function longOption(definitions: ReadonlyMap<string, Definition>, typed: string): Definition {
  const exact = typed.length > 1 ? definitions.get(typed) : undefined;
  if (exact) return exact;
  for (const [name, definition] of definitions) if (name.length > 1 && name.startsWith(typed)) return definition;
  return { name: typed, takes: "nothing" };
}
