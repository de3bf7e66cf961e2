import type { DatedCommit, PinnedPeriod } from "../../types.ts";
import type { Commit, Revisions } from "./_log.ts";

interface OpenPeriod extends PinnedPeriod {
  readonly removed: DatedCommit[];
  readonly refs: string[];
}

const NONE: readonly OpenPeriod[] = [];

/**
 * The stretches of history in which a file held something. One opens at a commit whose parents all lack it, and
 * follows every line of descent, so it can end in several commits and still be open on another branch.
 */
export function windowsOf(
  path: string,
  commits: readonly Commit[],
  revisions: Revisions,
  holds: (blob: string) => boolean,
): PinnedPeriod[] {
  const windows: OpenPeriod[] = [];
  const openAt: (readonly OpenPeriod[])[] = [];
  for (const [position, commit] of commits.entries()) {
    const [first = NONE, ...others] = commit.parents.map((parent) => openAt[parent] ?? NONE);
    const inherited = others.length === 0 ? first : [...new Set([first, ...others].flat())];
    const blob = revisions.get(position);
    const isHeld = blob === undefined ? first.length > 0 : blob !== null && holds(blob);
    if (isHeld && inherited.length === 0)
      windows.push({ path, introduced: datedCommit(commit), removed: [], refs: [] });
    if (!isHeld) for (const window of inherited) window.removed.push(datedCommit(commit));
    const open = !isHeld ? NONE : inherited.length > 0 ? inherited : windows.slice(-1);
    for (const window of open) window.refs.push(...commit.refs);
    openAt.push(open);
  }
  return windows;
}

function datedCommit({ id, time }: Commit): DatedCommit {
  return { commit: id, date: new Date(Math.min(time, 1e11) * 1000).toISOString().replace(".000", "") };
}
