// Lists of rules that are valid YAML, and yet not where or what their author meant. Each would be void without a word.

import { isTable, type Table } from "../platform/data.ts";
import { lazy } from "../platform/lazy.ts";
import { asTyped, isCutShort } from "./typography.ts";
import { placeOf, type YamlFile } from "./yaml-file.ts";

/** A key of rules, in another spelling or at another indent than its own. */
export interface StrayKey {
  /** Where it is written. */
  readonly keys: readonly string[];
  /** The dotted key that was meant. */
  readonly meant: string;
  /** Its items, or its one value. */
  readonly items: readonly unknown[];
}

/** Whether a value under these sections can be taken for the key `meant`. `isBeside`: that key's section is next to it. */
type CouldMean = (meant: string, sections: readonly string[], isBeside: boolean) => boolean;

const MAX_DEPTH = 4;

/** A key without the differences of case, spacing and typography. */
function plainKey(key: string): string {
  return asTyped(key).trim().toLowerCase().replace(/[- ]/g, "_");
}

/** The lists, texts and switches in a file that have the name of one of the dotted keys `wanted`, but are not that key. */
export function strayKeys(data: Table, wanted: readonly string[], couldMean: CouldMean): StrayKey[] {
  const byName = new Map(wanted.map((key) => [key.slice(key.lastIndexOf(".") + 1), key]));
  const seen = new Set<Table>();
  const below = (table: Table, above: readonly string[]): StrayKey[] => {
    if (seen.has(table) || above.length >= MAX_DEPTH) return [];
    seen.add(table);
    return Object.entries(table).flatMap(([key, value]) => {
      const keys = [...above, key];
      if (isTable(value)) return below(value, keys);
      const meant = byName.get(plainKey(key.slice(key.lastIndexOf(".") + 1)));
      if (!meant || Bun.deepEquals(keys, meant.split("."))) return [];
      const sections = keys.flatMap((each) => each.split(".").map(plainKey)).slice(0, -1);
      const isBeside = Object.keys(table).some((other) => plainKey(other) === meant.split(".").at(-2));
      return couldMean(meant, sections, isBeside) ? [{ keys, meant, items: [value ?? []].flat() }] : [];
    });
  };
  return below(data, []);
}

/** The warning for a stray key, with its line. */
export async function strayWarning(file: YamlFile, { keys, meant }: StrayKey, counts: boolean): Promise<string> {
  const effect = counts ? `is read as ${meant}` : `has no effect unless it is ${meant}`;
  return `${await placeOf(file, keys)}: "${keys.join(".")}" ${effect}; correct its indent or its spelling`;
}

/** The line and the cause, if YAML has cut an item of a list in two, or run two together. */
export async function damageIn(file: YamlFile, keys: readonly string[], list: unknown): Promise<string | undefined> {
  const lines = lazy(() => new Set(file.text.split("\n").map((line) => line.replace(/ #.*/, "").trim())));
  for (const [index, item] of (Array.isArray(list) ? list : []).entries()) {
    const cause = typeof item === "string" && damageOf(item, lines);
    if (cause) return `${await placeOf(file, [...keys, String(index)])}: ${keys.join(".")}: ${cause}`;
  }
  return undefined;
}

function damageOf(item: string, lines: () => ReadonlySet<string>): string | undefined {
  if (isCutShort(item)) return "a curly quote is not closed in this entry; use straight quotes";
  // A line that is indented too far continues the item above it, bullet and all.
  const [, lastLine] = /^.*\S ([-–—•]\s.*)$/.exec(item) ?? [];
  const isJoined =
    lastLine && lines().has(lastLine) && !["", '"', "'"].some((quote) => lines().has(`- ${quote}${item}${quote}`));
  return isJoined ? "the next line is read as part of this entry; indent the two alike" : undefined;
}
