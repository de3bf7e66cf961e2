import type { Moment, Window } from "../../types.ts";
import type { Commit, Revisions } from "./_log.ts";

interface Growing extends Window {
  readonly removed: Moment[];
  readonly refs: string[];
}

const NONE: readonly Growing[] = [];

/**
 * The stretches of history in which a file held something. One opens at a commit whose parents all lack it, and
 * follows every line of descent, so it can end in several commits and still be open on another branch.
 */
export function windowsOf(
  path: string,
  commits: readonly Commit[],
  revisions: Revisions,
  holds: (blob: string) => boolean,
): Window[] {
  const windows: Growing[] = [];
  const openAt: (readonly Growing[])[] = [];
  for (const [position, commit] of commits.entries()) {
    const [first = NONE, ...others] = commit.parents.map((parent) => openAt[parent] ?? NONE);
    const inherited = others.length === 0 ? first : [...new Set([first, ...others].flat())];
    const blob = revisions.get(position);
    const isHeld = blob === undefined ? first.length > 0 : blob !== null && holds(blob);
    if (isHeld && inherited.length === 0) windows.push({ path, introduced: momentOf(commit), removed: [], refs: [] });
    if (!isHeld) for (const window of inherited) window.removed.push(momentOf(commit));
    const open = !isHeld ? NONE : inherited.length > 0 ? inherited : windows.slice(-1);
    for (const window of open) window.refs.push(...commit.refs);
    openAt.push(open);
  }
  return windows;
}

function momentOf({ id, time }: Commit): Moment {
  return { commit: id, date: new Date(Math.min(time, 1e11) * 1000).toISOString().replace(".000", "") };
}
