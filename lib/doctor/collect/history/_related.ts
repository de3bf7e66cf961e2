// Files whose packages depend on other files, as a module's do on its parent POM, and so change when those do.
import { formatOf } from "../../../supplychain/inventory/formats.ts";
import type { Commit, Revisions } from "./_log.ts";

/** One file as a commit has it. */
export interface Revision {
  readonly path: string;
  readonly position: number;
  readonly blob: string;
}

interface Reading extends Revision {
  /** The blob of another file in the same commit. */
  readonly blobOf: (path: string) => string | undefined;
}

export function readsRelated(path: string): boolean {
  return formatOf(path)?.relatedEndings !== undefined;
}

/**
 * Calls `read` for each of `paths` in every commit that changes it or a file that it has asked for, oldest first.
 * Returns their revisions, with what `read` returned in place of the blobs.
 */
export function replay(
  paths: ReadonlySet<string>,
  everyFile: ReadonlyMap<string, Revisions>,
  commits: readonly Commit[],
  read: (reading: Reading) => string,
): Map<string, Revisions> {
  const changes = Map.groupBy(
    [...everyFile].flatMap(([path, revisions]) => [...revisions].map(([position, blob]) => ({ path, position, blob }))),
    ({ position }) => position,
  );
  const lastChild = new Map(commits.map(({ parents: [first = -1] }, position) => [first, position]));
  const trees = new Map<number, Map<string, string | null>>();
  const askers = new Map<string, Set<string>>();
  const result = new Map([...paths].map((path): [string, Revisions] => [path, new Map()]));
  for (const [position, { parents }] of commits.entries()) {
    // The last child takes its parent's tree over, so only the open branches are held.
    const [first = -1] = parents;
    const isLast = lastChild.get(first) === position;
    const tree = (isLast ? trees.get(first) : undefined) ?? new Map(trees.get(first));
    if (isLast) trees.delete(first);
    if (lastChild.has(position)) trees.set(position, tree);

    const changed = changes.get(position) ?? [];
    for (const { path, blob } of changed) tree.set(path, blob);
    const affected = new Set(changed.flatMap(({ path }) => [path, ...(askers.get(path) ?? [])]));
    for (const path of affected.intersection(paths)) {
      const blobOf = (other: string): string | undefined => {
        askers.set(other, (askers.get(other) ?? new Set<string>()).add(path));
        return tree.get(other) ?? undefined;
      };
      const blob = tree.get(path);
      result.get(path)?.set(position, blob ? read({ path, position, blob, blobOf }) : null);
    }
  }
  return result;
}
