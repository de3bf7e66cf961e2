/** Which package versions a repository has ever pinned, and when. */

import { resolve } from "node:path";
import { ignoredBy, type ProjectPolicy } from "../../config/mod.ts";
import { causeOf, type Env, Git, isWithin, UsageError, upwards } from "../../platform/mod.ts";
import { formatOf, type Package, type Problem } from "../../supplychain/mod.ts";
import type { Window } from "../types.ts";
import { Contents } from "./_blobs.ts";
import { commitsOf, revisionsOf } from "./_log.ts";
import { windowsOf } from "./_windows.ts";

export interface History {
  readonly commits: number;
  readonly revisions: number;
  /** Every registry package that any revision lists. */
  readonly packages: readonly Package[];
  readonly problems: readonly Problem[];
  readonly ignored: readonly string[];
  /** When each of these, from {@link packages}, was listed. */
  readonly windowsFor: (subjects: readonly Package[]) => Map<Package, Window[]>;
}

export interface HistoryRequest {
  /** The file or tree whose past is wanted, and the folder that it is or is in. */
  readonly path: string;
  readonly folder: string;
  readonly env: Env;
  readonly policy: ProjectPolicy | undefined;
  readonly onProgress: (done: number, all: number) => void;
}

const MAX_PROBLEMS = 20;

/** Throws a UsageError outside a repository. */
export function readHistory({ path, folder, env, policy, onProgress }: HistoryRequest): History {
  const git = new Git(folder, env);
  const attempt = <T>(ask: () => T): T => {
    try {
      return ask();
    } catch (error) {
      throw new UsageError(`--history: ${folder}: ${causeOf(error)}`);
    }
  };
  const root = attempt(() => resolve(folder, git.line("rev-parse", "--show-cdup")));
  const commits = attempt(() => commitsOf(git));
  const isExcluded = policy ? ignoredBy(policy, path) : () => false;
  const within = [...attempt(() => (commits.length > 0 ? revisionsOf(git, root, commits) : []))].filter(([file]) =>
    isWithin(file, path),
  );
  const { ignored = [], kept = [] } = Object.groupBy(within, ([file]) =>
    upwards(file).some(isExcluded) ? "ignored" : "kept",
  );
  const contents = new Contents(git, new Map(kept), (position) => commits[position]?.id ?? "", onProgress);

  const unlisted = contents.problems.length - MAX_PROBLEMS;
  const gaps = [
    git.lineIfAny("rev-parse", "--is-shallow-repository") === "true" &&
      "the clone is shallow, so older history was not seen; git fetch --unshallow brings it",
    unlisted > 0 && `${unlisted} more revisions could not be read`,
  ];
  return {
    commits: commits.length,
    revisions: contents.revisions,
    packages: contents.packages,
    problems: [
      ...contents.problems.slice(0, MAX_PROBLEMS),
      ...gaps.flatMap((message) => (message ? [{ path: root, message }] : [])),
    ],
    ignored: ignored.flatMap(([file]) => [...upwards(file)].findLast(isExcluded) ?? []),
    windowsFor(subjects) {
      const wanted = new Set(subjects);
      const found = new Map<Package, Window[]>();
      for (const [file, revisions] of kept) {
        const blobsWith = new Map<Package, Set<string>>();
        for (const blob of new Set(revisions.values())) {
          for (const position of blob ? contents.packagesIn(blob) : []) {
            const subject = contents.packages[position];
            if (blob && subject && wanted.has(subject))
              blobsWith.set(subject, (blobsWith.get(subject) ?? new Set<string>()).add(blob));
          }
        }
        for (const [subject, blobs] of blobsWith) {
          if (formatOf(file)?.role === "manifest" && contents.isOwn(subject)) continue;
          found.set(subject, [
            ...(found.get(subject) ?? []),
            ...windowsOf(file, commits, revisions, (blob) => blobs.has(blob)),
          ]);
        }
      }
      return found;
    },
  };
}
