// Changes the team advisories in the user's own folder. Whatever else a file holds stays as it is.
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { type Home, lockFolder } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { check, isTable, type Table, TableSchema, valueAt } from "../../platform/data.ts";
import { Failure, failingAs, quietly, UsageError } from "../../platform/errors.ts";
import { withLock } from "../../platform/lock.ts";
import { isPresent, isWithin, statOf } from "../../platform/paths.ts";
import { didYouMean } from "../../platform/prose.ts";
import { readText } from "../../platform/read.ts";
import { isSameId } from "../advisories/acks.ts";
import type { Problem } from "../inventory/types.ts";
import { MAX_RECORD_BYTES, recordsAmong } from "./files.ts";
import { type Affected, type Guidance, GuidanceSchema, modifiedAt, type OsvRecord, recordFrom } from "./record.ts";
import { teamRecordsByFile } from "./team.ts";

/** What to put into one advisory. */
interface Addition {
  readonly id: string;
  readonly title: string | undefined;
  readonly affected: readonly Affected[];
  readonly guidance: Guidance;
}

export interface Added {
  /** As it is stored, which may differ in case from what was asked for. */
  readonly id: string;
  readonly path: string;
  readonly outcome: "created" | "extended" | "unchanged";
}

interface Owner {
  readonly home: Home;
  readonly settings: Settings;
  readonly now: Date;
}

/** Creates an advisory, or adds to the one with that id. Only its title is ever replaced. */
export async function addTeamAdvisory(addition: Addition, owner: Owner, isDryRun: boolean): Promise<Added> {
  const add = (): Added => {
    const { holders, problems } = holdersOf(addition.id, owner);
    const [held, second] = holders;
    // A newer revision here would hide whatever that file says, now and later.
    const foreign = second ?? holders.find(({ path }) => !isOwn(path, owner.home));
    if (foreign)
      throw new Failure(`${foreign.record.id} is kept in ${foreign.path}; add to it there, or use another --id`);
    if (held?.record.withdrawn) throw new Failure(`${held.record.id} is withdrawn in ${held.path}; use another --id`);
    if (!held && addition.affected.length + addition.guidance.indicators.length === 0)
      throw new Failure("the list names no package, so nothing was stored");

    const id = held?.record.id ?? addition.id;
    const path = held?.path ?? unusedPath(id, owner.home, problems);
    const data = held ? editableData(path) : { schema_version: "1.6.0", id, modified: "" };
    const stored = recordsAmong(data).find((item) => valueAt(item, "id") === id);
    const before = JSON.stringify(stored);
    failingAs(Failure, `${path}: ${id}`, () => extend(isTable(stored) ? stored : {}, addition));
    if (!isTable(stored) || JSON.stringify(stored) === before) return { id, path, outcome: "unchanged" };
    // Copies of the earlier revision must not win because a clock is behind.
    stored.modified = new Date(Math.max(owner.now.getTime(), held ? modifiedAt(held.record) + 1 : 0)).toISOString();
    if (!isDryRun) save(path, data);
    return { id, path, outcome: held ? "extended" : "created" };
  };
  return isDryRun ? add() : locked(owner.home, add);
}

/** Takes an advisory out of the user's own files, and deletes a file that holds nothing else. Returns those files. */
export function removeTeamAdvisory(id: string, owner: Owner): Promise<string[]> {
  return locked(owner.home, () => {
    const { holders, ids } = holdersOf(id, owner);
    if (holders.length === 0) throw new UsageError(`your team's files have no advisory "${id}".${didYouMean(id, ids)}`);
    const foreign = holders.find(({ path }) => !isOwn(path, owner.home));
    if (foreign) throw new Failure(`${foreign.record.id} is kept in ${foreign.path}; take it out there`);
    const isMeant = (item: unknown): boolean => isSameId(String(valueAt(item, "id")), id);
    const files = [...new Set(holders.map(({ path }) => path))].map((path) => ({ path, data: editableData(path) }));
    for (const { path, data } of files) {
      const items = recordsAmong(data);
      items.splice(0, items.length, ...items.filter((item) => !isMeant(item)));
      if (items.length > 0) save(path, data);
      else failingAs(Failure, `could not delete ${path}`, () => rmSync(path));
    }
    return files.map(({ path }) => path);
  });
}

function locked<T>(home: Home, work: () => T): Promise<T> {
  return withLock(join(home.root, "advisories"), lockFolder(home), work);
}

function isOwn(path: string, { root, profile }: Home): boolean {
  return [root, profile].some((folder) => isWithin(path, join(folder, "advisories")));
}

function holdersOf(
  id: string,
  { home, settings }: Owner,
): { holders: { path: string; record: OsvRecord }[]; ids: string[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const all = [...teamRecordsByFile(home, settings, problems)];
  return {
    holders: all.filter(({ record }) => isSameId(record.id, id)),
    ids: all.map(({ record }) => record.id),
    problems,
  };
}

function unusedPath(id: string, home: Home, problems: readonly Problem[]): string {
  for (let count = 1; ; count++) {
    const path = join(home.profile, "advisories", `${id.replaceAll(":", "_")}${count > 1 ? `.${count}` : ""}.json`);
    if (!isPresent(path)) return path;
    const problem = problems.find((each) => each.path === path);
    if (problem) throw new Failure(`${path}: ${problem.message}. Repair or delete that file first`);
  }
}

function editableData(path: string): unknown {
  const text = failingAs(Failure, path, () => readText(path, MAX_RECORD_BYTES));
  const data: unknown = quietly(() => JSON.parse(text));
  if (data === undefined)
    throw new Failure(`${path} is not plain JSON, and its comments would be lost; edit it by hand`);
  return data;
}

function save(path: string, data: unknown): void {
  const text = `${JSON.stringify(data, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_RECORD_BYTES)
    throw new Failure(`${path} would be too large to read; split the list`);
  writeAtomically(path, text, (statOf(path)?.mode ?? 0o644) & 0o777);
}

/** Adds to a record as it was written, so that the fields which hermes does not read survive. */
function extend(stored: Table, { title, affected, guidance }: Addition): void {
  const known = recordFrom(stored).affected;
  if (title !== undefined) stored.summary = title;
  const written = check(v.nullish(v.array(TableSchema), []), stored.affected);
  const keyOf = (entry: Affected): string => `${entry.package?.ecosystem} ${entry.package?.name}`;
  const places = new Map(known.map((entry, index) => [keyOf(entry), written[index]]));
  for (const entry of affected) {
    const target: Table = places.get(keyOf(entry)) ?? { package: entry.package };
    if (!places.has(keyOf(entry))) written.push(target);
    addItems(target, "versions", entry.versions);
    addItems(target, "ranges", entry.ranges);
  }
  stored.affected = written;

  const specific = check(
    v.nullish(TableSchema, () => ({})),
    stored.database_specific,
    "database_specific",
  );
  const own = check(
    v.optional(TableSchema, () => ({})),
    specific.hermes,
    "database_specific.hermes",
  );
  check(GuidanceSchema, own, "database_specific.hermes");
  for (const [key, items] of Object.entries(guidance)) addItems(own, key, items);
  // With this the record counts as malware under any id, and for any other reader of OSV.
  addItems(specific, "cwe_ids", ["CWE-506"]);
  stored.database_specific = Object.keys(own).length > 0 ? { ...specific, hermes: own } : specific;
}

function addItems(table: Table, key: string, items: readonly unknown[]): void {
  const all = [...[table[key] ?? []].flat(), ...items];
  if (items.length > 0) table[key] = [...new Map(all.map((item) => [JSON.stringify(item), item])).values()];
}
