import { FormatError } from "../../platform/errors.ts";
import { DEFINITIONS } from "../ecosystems/table.ts";
import type { Affected, Range } from "../osv/record.ts";
import type { Ecosystem } from "../package.ts";

const EVERY = /^(?:\*|(?:all|any|every)(?: (?:published |known )?(?:versions?|releases?))?|>=? ?0(?:\.0\.0)?)$/i;
const VERSION = String.raw`(?:[\da-f]{40}|v?\d(?:[\w.+!-]*\w)?)`;
/** One version or range, or what stands between two. */
const PART = new RegExp(
  [
    String.raw`>=\s*(?<from>${VERSION})(?:[\s,]*<(?<closed>=?)\s*(?<to>${VERSION}))?`,
    String.raw`<(?<closedOnly>=?)\s*(?<toOnly>${VERSION})`,
    String.raw`(?<first>${VERSION})(?:\s+(?:-|to|through)\s+|\s*–\s*)(?<last>${VERSION})`,
    String.raw`[=@]*\s*(?<one>${VERSION})`,
    String.raw`(?:and|or|versions?)\b|(?<=\s|\.\d{1,9})/(?=\s|v?\d+\.)|[\s,;:|&()[\]]|\.$`,
  ].join("|"),
  "giy",
);
/** A date, a number with a decimal comma, or two versions joined by a hyphen: each would pass for something else. */
const MISLEADING = /\b\d{4}-\d\d-\d\d|(?<![\w.])\d+,\d+(?![\w.])|\d\.\d+-v?\d+\.\d+\.\d+(?![\w.-])/;

/** A range as Maven and NuGet write it, such as `[1.0,2.0)` or `(,1.5]`. */
const INTERVAL = new RegExp(String.raw`([[(])\s*(${VERSION})?\s*,\s*(${VERSION})?\s*([\])])`, "gi");
const WITH_INTERVALS: readonly Ecosystem[] = ["Maven", "NuGet"];

/** Text with each interval as comparisons. Two versions in brackets of one kind are a list, and stay. */
function withoutIntervals(text: string, ecosystem: Ecosystem): string {
  return text.replace(INTERVAL, (all, open: string, from: string | undefined, to: string | undefined, end: string) => {
    const isList = from && to && (open === "[") === (end === "]");
    if (isList && open === "[" && WITH_INTERVALS.includes(ecosystem))
      throw new FormatError(`"${all}" may be a range or two versions; write "${from} - ${to}" or "${from}, ${to}"`);
    if (isList) return all;
    const start = from ? `${open === "[" ? ">=" : ">"}${from}` : ">=0";
    return to ? `${start} ${end === "]" ? "<=" : "<"}${to}` : start;
  });
}

/** Whether text begins as versions do, so that what stands before it is a name. */
export function startsWithVersions(text: string): boolean {
  return /^(?:[\s<>=^~]*(?:v?\d|[\da-f]{40}\b)|\*|(?:all|any|every|versions?)\b)/i.test(text);
}

/** The versions and ranges that text such as `= 4.1.1 || = 4.1.2` names. Throws a FormatError unless all of it is clear. */
export function versionsIn(written: string, ecosystem: Ecosystem): Pick<Affected, "versions" | "ranges"> {
  const text = withoutIntervals(written.trim(), ecosystem);
  if (EVERY.test(text.replace(/^[([]|[)\].]+$/g, ""))) return { versions: [], ranges: [rangeOf("0")] };
  // Where versions are tags, the v is part of them.
  const plain = (version: string): string =>
    DEFINITIONS[ecosystem].newestUnderTag ? version : version.replace(/^v/i, "");
  const versions: string[] = [];
  const ranges: Range[] = [];
  let read = 0;
  for (const { 0: part, groups = {} } of text.matchAll(PART)) {
    read += part.length;
    const { one, from = groups.first, to = groups.toOnly ?? groups.last } = groups;
    const isClosed = (groups.closed ?? groups.closedOnly) !== "";
    if (one) versions.push(plain(one));
    else if (from ?? to) ranges.push(rangeOf(plain(from ?? "0"), to && plain(to), isClosed));
  }
  // Beside real versions, a bare number is a count from another column.
  const hasCount = versions.length > 1 && versions.some((version) => /^\d+$/.test(version)) && text.includes(".");
  if (read < text.length || versions.length + ranges.length === 0 || hasCount || MISLEADING.test(text))
    throw new FormatError(`"${text.slice(0, 60)}" is not exact versions, a range such as ">=1.0.0 <1.2.0", or "*"`);
  return { versions, ranges };
}

function rangeOf(introduced: string, end?: string, isClosed = false): Range {
  const ends = end === undefined ? [] : [isClosed ? { last_affected: end } : { fixed: end }];
  return { type: "ECOSYSTEM", events: [{ introduced }, ...ends] };
}
