import { Recent } from "./recent.ts";

const REMEMBERED_NAMES = 1000;

/**
 * Looks names up in rows whose keys each list several, parted by white space. Only the names that are asked for are
 * indexed: a command has one or two, and indexing a thousand would take longer than judging it.
 */
export function nameTable<T>(rows: readonly (readonly [names: string, value: T])[]): (name: string) => readonly T[] {
  const found = new Recent<T[]>(REMEMBERED_NAMES);
  const lookUp = (name: string): T[] =>
    rows.filter(([names]) => names.includes(name) && names.split(/\s+/).includes(name)).map(([, value]) => value);
  return (name) => found.get(name, () => lookUp(name));
}
