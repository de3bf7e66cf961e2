import { Recent } from "./recent.ts";

const REMEMBERED_NAMES = 1000;

/**
 * Looks names up in the tables of some owners. A key lists several names, parted by white space. Only the names that are
 * asked for are indexed: a command has one or two, and indexing a thousand would take longer than judging it.
 */
export function nameTable<Owner, T>(
  owners: readonly Owner[],
  tableOf: (owner: Owner) => Readonly<Record<string, T>>,
): (name: string) => readonly { readonly owner: Owner; readonly value: T }[] {
  const lookUp = (name: string): { owner: Owner; value: T }[] => {
    const rows: { owner: Owner; value: T }[] = [];
    for (const owner of owners) {
      const table = tableOf(owner);
      for (const names of Object.keys(table))
        if (names.includes(name) && names.split(/\s+/).includes(name)) rows.push({ owner, value: table[names] as T });
    }
    return rows;
  };
  const found = new Recent<ReturnType<typeof lookUp>>(REMEMBERED_NAMES);
  return (name) => found.get(name, () => lookUp(name));
}
