// Finds what is well-formed OSV and still could match nothing.
import { FormatError } from "../../platform/errors.ts";
import { DEFINITIONS, isPackageName, orderFor } from "../ecosystems/table.ts";
import { ECOSYSTEMS, type Ecosystem, ecosystemNamed } from "../package.ts";
import { versionRanges } from "./affects.ts";
import { isPublicId } from "./malware.ts";
import { type Affected, guidanceOf, type OsvRecord, type Range } from "./record.ts";

/** Throws a FormatError for a record that would silently match nothing, as one typed in a hurry may. */
export function requireSense(record: OsvRecord): void {
  const { id, affected, withdrawn } = record;
  if (withdrawn && Number.isNaN(Date.parse(withdrawn)))
    throw new FormatError(`${id}: "withdrawn" takes a time; leave it out for a record that counts`);
  if (withdrawn || (isPublicId(id) && !id.startsWith("MAL-"))) return;
  if (affected.length + guidanceOf(record).indicators.length === 0)
    throw new FormatError(`${id} has no "affected" packages`);
  for (const [index, entry] of affected.entries()) {
    const mistake = mistakeOf(entry);
    if (mistake) throw new FormatError(`${id}: affected.${index} ${mistake}`);
  }
}

/** OSV's ecosystems in which hermes reads no packages. A shared folder may well name them. */
export const OTHER_ECOSYSTEM: RegExp =
  /^(?:Hex|Pub|CRAN|Hackage|SwiftURL|ConanCenter|Bioconductor|Julia|GIT|Linux|Android|Debian|Ubuntu|Alpine)\b/;

/** Why an entry would match nothing, if it would. */
export function mistakeOf(entry: Affected): string | undefined {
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
