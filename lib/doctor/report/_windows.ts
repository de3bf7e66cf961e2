import type { DatedCommit, PinnedPeriod } from "../types.ts";

const MAX_NAMED = 3;

function some(items: readonly string[]): string {
  return (
    items.slice(0, MAX_NAMED).join(", ") + (items.length > MAX_NAMED ? ` and ${items.length - MAX_NAMED} more` : "")
  );
}

/** Describes a period: "pinned from 1a2b3c4d5e (2025-09-08) until …". A branch's name in it is untrusted text. */
export function windowText({ introduced, removed, refs }: PinnedPeriod): string {
  const when = ({ commit, date }: DatedCommit): string => `${commit.slice(0, 10)} (${date.slice(0, 10)})`;
  const end = removed.length > 0 ? ` until ${some(removed.map(when))}` : "";
  return `pinned from ${when(introduced)}${end}${refs.length > 0 ? `; still on ${some(refs)}` : ""}`;
}
