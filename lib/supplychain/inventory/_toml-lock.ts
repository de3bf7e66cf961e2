import { canonicalName, type Package } from "../package.ts";
import { tomlNameLines, uniqueKeys } from "./_lines.ts";
import { rootedAtUnrequired } from "./locate.ts";
import type { Graph, Listing } from "./types.ts";

/** One `[[package]]` table, in the terms that all TOML lockfiles share. */
export interface LockedRow {
  readonly package: Package;
  /** A version is given only where the name alone would be ambiguous. */
  readonly requires: readonly { name: string; version?: string | undefined }[];
  /** The project itself or a workspace member, whose requirements are the direct ones. */
  readonly isProject?: boolean;
}

export function tomlListing(text: string, rows: readonly LockedRow[]): Listing {
  const keyFor = uniqueKeys();
  const keyed = rows.map((row) => ({ ...row, key: keyFor(row.package.name) }));
  return {
    entries: keyed.map((row) => ({ ...row.package, key: row.key })),
    lines: () => tomlNameLines(text),
    graph: (): Graph => {
      const byName = Map.groupBy(keyed, (row) => canonicalName(row.package.ecosystem, row.package.name));
      const find = (row: LockedRow): string[] =>
        row.requires.flatMap(({ name, version }) =>
          (byName.get(canonicalName(row.package.ecosystem, name)) ?? [])
            .filter((found) => !found.isProject && (version === undefined || version === found.package.version))
            .map((found) => found.key),
        );
      const dependencies = new Map(keyed.map((row) => [row.key, find(row)]));
      const projects = keyed.filter((row) => row.isProject);
      return projects.length > 0 ? { dependencies, direct: projects.flatMap(find) } : rootedAtUnrequired(dependencies);
    },
  };
}
