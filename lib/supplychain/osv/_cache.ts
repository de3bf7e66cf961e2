import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import { check, parseJson } from "../../platform/data.ts";
import { openDatabase } from "../../platform/database.ts";
import { errorCode } from "../../platform/errors.ts";
import { osvFolder } from "../feed/feed.ts";
import { compactJson } from "./compact.ts";
import { type OsvRecord, recordFrom } from "./record.ts";

interface Cached {
  /** When it was stored, in milliseconds. */
  readonly time: number;
  readonly records: readonly OsvRecord[];
}

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const Rows = v.array(v.object({ key: v.string(), time: v.number(), records: v.string() }));

/** What live OSV has answered. It only saves requests, so a cache that cannot be used is a cache that is empty. */
export class Cache {
  readonly #path: string;

  constructor(home: Home) {
    // The name carries the format's version.
    this.#path = join(osvFolder(home), "answers-1.db");
  }

  get(keys: readonly string[]): Map<string, Cached> {
    return this.#select("key IN (SELECT value FROM json_each(?))", JSON.stringify(keys));
  }

  /** The records that were ever answered under this id or alias, in any case. */
  recordsKnownAs(id: string): OsvRecord[] {
    const found = this.#select("instr(lower(records), ?)", JSON.stringify(id.toLowerCase()));
    return [...found.values()]
      .sort((a, b) => b.time - a.time)
      .flatMap(({ records }) => records)
      .filter((record) => [record.id, ...record.aliases].some((each) => each.toLowerCase() === id.toLowerCase()));
  }

  put(entries: ReadonlyMap<string, readonly OsvRecord[]>, now: Date): void {
    if (entries.size === 0) return;
    this.#attempt(() => {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      using database = openDatabase(this.#path, "write");
      database.run(`PRAGMA busy_timeout = 2000; BEGIN IMMEDIATE;
        CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, time INTEGER NOT NULL, records TEXT NOT NULL)`);
      database.run("DELETE FROM answers WHERE time < ?", [now.getTime() - KEPT_MS]);
      const insert = database.query("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)");
      for (const [key, records] of entries) insert.run(key, now.getTime(), `[${records.map(compactJson).join(",")}]`);
      database.run("COMMIT");
    });
  }

  #select(condition: string, parameter: string): Map<string, Cached> {
    const found = new Map<string, Cached>();
    this.#attempt(() => {
      using database = openDatabase(this.#path, "read");
      database.run("PRAGMA busy_timeout = 2000");
      const rows = check(Rows, database.query(`SELECT * FROM answers WHERE ${condition}`).all(parameter));
      for (const { key, time, records } of rows)
        found.set(key, { time, records: check(v.array(v.unknown()), parseJson(records)).map(recordFrom) });
    });
    return found;
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (/^SQLITE_(?:NOTADB|CORRUPT)/.test(errorCode(error) ?? "")) this.#attempt(() => rmSync(this.#path));
    }
  }
}
