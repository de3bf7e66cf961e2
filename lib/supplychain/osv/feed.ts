import type { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import { check, parseJson } from "../../platform/data.ts";
import { FormatError } from "../../platform/errors.ts";
import { ECOSYSTEMS } from "../package.ts";
import { type OsvRecord, recordFrom } from "./record.ts";

const FEED_VERSION = 1;

export const FEED_TABLES = `
  -- Malware that is not withdrawn: a row for each package of each record, with only that package's entries.
  CREATE TABLE malware (package TEXT NOT NULL, id TEXT NOT NULL, aliases TEXT NOT NULL, record TEXT NOT NULL);
  CREATE INDEX malware_by_id ON malware (id);
  -- Every record that was read, malware or not, so that an update can tell what has changed.
  CREATE TABLE revisions (id TEXT PRIMARY KEY, modified INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE parts (ecosystem TEXT PRIMARY KEY, origin TEXT, newest INTEGER, fetched INTEGER, records INTEGER);
  PRAGMA user_version = ${FEED_VERSION};`;

const PartSchema = v.object({
  ecosystem: v.picklist(ECOSYSTEMS),
  /** A digest of the mirror's address, if it can be asked for changes since `newest`. */
  origin: v.nullable(v.string()),
  /** When its newest record was modified, and when it was last updated, in milliseconds. */
  newest: v.number(),
  fetched: v.number(),
  records: v.number(),
});

/** One ecosystem's share of the feed. */
export type FeedPart = v.InferOutput<typeof PartSchema>;

const Rows = v.array(v.object({ package: v.string(), record: v.string() }));
const Revision = v.nullable(v.object({ modified: v.number() }));

/** The folder of the feed and the cache, which all profiles share. */
export function osvFolder(home: Home): string {
  return join(home.root, "osv");
}

export function feedPath(home: Home): string {
  return join(osvFolder(home), "feed.db");
}

export class NewerFeedError extends FormatError {}

/** The local copy of OSV's malware records. The file is never changed, only replaced, so reading needs no lock. */
export class Feed {
  readonly parts: readonly FeedPart[];
  readonly #database: Database;

  private constructor(database: Database) {
    this.#database = database;
    // Outside a transaction, SQLite would lock the file anew for every statement.
    database.run("BEGIN");
    const [[version] = []] = database.query("PRAGMA user_version").values();
    if (Number(version) > FEED_VERSION) throw new NewerFeedError("a newer hermes wrote this feed; upgrade hermes");
    this.parts = check(v.array(PartSchema), database.query("SELECT * FROM parts").all());
  }

  /** Opens the feed; undefined if there is none. Throws if it cannot be read. */
  static open(path: string): Feed | undefined {
    if (!statSync(path, { throwIfNoEntry: false })) return undefined;
    const sqlite: typeof import("bun:sqlite") = require("bun:sqlite");
    return new Feed(new sqlite.Database(path, { readonly: true }));
  }

  /** The records for these name keys, whatever their versions. */
  recordsFor(keys: readonly string[]): [key: string, record: OsvRecord][] {
    return this.#select("package IN (SELECT value FROM json_each(?))", JSON.stringify(keys));
  }

  /** The records with this id or alias, in any case. It reads the whole feed. */
  recordsKnownAs(id: string): OsvRecord[] {
    const rows = this.#select("instr(lower(' ' || id || ' ' || aliases || ' '), ?)", ` ${id.toLowerCase()} `);
    const records = rows.map(([, record]) => record);
    return [...Map.groupBy(records, (record) => record.id).values()].flatMap((parts) =>
      parts.slice(0, 1).map((first) => ({ ...first, affected: parts.flatMap(({ affected }) => affected) })),
    );
  }

  /** When the revision that the feed has seen of a record was modified. */
  revisionOf(id: string): number | undefined {
    return check(Revision, this.#database.query("SELECT modified FROM revisions WHERE id = ?").get(id))?.modified;
  }

  isIntact(): boolean {
    return this.#database.query("PRAGMA quick_check(1)").values()[0]?.[0] === "ok";
  }

  close(): void {
    this.#database.close();
  }

  #select(condition: string, parameter: string): [string, OsvRecord][] {
    const rows = this.#database.query(`SELECT package, record FROM malware WHERE ${condition}`).all(parameter);
    return check(Rows, rows).map((row) => [row.package, recordFrom(parseJson(row.record))]);
  }
}

/** The age at which a feed is out of date: long enough for a weekly job to miss one run. */
export const MAX_FEED_DAYS = 14;
