import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Env } from "../../../platform/env.ts";
import { causeOf, failingAs, UsageError } from "../../../platform/errors.ts";
import { Git } from "../../../platform/git.ts";
import { isPresent, isWithin, landingPath, repositoryRoot, upwards } from "../../../platform/paths.ts";
import { formatOf } from "../../../supplychain/inventory/formats.ts";
import { possibleSbom } from "../../../supplychain/inventory/mixed/sbom.ts";
import type { Problem } from "../../../supplychain/inventory/types.ts";
import type { Package } from "../../../supplychain/package.ts";
import type { PinnedPeriod } from "../../types.ts";
import type { Tree } from "../trees.ts";
import { BlobPackages, type Past } from "./_blobs.ts";
import { type Commit, commitsOf, isBinaryLockfile, type Revisions, revisionsOf, stashesOf } from "./_log.ts";
import { windowsOf } from "./_windows.ts";

export interface History {
  /** The top folder of the repository. */
  readonly root: string;
  readonly commits: number;
  readonly revisions: number;
  /** Every registry package that any revision lists. */
  readonly packages: readonly Package[];
  readonly problems: readonly Problem[];
  readonly unread: readonly Problem[];
  readonly ignored: readonly string[];
  /** When each of these, from {@link packages}, was listed. */
  readonly windowsFor: (subjects: readonly Package[]) => Map<Package, PinnedPeriod[]>;
}

interface HistoryRequest {
  /** The file or tree whose past is wanted, and the folder that it is or is in. */
  readonly path: string;
  readonly folder: string;
  readonly env: Env;
  readonly isIgnored: ((path: string) => boolean) | undefined;
  readonly onProgress: (done: number, all: number) => void;
}

const MAX_PROBLEMS = 20;

/** A repository that is open for reading. Its paths are spelled through the same links as the folder that was asked for. */
interface Repository extends Past {
  readonly root: string;
  /** The revisions of these files, whatever they are called. */
  readonly revisionsOfNamed: (paths: readonly string[]) => Map<string, Revisions>;
}

/** Throws a UsageError outside a repository. */
function repositoryAt(folder: string, env: Env): Repository {
  const isBare = isBareRepository(folder);
  // Only a repository that is named so is read as a bare one.
  const git = new Git(folder, isBare ? { ...env, GIT_DIR: folder } : env);
  const attempt = <T>(ask: () => T): T => failingAs(UsageError, `--history: ${folder}`, ask);
  // git speaks of real paths, and `folder` may be reached through a link.
  const real = attempt(() => realpathSync(folder));
  const root = isBare ? real : attempt(() => resolve(real, git.line("rev-parse", "--show-cdup")));
  const stashes = stashesOf(git);
  const commits = attempt(() => commitsOf(git, stashes));
  const list = (named?: readonly string[]): Map<string, Revisions> => {
    if (commits.length === 0 || named?.length === 0) return new Map();
    const files = [...attempt(() => revisionsOf(git, root, commits, stashes, named))];
    const wanted = files.filter(([file]) => named?.includes(file) ?? true);
    return new Map(wanted.map(([file, revisions]) => [join(folder, relative(real, file)), revisions]));
  };
  return {
    git,
    root,
    commits,
    everyFile: list(),
    revisionsOfNamed: (paths) => list(paths.map((file) => join(real, relative(folder, file)))),
  };
}

