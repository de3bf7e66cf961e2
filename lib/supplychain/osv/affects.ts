import { firstFew } from "../../platform/prose.ts";
import { canonicalVersion, DEFINITIONS, nameKey, orderFor } from "../ecosystems/table.ts";
import { type Ecosystem, ecosystemNamed, type Package } from "../package.ts";
import type { Affected, OsvRecord, Range } from "./record.ts";

export type Release = Omit<Package, "origin">;

/** A record's entries by {@link nameKey}, for the ecosystems that hermes knows. */
export function entriesByName({ affected }: OsvRecord): Map<string, Affected[]> {
  const entries = new Map<string, Affected[]>();
  for (const entry of affected) {
    const ecosystem = entry.package && ecosystemNamed(entry.package.ecosystem);
    if (!entry.package || !ecosystem) continue;
    const key = nameKey({ ecosystem, name: entry.package.name });
    entries.get(key)?.push(entry) ?? entries.set(key, [entry]);
  }
  return entries;
}

/** Each record's entries by name, kept because one that lists a whole campaign is asked about each package. */
const INDEXES = new WeakMap<OsvRecord, ReadonlyMap<string, readonly Affected[]>>();

function entriesFor(record: OsvRecord, release: Release): readonly Affected[] {
  const index = INDEXES.get(record) ?? entriesByName(record);
  INDEXES.set(record, index);
  return index.get(nameKey(release)) ?? [];
}

/** An entry's ranges of versions. GIT ranges hold commits, which say nothing about a release. */
export function versionRanges({ ranges }: Affected): Range[] {
  return ranges.filter(({ type }) => type !== "GIT");
}

/** Whether a record names this release. Without a version, only a record that names every version does. */
export function affects(record: OsvRecord, release: Release): boolean {
  const { ecosystem, version } = release;
  const exact = version === null ? null : canonicalVersion(ecosystem, version);
  return entriesFor(record, release).some(
    (entry) =>
      entry.versions.some((listed) => canonicalVersion(ecosystem, listed) === exact) ||
      versionRanges(entry).some(
        (range) => coversEverything(range) || (version !== null && isInRange(ecosystem, version, range)),
      ),
  );
}

export function coversEverything({ events }: Range): boolean {
  return (
    events.some(({ introduced }) => /^0(?:\.0\.0(?:-0)?)?$/.test(introduced ?? "")) &&
    events.every(({ fixed, last_affected, limit = "*" }) => !fixed && !last_affected && limit === "*")
  );
}

/** Whether a range holds a version. As OSV specifies, it starts unaffected and applies the events in version order. */
function isInRange(ecosystem: Ecosystem, version: string, { type, events }: Range): boolean {
  const { read, compare } = orderFor(ecosystem, type);
  const subject = read(DEFINITIONS[ecosystem].newestUnderTag?.(version) ?? version);
  if (subject === undefined) return false;
  const limits = events.flatMap(({ limit }) => (limit === undefined ? [] : [read(limit)]));
  if (limits.length > 0 && !limits.some((limit) => limit === undefined || compare(subject, limit) < 0)) return false;

  const steps = events.flatMap((event) =>
    (["introduced", "fixed", "last_affected"] as const).flatMap((kind) => {
      const at =
        event[kind] === undefined || (kind === "introduced" && event[kind] === "0") ? undefined : read(event[kind]);
      return at === undefined ? [] : [{ kind, at, isInclusive: kind === "last_affected" }];
    }),
  );
  const last = steps
    .sort((a, b) => compare(a.at, b.at) || Number(a.isInclusive) - Number(b.isInclusive))
    .findLast(({ at, isInclusive }) => compare(subject, at) >= Number(isInclusive));
  return last ? last.kind === "introduced" : events.some(({ introduced }) => introduced === "0");
}

const MAX_LISTED = 8;

/** The versions that one entry names, for people: "every version", or ">=1.0.0 <1.2.11, 2.0.5". */
export function extentOf(entries: readonly Affected[]): string {
  const ranges = entries.flatMap(versionRanges);
  if (ranges.some(coversEverything)) return "every version";
  const spans = ranges.flatMap(({ events }) =>
    events
      .map(({ introduced, fixed, last_affected }) =>
        introduced ? `\n>=${introduced}` : fixed ? ` <${fixed}` : last_affected ? ` <=${last_affected}` : "",
      )
      .join("")
      .split("\n"),
  );
  return firstFew([...new Set([...spans.filter(Boolean), ...entries.flatMap(({ versions }) => versions)])], MAX_LISTED);
}

export function extentFor(record: OsvRecord, release: Release): string {
  return extentOf(entriesFor(record, release));
}

/** The releases in which a record says that the package is fixed. */
export function fixedVersions(record: OsvRecord, release: Release): string[] {
  return entriesFor(record, release)
    .flatMap(versionRanges)
    .flatMap(({ events }) => events.flatMap(({ fixed }) => fixed ?? []));
}
