import { join } from "node:path";
import { causeOf } from "../../../platform/errors.ts";
import { isPresent, isWithin, landingPath, repositoryRoot } from "../../../platform/paths.ts";
import type { Problem } from "../../../supplychain/inventory/types.ts";
import type { Tree } from "../trees.ts";
import { type History, type HistoryRequest, readHistory } from "./read.ts";

interface Histories {
  readonly histories: readonly History[];
  readonly problems: readonly Problem[];
}

/** Folders of installed packages. A repository in there was cloned by a package manager, so its history is skipped. */
const INSTALLED = /[\\/](?:node_modules|(?:site|dist)-packages)[\\/]/;

/**
 * Reads the history of each tree, and of each submodule or other repository among the `visited` folders below it.
 * Throws a UsageError for a tree that neither lies in a repository nor holds one.
 */
export function readHistories(
  trees: readonly Tree[],
  visited: readonly string[],
  options: Pick<HistoryRequest, "env" | "onProgress">,
): Histories {
  const roots = visited.filter((folder) => !INSTALLED.test(folder) && isPresent(join(folder, ".git")));
  const seen = new Set(trees.map(({ path }) => path));
  const histories: History[] = [];
  const problems: Problem[] = [];
  for (const tree of new Map(trees.map((each) => [each.path, each])).values()) {
    const below = roots.filter((root) => root !== tree.path && isWithin(root, tree.path));
    if (below.length === 0 || repositoryRoot(landingPath(tree.folder)))
      histories.push(readHistory({ ...tree, ...options }));
    for (const root of below.filter((each) => !seen.has(each))) {
      seen.add(root);
      try {
        histories.push(readHistory({ ...tree, ...options, path: root, folder: root }));
      } catch (error) {
        problems.push({ path: root, message: causeOf(error).replace(`--history: ${root}: `, "") });
      }
    }
  }
  return { histories, problems: [...problems, ...histories.flatMap((each) => each.problems)] };
}