/** Reads every revision of the dependency files under a path. Throws a UsageError outside a repository. */
function readHistory({ path, folder, env, isIgnored, onProgress }: HistoryRequest): History {
  const repository = repositoryAt(folder, env);
  const { git, root, commits, everyFile } = repository;
  const isExcluded = (file: string): boolean => isIgnored?.(file) ?? false;
  const within = [...everyFile].filter(([file]) => isWithin(file, path) && (formatOf(file) || isBinaryLockfile(file)));
  const {
    ignored = [],
    binary = [],
    kept = [],
  } = Object.groupBy(within, ([file]) => {
    if (upwards(file).some(isExcluded)) return "ignored";
    return isBinaryLockfile(file) ? "binary" : "kept";
  });
  const contents = new BlobPackages(repository, onProgress);
  // What those files include has any name, and so has a bill of materials that is named, so git is asked again.
  if (path !== folder && path.endsWith(".json")) contents.named.set(path, possibleSbom);
  const isStillToRead = (file: string): boolean =>
    !contents.files.has(file) && isWithin(file, folder) && !formatOf(file) && !upwards(file).some(isExcluded);
  let files = new Map(kept);
  do {
    contents.add(files);
    files = repository.revisionsOfNamed([...contents.named.keys()].filter(isStillToRead));
  } while (files.size > 0);

  const unlisted = contents.problems.length - MAX_PROBLEMS;
  const gaps = [
    git.lineIfAny("rev-parse", "--is-shallow-repository") === "true" &&
      "the clone is shallow, so older history was not seen; git fetch --unshallow brings it",
    unlisted > 0 && `${unlisted} more revisions could not be read`,
  ];
  return {
    root,
    commits: commits.length,
    revisions: contents.revisions,
    packages: contents.packages,
    problems: [
      ...contents.problems.slice(0, MAX_PROBLEMS),
      ...binary.map(([file]) => ({ path: file, message: "a binary lockfile, whose revisions hermes cannot read" })),
      ...gaps.flatMap((message) => (message ? [{ path: root, message }] : [])),
    ],
    unread: [...contents.unread].map(([file, why]) => ({ path: file, message: `${why} (in git's history)` })),
    ignored: ignored.flatMap(([file]) => [...upwards(file)].findLast(isExcluded) ?? []),
    windowsFor: (subjects) => periodsOf(new Set(subjects), contents, commits),
  };
}

/** When each of the wanted packages was listed, in any file. */
function periodsOf(
  wanted: ReadonlySet<Package>,
  contents: BlobPackages,
  commits: readonly Commit[],
): Map<Package, PinnedPeriod[]> {
  const found = new Map<Package, PinnedPeriod[]>();
  for (const [file, revisions] of contents.files) {
    const keysWith = new Map<Package, Set<string>>();
    for (const key of new Set(revisions.values().filter((each) => each !== null))) {
      for (const position of contents.packagesIn(key)) {
        const subject = contents.packages[position];
        if (subject && wanted.has(subject))
          keysWith.set(subject, (keysWith.get(subject) ?? new Set<string>()).add(key));
      }
    }
    for (const [subject, keys] of keysWith) {
      if (formatOf(file)?.role === "manifest" && contents.isOwn(subject)) continue;
      found.set(subject, [
        ...(found.get(subject) ?? []),
        ...windowsOf(file, commits, revisions, (key) => keys.has(key)),
      ]);
    }
  }
  return found;
}

function isBareRepository(folder: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => isPresent(join(folder, name))) && !isPresent(join(folder, ".git"));
}

/** Whether a bare repository is itself part of a checkout, as a test's fixture is. Anyone can commit one. */
function isCommitted(folder: string, env: Env): boolean {
  return Boolean(
    new Git(dirname(folder), env).lineIfAny("--literal-pathspecs", "ls-files", "--", join(basename(folder), "HEAD")),
  );
}

interface Histories {
  readonly histories: readonly History[];
  readonly problems: readonly Problem[];
}

/** Folders of installed packages. A repository in there was cloned by a package manager, so its history is skipped. */
const INSTALLED = /[\\/](?:node_modules|(?:site|dist)-packages)[\\/]/;

/**
 * Reads the history of each tree, and of each submodule or other repository, bare or not, among the `visited` folders below it.
 * Throws a UsageError for a tree that neither lies in a repository nor holds one.
 */
export function readHistories(
  trees: readonly Tree[],
  visited: readonly string[],
  options: Pick<HistoryRequest, "env" | "onProgress">,
): Histories {
  const isRoot = (folder: string): boolean =>
    isPresent(join(folder, ".git")) || (isBareRepository(folder) && !isCommitted(folder, options.env));
  const roots = visited.filter((folder) => !INSTALLED.test(folder) && isRoot(folder));
  const seen = new Set(trees.map(({ path }) => path));
  const histories: History[] = [];
  const problems: Problem[] = [];
  for (const tree of new Map(trees.map((each) => [each.path, each])).values()) {
    const below = roots.filter((root) => root !== tree.path && isWithin(root, tree.path));
    if (below.length === 0 || isBareRepository(tree.folder) || repositoryRoot(landingPath(tree.folder)))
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
