import { FormatError } from "../../platform/mod.ts";
import { lineCounter } from "./_lines.ts";

/** Neither side of an unresolved merge is what will be installed. */
export function refuseConflictMarkers(text: string): void {
  const marker = text.includes("<<<<<<<") || text.includes(">>>>>>>") ? /^(?:<{7}|>{7})(?: |$)/m.exec(text) : null;
  if (marker) throw new FormatError(`unresolved merge conflict at line ${lineCounter(text)(marker.index)}`);
}

/** A newer format may list packages where this reader does not look. */
export function refuseNewerFormat(version: string | number | undefined, newestMajor: number): void {
  if (version === undefined) return;
  const major = Number.parseInt(String(version), 10);
  if (Number.isNaN(major)) throw new FormatError("the format version is not a number");
  if (major <= newestMajor) return;
  throw new FormatError(
    `format version ${version} is newer than this hermes reads (up to ${newestMajor}); upgrade hermes`,
  );
}

export function truncated(evidence: string): FormatError {
  return new FormatError(`looks truncated: ${evidence}`);
}

/** Shorter lockfiles that lack a dependency are mostly excerpts that someone trimmed on purpose. */
const MIN_ENTRIES_TO_JUDGE = 10;

/**
 * A sorted lockfile that is cut between two entries still parses. What gives it away is that the
 * dependencies it lacks all sort after its last entry.
 */
export function refuseMissingTail(names: readonly string[], required: Iterable<string>): void {
  if (names.length < MIN_ENTRIES_TO_JUDGE) return;
  const present = new Set(names);
  const absent = [...required].filter((name) => !present.has(name));
  const last = absent.length > 0 ? names.toSorted().at(-1) : undefined;
  if (last !== undefined && absent.every((name) => name > last))
    throw truncated(`it ends before ${absent[0]}, which it needs`);
}
