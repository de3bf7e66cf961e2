import { existsSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { expandTilde, type Home } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { check, valueAt } from "../../platform/data.ts";
import { noting } from "../../platform/errors.ts";
import { readText } from "../../platform/read.ts";
import type { SnapshotReceipt } from "../feed/feed.ts";
import type { Problem } from "../inventory/types.ts";
import { looksLikeJson, strayProblems } from "./_strays.ts";
import { filesUnder, MAX_RECORD_BYTES, recordsIn } from "./files.ts";
import { GuidanceSchema, guidanceOf, modifiedAt, type OsvRecord, recordFrom } from "./record.ts";
import { requireSense } from "./sense.ts";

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

/** Reads the team's files, and adds the advisories that snapshots brought. */
export function readTeamAdvisories(
  home: Home,
  settings: Settings,
  receipts: readonly SnapshotReceipt[],
): TeamAdvisories {
  const newest = new Map<string, OsvRecord>();
  const problems: Problem[] = [];
  let updated = 0;
  const take = (record: OsvRecord, isNamed: boolean, saved: () => number): void => {
    const earlier = newest.get(record.id);
    const time = modifiedAt(record);
    if (!earlier || time > modifiedAt(earlier)) newest.set(record.id, record);
    else if (time === modifiedAt(earlier) && !record.withdrawn) newest.set(record.id, joined(earlier, record));
    // A file that was named itself is meant to count, and without a date it is no older revision.
    else if (isNamed && time === 0 && !record.withdrawn && !earlier.withdrawn)
      newest.set(record.id, joined(record, earlier));
    updated = Math.max(updated, time || saved());
  };
  for (const { path, record, isNamed } of teamRecordsByFile(home, settings, problems))
    take(record, isNamed, () => statSync(path).mtimeMs);
  // Another machine may have given the same id to something else, so a snapshot only ever adds to a record.
  const inFiles = new Map(newest);
  for (const { team, created } of receipts)
    for (const record of team) {
      const [own, known] = [inFiles.get(record.id), newest.get(record.id)];
      if (own?.withdrawn && modifiedAt(own) > modifiedAt(record)) continue;
      if (!known || known.withdrawn) newest.set(record.id, record);
      else if (!record.withdrawn) newest.set(record.id, joined(record, known));
      updated = Math.max(updated, modifiedAt(record) || created);
    }
  return { records: [...newest.values()], updated, problems };
}

/** Every revision of every team record, with its file. What cannot be read is added to `problems`. */
export function* teamRecordsByFile(
  home: Home,
  settings: Settings,
  problems: Problem[],
): Generator<{ path: string; record: OsvRecord; isNamed: boolean }> {
  const usual = [home.managed, home.root, home.profile].map((folder) => join(folder, "advisories"));
  const named = settings["security.advisory_paths"].map((path) => resolve(home.profile, expandTilde(path, home.user)));
  const starts = new Set([...usual.filter(existsSync), ...named]);
  for (const start of starts) {
    const files: string[] = [];
    const others: string[] = [];
    for (const path of filesUnder(start, (hidden) => others.push(hidden))) {
      (path === start || /\.json$|\/$/i.test(path) ? files : others).push(path);
      if (files.length > MAX_FILES) break;
    }
    if (files.length > MAX_FILES) {
      problems.push({ path: start, message: `more than ${MAX_FILES} files; join them into lists of records` });
      continue;
    }
    for (const path of files)
      for (const record of recordsOfFile(path, problems)) yield { path, record, isNamed: path === start };
    problems.push(...strayProblems(others.filter((path) => !starts.has(path))));
  }
}

/** Two files that give one id to different packages, steps or indicators must both count. */
function joined(earlier: OsvRecord, record: OsvRecord): OsvRecord {
  const specific = record.database_specific ?? earlier.database_specific;
  const database_specific = specific && { ...specific, hermes: guidanceOf(earlier, record) };
  const entries = new Map([...earlier.affected, ...record.affected].map((each) => [JSON.stringify(each), each]));
  return { ...record, affected: [...entries.values()], database_specific };
}

/** The records in a file. One that makes no sense is a problem, and still counts. */
function recordsOfFile(path: string, problems: Problem[]): OsvRecord[] {
  const attempt = <T>(work: () => T): T | undefined => noting(problems, resolve(path), work);
  const items = attempt(() => {
    const text = readText(path, MAX_RECORD_BYTES);
    return /\.json$/i.test(path) || looksLikeJson(text) ? recordsIn(text) : recordsOfList(path, text, problems);
  });
  return (items ?? []).flatMap((item) => {
    const record = attempt(() => recordFrom(item));
    if (!record) return [];
    const guidance = valueAt(item, "database_specific", "hermes");
    if (guidance !== undefined)
      attempt(() => check(GuidanceSchema, guidance, `${record.id}: database_specific.hermes`));
    attempt(() => requireSense(record));
    return record;
  });
}

/** A list of packages in a file that was named itself, as one record that is called after the file. */
function recordsOfList(path: string, text: string, problems: Problem[]): unknown[] {
  const { readList }: typeof import("../lists/read.ts") = require("../lists/read.ts");
  const { affected, unread, undecided } = readList(text, {});
  const messages = unread.map(({ line, reason }) => `line ${line}: ${reason}`);
  if (undecided[0])
    messages.push(`line ${undecided[0].line} names no ecosystem; put a line such as "npm:" above the packages`);
  if (affected.length + messages.length === 0) messages.push("names no package");
  for (const message of messages) problems.push({ path, message });
  const name = basename(path);
  const id = `LIST-${name.replace(/[^\w.-]+/g, "-").slice(0, 100)}`;
  return affected.length > 0 ? [{ id, summary: `Listed in ${name}`, affected }] : [];
}
