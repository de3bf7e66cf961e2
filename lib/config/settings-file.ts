import { isTable, parseYaml } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { causeOf } from "../platform/errors.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";
import { expandedText, writtenAt } from "./tree.ts";
import type { UnreadableList, WrittenValue } from "./written.ts";
import { parseYamlFile, placeOf, type YamlFile } from "./yaml-file.ts";

/** A value in a YAML file. */
export interface WrittenKey extends WrittenValue {
  readonly keys: readonly string[];
  /** The line of one item of its list. */
  readonly lineOfItem: (index: number) => Promise<number>;
}

const MAX_BYTES = 4 * MIB;
const MAX_DEPTH = 8;
/** A private-use character, which makes YAML read the digits after it as text. */
const MARK = "\uE000";

function isRounded(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}

/** One YAML file of settings, whose values know their lines. */
export class SettingsFile {
  readonly #file: YamlFile;
  readonly #env: Env;
  readonly #profile: string | undefined;

  private constructor(file: YamlFile, env: Env, profile: string | undefined) {
    this.#file = file;
    this.#env = env;
    this.#profile = profile;
  }

  /** Reads a file. Undefined if it is missing, or if it is unreadable, which is added to `problems`. */
  static async read(
    path: string,
    env: Env,
    problems: UnreadableList,
    profile?: string,
  ): Promise<SettingsFile | undefined> {
    const text = problems.attempt(path, () => readTextIfPresent(path, MAX_BYTES));
    if (text === undefined) return undefined;
    try {
      return new SettingsFile(await parseYamlFile(path, text), env, profile);
    } catch (error) {
      problems.add(path, unquotedComplaint(error, path));
      return undefined;
    }
  }

  at(keys: readonly string[]): WrittenKey | undefined {
    const value = writtenAt(this.#file.data, keys);
    return value === undefined ? undefined : this.#written(keys, this.#exact(keys, value));
  }

  /** A value with its long integers as text. A Discord id has more digits than a double holds. */
  #exact(keys: readonly string[], value: unknown): unknown {
    if (![value].flat().some(isRounded)) return value;
    const marked = writtenAt(parseYaml(this.#file.text.replace(/\d{16,}/g, `${MARK}$&`)), keys) ?? value;
    const unmarked = (item: unknown): unknown => (typeof item === "string" ? item.replaceAll(MARK, "") : item);
    return Array.isArray(marked) ? marked.map(unmarked) : unmarked(marked);
  }

  /** Every key and list item, as written. One that YAML aliases repeat is listed once. */
  everything(): WrittenKey[] {
    const seen = new Set<unknown>();
    const below = (tree: unknown, above: readonly string[]): WrittenKey[] => {
      if (!(isTable(tree) || Array.isArray(tree)) || seen.has(tree) || above.length >= MAX_DEPTH) return [];
      seen.add(tree);
      return Object.entries(tree).flatMap(([key, value]) => {
        const keys = [...above, key];
        return [{ ...this.#written(keys, value), value }, ...below(value, keys)];
      });
    };
    return below(this.#file.data, []);
  }

  #written(keys: readonly string[], value: unknown): WrittenKey {
    const { path } = this.#file;
    const lineAt = async (at: readonly string[]): Promise<number> =>
      Number((await placeOf(this.#file, at)).slice(path.length + 1));
    return {
      keys,
      name: keys.join("."),
      value: typeof value === "string" ? expandedText(value, this.#env) : value,
      path,
      profile: this.#profile,
      line: () => lineAt(keys),
      lineOfItem: (index) => lineAt([...keys, String(index)]),
    };
  }
}

/** Describes a parse error by its line alone, since the parser's own words may quote the file. */
export function unquotedComplaint(error: unknown, path: string): string {
  const line = /^:(\d+):/.exec(causeOf(error).slice(path.length))?.[1];
  return `not valid settings${line ? ` at line ${line}` : ""}; hermes config get, in that profile, says why`;
}
