import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { expandTilde, type Home } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { FormatError, noting } from "../../platform/errors.ts";
import { readText } from "../../platform/read.ts";
import { DEFINITIONS, isPackageName, orderFor } from "../ecosystems/table.ts";
import type { Problem } from "../inventory/types.ts";
import { ECOSYSTEMS, type Ecosystem, ecosystemNamed } from "../package.ts";
import { filesUnder, MAX_RECORD_BYTES, recordsIn } from "./_files.ts";
import { versionRanges } from "./affects.ts";
import { isPublicId } from "./malware.ts";
import { type Affected, modifiedAt, type OsvRecord, type Range, recordFrom } from "./record.ts";

/** The advisories that a team keeps as OSV JSON files. */
export interface TeamAdvisories {
  /** The newest revision of each, withdrawn or not. */
  readonly records: readonly OsvRecord[];
  /** When the newest was modified, in milliseconds. */
  readonly updated: number;
  readonly problems: readonly Problem[];
}

/** The most files in one folder, since they are read on every run. */
const MAX_FILES = 10_000;

export function readTeamAdvisories(home: Home, settings: Settings): TeamAdvisories {
  const usual = [home.managed, home.root, home.profile].map((folder) => join(folder, "advisories"));
  const named = settings["security.advisory_paths"].map((path) => resolve(home.profile, expandTilde(path, home.user)));
  const newest = new Map<string, OsvRecord>();
  const problems: Problem[] = [];
  let updated = 0;
  for (const start of new Set([...usual.filter(existsSync), ...named])) {
    const isMeant = (path: string): boolean => path === start || /\.json$|\/$/i.test(path);
    const files = filesUnder(start)
      .filter(isMeant)
      .take(MAX_FILES + 1)
      .toArray();
    if (files.length > MAX_FILES) {
      problems.push({ path: start, message: `more than ${MAX_FILES} files; join them into lists of records` });
      continue;
    }
    for (const path of files) {
      for (const record of recordsOfFile(path, problems)) {
        const earlier = newest.get(record.id);
        const time = modifiedAt(record);
        if (!earlier || time > modifiedAt(earlier)) newest.set(record.id, record);
        // Two files that give one id to different packages must both count.
        else if (time === modifiedAt(earlier) && !record.withdrawn)
          newest.set(record.id, { ...record, affected: [...earlier.affected, ...record.affected] });
        updated = Math.max(updated, time || statSync(path).mtimeMs);
      }
    }
  }
  return { records: [...newest.values()], updated, problems };
}

/** The records in a file. One that makes no sense is a problem, and still counts. */
function recordsOfFile(path: string, problems: Problem[]): OsvRecord[] {
  const attempt = <T>(work: () => T): T | undefined => noting(problems, resolve(path), work);
  return (attempt(() => recordsIn(readText(path, MAX_RECORD_BYTES))) ?? []).flatMap((item) => {
    const record = attempt(() => recordFrom(item));
    if (record) attempt(() => requireSense(record));
    return record ?? [];
  });
}

/** Throws a FormatError for a record that would silently match nothing, as one typed in a hurry may. */
function requireSense({ id, affected, withdrawn }: OsvRecord): void {
  if (withdrawn && Number.isNaN(Date.parse(withdrawn)))
    throw new FormatError(`${id}: "withdrawn" takes a time; leave it out for a record that counts`);
  if (withdrawn || (isPublicId(id) && !id.startsWith("MAL-"))) return;
  if (affected.length === 0) throw new FormatError(`${id} has no "affected" packages`);
  for (const [index, entry] of affected.entries()) {
    const mistake = mistakeOf(entry);
    if (mistake) throw new FormatError(`${id}: affected.${index} ${mistake}`);
  }
}

/** OSV's ecosystems in which hermes reads no packages. A shared folder may well name them. */
const OTHER_ECOSYSTEM =
  /^(?:Hex|Pub|CRAN|Hackage|SwiftURL|ConanCenter|Bioconductor|Julia|GIT|Linux|Android|Debian|Ubuntu|Alpine)\b/;

function mistakeOf(entry: Affected): string | undefined {
  if (!entry.package) return "names no package";
  const ecosystem = ecosystemNamed(entry.package.ecosystem);
  if (!ecosystem)
    return OTHER_ECOSYSTEM.test(entry.package.ecosystem)
      ? undefined
      : `has no ecosystem among ${ECOSYSTEMS.join(", ")}`;
  if (!isPackageName(ecosystem, entry.package.name))
    return `has "${entry.package.name.slice(0, 80)}", which is not one package's name`;
  const ranges = versionRanges(entry);
  if (ranges.some(({ events }) => !events.some(({ introduced }) => introduced)))
    return 'has a range with no "introduced"';
  if (entry.versions.length + ranges.length === 0) return 'has neither "versions" nor "ranges"';
  const bounds = ranges.flatMap(({ type, events }) =>
    events
      .flatMap(({ introduced, fixed, last_affected }) => introduced ?? fixed ?? last_affected ?? [])
      .filter((bound) => orderFor(ecosystem, type).read(bound) === undefined),
  );
  const [odd] = [...bounds, ...entry.versions.filter((version) => !isRelease(ecosystem, version))];
  if (odd !== undefined) return `has "${odd.slice(0, 40)}", which is not one exact version`;
  if (ranges.some(({ events }) => events.some((event) => Object.keys(event).length === 0)))
    return 'has an event that is none of "introduced", "fixed", "last_affected" and "limit"';
  return ranges.some((range) => isEmpty(ecosystem, range))
    ? 'has a range that ends before any version; "fixed" is the first good one'
    : undefined;
}

function isRelease(ecosystem: Ecosystem, version: string): boolean {
  return !/^[\^~<>]|[\s,*]|\.x$/.test(version) && DEFINITIONS[ecosystem].isRelease(version);
}

/** It is fixed at or before the only version at which it is introduced. */
function isEmpty(ecosystem: Ecosystem, { type, events }: Range): boolean {
  const { read, compare } = orderFor(ecosystem, type);
  const [start, end] = [read(events[0]?.introduced ?? ""), read(events[1]?.fixed ?? "")];
  if (events.length !== 2 || start === undefined || end === undefined) return false;
  return events[0]?.introduced !== "0" && compare(end, start) <= 0;
}
