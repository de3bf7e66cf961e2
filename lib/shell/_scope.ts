import { UNKNOWN, type Word } from "./types.ts";
import { literal } from "./words.ts";

/** A variable's content: one word, or several for an array or `$@`. */
export type ShellValue = readonly Word[];

/** Limits on what a scope tracks. Past these, a variable is simply unknown. */
const MAX_VARIABLES = 500;
const MAX_ALTERNATIVES = 64;
const MAX_VALUE_LENGTH = 65_536;

/**
 * What a shell knows at one point. After a branch or in a loop a variable may hold any of several values, and a
 * command that uses it is judged for each. The working directory is the variable `.`, and the parameters are `@`.
 */
export class Scope {
  /** The possible values of each variable. Never changed in place, so that a fork costs nothing. */
  #variables: ReadonlyMap<string, readonly ShellValue[]>;
  readonly #inherited: (name: string) => readonly ShellValue[];

  constructor(
    inherited: (name: string) => readonly ShellValue[],
    variables: ReadonlyMap<string, readonly ShellValue[]> = new Map(),
  ) {
    this.#inherited = inherited;
    this.#variables = variables;
  }

  /** Whether the script itself has set it. */
  has(name: string): boolean {
    return this.#variables.has(name);
  }

  get(name: string): readonly ShellValue[] {
    return this.#variables.get(name) ?? this.#inherited(name);
  }

  set(name: string, alternatives: readonly ShellValue[]): void {
    if (this.#variables.size >= MAX_VARIABLES && !this.#variables.has(name)) return;
    const distinct = [
      ...new Map(alternatives.map((value) => [value.map(({ text, feeds }) => text + feeds.length).join("\0"), value])),
    ];
    const kept = distinct
      .filter(([id]) => id.length <= MAX_VALUE_LENGTH)
      .slice(0, MAX_ALTERNATIVES)
      .map(([, value]) => value);
    const rest: ShellValue[] = kept.length < distinct.length || kept.length === 0 ? [[literal(UNKNOWN)]] : [];
    this.#variables = new Map(this.#variables).set(name, [...kept, ...rest]);
  }

  fork(): Scope {
    return new Scope(this.#inherited, this.#variables);
  }

  /** Becomes what holds after any one of these branches has run. */
  join(branches: readonly Scope[]): void {
    const [only] = branches;
    if (only && branches.length === 1) {
      this.#variables = only.#variables;
      return;
    }
    const distinct = [...new Set(branches.map((branch) => branch.#variables))];
    const [first] = distinct;
    if (!first) return;
    const names = new Set(distinct.length > 1 ? distinct.flatMap((variables) => [...variables.keys()]) : []);
    const differing = [...names].filter((name) =>
      distinct.some((variables) => variables.get(name) !== first.get(name)),
    );
    const values = differing.map((name) =>
      distinct.flatMap((variables) => variables.get(name) ?? this.#inherited(name)),
    );
    this.#variables = first;
    for (const [index, name] of differing.entries()) this.set(name, values[index] ?? []);
  }
}

const MAX_COMBINATIONS = 64;

/** Picks one of several possibilities. The same key gives the same pick throughout one run. */
export type Choose = <T>(key: string, possibilities: readonly T[]) => T;

/** Runs `work` for each combination of the choices that it makes; if those are too many, for each choice at least once. */
export function forEachChoice(work: (choose: Choose) => void): void {
  const sizes = new Map<string, number>();
  const run = (indexFor: (key: string) => number): void =>
    work(<T>(key: string, possibilities: readonly T[]): T => {
      if (possibilities.length > 1 && !sizes.has(key)) sizes.set(key, possibilities.length);
      return possibilities[indexFor(key) % possibilities.length] as T;
    });
  run(() => 0);
  if (sizes.size === 0) return;
  const strides = new Map<string, number>();
  let combinations = 1;
  for (const [key, size] of sizes) {
    strides.set(key, combinations);
    combinations *= size;
  }
  const isComplete = combinations <= MAX_COMBINATIONS;
  const runs = isComplete ? combinations : Math.max(...sizes.values());
  for (let round = 1; round < runs; round++)
    run((key) => (isComplete ? Math.floor(round / (strides.get(key) ?? 1)) : round));
}
