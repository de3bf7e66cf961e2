import { jsonAs, TableSchema } from "../../platform/data.ts";
import { FormatError } from "../../platform/errors.ts";
import { lineCounter } from "./lines.ts";
import type { Listing } from "./types.ts";

/** The listing of a file that has no packages. */
export const NOTHING: Listing = { entries: [], lines: () => new Map() };

/** Whether a file gave neither a package nor anything to report or to follow. */
export function saysNothing({ entries, problems, unread, includes, cut }: Listing): boolean {
  return !cut && [entries, problems, unread, includes].every((list) => !list?.length);
}

const ERROR_PAGE =
  /^\s*(?:<(?:!doctype|!--|\?xml|html|head|body|title|h1|error)|HTTP\/\d|(?:error:? )?[45]\d\d(?::? [a-z][^\n]*)?\s*$)/i;
const ERROR_FIELD =
  /^(?:errors?(?:_\w+)?|message|detail|status(?:_?code)?|code|title|type|success|ok|documentation_url|request_?id)$/i;

/** Whether text is what a server sends in place of a file: a web page, a status line, or an API's complaint. */
export function isErrorPage(text: string): boolean {
  const fields = text.length < 4096 ? Object.keys(jsonAs(TableSchema, text) ?? {}) : [];
  return ERROR_PAGE.test(text) || (fields.length > 0 && fields.every((field) => ERROR_FIELD.test(field)));
}

export function refuseErrorPage(text: string): void {
  if (isErrorPage(text)) throw new FormatError("a web page or a server's error message, saved in place of the file");
}

/** Describes the first unresolved merge conflict, if any: neither side of one is what will be installed. */
export function conflictIn(text: string): string | undefined {
  const marker = text.includes("<<<<<<<") || text.includes(">>>>>>>") ? /^(?:<{7}|>{7})(?: |$)/m.exec(text) : null;
  return marker ? `unresolved merge conflict at line ${lineCounter(text)(marker.index)}` : undefined;
}

/**
 * Reports entries that are in the text but were not read: under a repeated or a wrong key, as after a bad merge.
 * `mark` is a global pattern for what each entry has once, and no two share.
 */
export function overlooked(text: string, mark: RegExp, entriesRead: number): string[] {
  const marks = text.match(mark) ?? [];
  return marks.length > entriesRead && new Set(marks).size > entriesRead ? [MISPLACED] : [];
}

export const MISPLACED = "an entry is out of place or under a repeated key, as after a bad merge";

/** Throws a FormatError for a format version newer than the reader's, which may list packages elsewhere. */
export function refuseNewerFormat(version: string | number | undefined, newestMajor: number): void {
  if (version === undefined) return;
  const major = Number.parseInt(String(version), 10);
  if (Number.isNaN(major)) throw new FormatError("the format version is not a number");
  if (major <= newestMajor) return;
  throw new FormatError(
    `format version ${version} is newer than this hermes reads (up to ${newestMajor}); upgrade hermes`,
  );
}

/** What is wrong with a file that was read all the same. Yarn 1 leaves the workspace's own `projects` out. */
export function problemsOf({ problems = [], cut, lacks = [] }: Listing, projects: ReadonlySet<string>): string[] {
  const lost = lacks.find((name) => !projects.has(name));
  const evidence = cut ?? (lost && `it ends before ${lost}, which it needs`);
  return [...problems, ...(evidence ? [`looks truncated: ${evidence}`] : [])];
}

/** The fewest entries for which a missing tail counts. Shorter lockfiles are mostly excerpts, trimmed on purpose. */
const MIN_ENTRIES_TO_JUDGE = 10;

/**
 * The dependencies that a sorted lockfile lacks, if they all sort after its last entry. That gives away a file that
 * was cut between two entries, and so still parses.
 */
export function missingTail(names: readonly string[], required: readonly string[]): string[] {
  if (names.length < MIN_ENTRIES_TO_JUDGE) return [];
  const present = new Set(names);
  const absent = required.filter((name) => !present.has(name));
  const last = absent.length > 0 ? (names.toSorted().at(-1) ?? "") : "";
  return absent.every((name) => name > last) ? absent : [];
}
