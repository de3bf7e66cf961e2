import { basename, join } from "node:path";
import type { Git } from "../../../platform/git.ts";
import { pathBelow } from "../../../platform/paths.ts";
import { endsInAny, FORMATS, formatOf } from "../../../supplychain/inventory/formats.ts";

export interface Commit {
  readonly id: string;
  /** When it was committed, in seconds. */
  readonly time: number;
  /** Positions in the list of commits, where parents come first. */
  readonly parents: readonly number[];
  /** The branches and tags that point at it. */
  readonly refs: string[];
}

/** What one file became in each commit that changed it from the first parent's, by position. Null is "deleted". */
export type Revisions = Map<number, string | null>;

const BINARY_LOCKFILE = "bun.lockb";

const RELATED_ENDINGS: readonly string[] = FORMATS.flatMap(({ relatedEndings = [] }) => relatedEndings);

/** The files that git is asked about: all that a format may read. */
const PATHSPECS: readonly string[] = [
  ...new Set([BINARY_LOCKFILE, ...RELATED_ENDINGS, ...FORMATS.flatMap(({ endings }) => endings)]),
].map((ending) => `:(top,icase)*${ending}`);

/** The commit of each stash, by its name. `--all` reaches only the newest; the rest are in that ref's log. */
export function stashesOf(git: Git): Map<string, string> {
  const ids = git.lineIfAny("rev-list", "--walk-reflogs", "refs/stash", "--")?.split("\n").filter(Boolean) ?? [];
  return new Map(ids.map((id, index) => [`stash@{${index}}`, id]));
}

/** Every commit of every branch, tag and stash. */
export function commitsOf(git: Git, stashes: ReadonlyMap<string, string>): Commit[] {
  const positions = new Map<string, number>();
  const lines = git
    .line("rev-list", "--all", ...stashes.values(), "--parents", "--timestamp", "--topo-order", "--reverse", "--")
    .split("\n");
  const commits = lines.filter(Boolean).map((line, position): Commit => {
    const [time, id = "", ...parents] = line.split(" ");
    positions.set(id, position);
    return { id, time: Number(time), parents: parents.flatMap((parent) => positions.get(parent) ?? []), refs: [] };
  });
  for (const line of git.line("for-each-ref", "--format=%(objectname) %(*objectname) %(refname:short)").split("\n")) {
    const [own = "", tagged, name = ""] = line.split(" ");
    commits[positions.get(tagged || own) ?? -1]?.refs.push(name);
  }
  for (const [name, id] of [...stashes].slice(1)) commits[positions.get(id) ?? -1]?.refs.push(name);
  const head = commits[positions.get(git.lineIfAny("rev-parse", "--verify", "--quiet", "HEAD") ?? "") ?? -1];
  if (head?.refs.length === 0) head.refs.push("HEAD");
  return commits;
}

/** Bun's old lockfile, which no format reads. */
export function isBinaryLockfile(path: string): boolean {
  return basename(path) === BINARY_LOCKFILE;
}

/** Whether a dependency file may take its versions from a file of this name. */
export function isRelated(path: string): boolean {
  return endsInAny(path, RELATED_ENDINGS);
}

/** The revisions of each dependency file, and each related one, that there has ever been, by absolute path; or else those of the `named` files. */
export function revisionsOf(
  git: Git,
  root: string,
  commits: readonly Commit[],
  stashes: ReadonlyMap<string, string>,
  named?: readonly string[],
): Map<string, Revisions> {
  const positions = new Map(commits.map(({ id }, position) => [id, position]));
  // Each of these overrides a setting that would hide a change, or run a program.
  const plainly =
    "--raw -z --no-abbrev --no-renames --no-relative --no-ext-diff --no-follow --no-show-signature --root".split(" ");
  const everyCommit = ["--all", ...stashes.values(), "--full-history", "--diff-merges=first-parent"];
  const wanted = named?.map((path) => `:(top,literal)${pathBelow(path, root)}`) ?? PATHSPECS;
  const records = git.records("log", ...everyCommit, "--format=%H", ...plainly, "--", ...wanted);
  const files = new Map<string, Revisions>();
  let position = -1;
  for (let at = 0; at < records.length; at++) {
    const record = records[at]?.trimStart() ?? "";
    if (!record.startsWith(":")) {
      position = positions.get(record) ?? -1;
      continue;
    }
    const [, mode = "", , blob = ""] = record.split(" ");
    const name = records[++at] ?? "";
    const path = join(root, name);
    // What an installed package ships is not what the project pinned.
    if (
      !(named?.includes(path) || formatOf(path) || isBinaryLockfile(path) || isRelated(path)) ||
      /(?:^|\/)(?:node_modules|site-packages)\//.test(name)
    )
      continue;
    files.set(path, (files.get(path) ?? new Map()).set(position, mode.startsWith("100") ? blob : null));
  }
  return files;
}
