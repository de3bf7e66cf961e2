import { foldedName } from "../ecosystems/definition.ts";
import type { Package } from "../package.ts";
import { matchLines, uniqueKeys } from "./lines.ts";
import { MISPLACED } from "./soundness.ts";
import type { Graph, Listing } from "./types.ts";

/** One `[[package]]` table, in the terms that all TOML lockfiles share. */
export interface LockedRow {
  readonly package: Package;
  /** What it depends on, with a version only where the name alone would be ambiguous. */
  readonly requires: readonly { name: string; version?: string | undefined }[];
  /** The project itself or a workspace member, whose requirements are the direct ones. */
  readonly isProject?: boolean;
}

/** Whether an entry has lost its `[[package]]` line. Its fields then join the table before, and the file may still parse. */
function hasLostHeader(text: string, rows: readonly LockedRow[]): boolean {
  const headless = [...text.matchAll(/\n\nname = "(.*)"\nversion = "(.*)"/g)];
  if (headless.length === 0) return false;
  const read = new Set(rows.map((row) => `${row.package.name} ${row.package.version}`));
  return headless.some(([, name, version]) => !read.has(`${name} ${version}`));
}

export function tomlListing(text: string, rows: readonly LockedRow[]): Listing {
  const keyFor = uniqueKeys();
  const keyed = rows.map((row) => ({ ...row, key: keyFor(row.package.name) }));
  return {
    entries: keyed.map((row) => ({ ...row.package, key: row.key })),
    problems: hasLostHeader(text, rows) ? [MISPLACED] : [],
    lines: () => matchLines(text, /^[ \t]*"?name"?[ \t]*=[ \t]*["']([^"'\n]+)/gm),
    graph: (): Graph => {
      // A requirement points at a name, and the name at its entries, so that many entries of one name cost no more.
      const nameNode = (name: string, version?: string | null): string => `\0${foldedName(name)} ${version ?? ""}`;
      const required = (row: LockedRow): string[] => row.requires.map(({ name, version }) => nameNode(name, version));
      const named = new Map<string, string[]>();
      for (const { key, package: found } of keyed.filter((row) => !row.isProject)) {
        for (const node of [nameNode(found.name), nameNode(found.name, found.version)]) {
          named.get(node)?.push(key) ?? named.set(node, [key]);
        }
      }
      const projects = keyed.filter((row) => row.isProject);
      const keysRequiredBy = (some: readonly LockedRow[]): string[] =>
        [...new Set(some.flatMap(required))].flatMap((node) => named.get(node) ?? []);
      const indirect = new Set(keysRequiredBy(keyed));
      return {
        dependencies: new Map([...named, ...keyed.map((row) => [row.key, required(row)] as const)]),
        direct:
          projects.length > 0 ? keysRequiredBy(projects) : keyed.flatMap(({ key }) => (indirect.has(key) ? [] : [key])),
      };
    },
  };
}
