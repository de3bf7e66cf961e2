import { Database } from "bun:sqlite";
import { closeSync, constants, fsyncSync, openSync, renameSync, rmSync } from "node:fs";
import { Failure, FormatError, failingAs, noting } from "../../platform/errors.ts";
import { byteSize, counted } from "../../platform/prose.ts";
import { decodeText, readText } from "../../platform/read.ts";
import { openZip } from "../../platform/zip.ts";
import type { Problem } from "../inventory/types.ts";
import type { Ecosystem } from "../package.ts";
import { ecosystemNamed } from "../package.ts";
import { filesUnder, MAX_RECORD_BYTES, recordsIn } from "./_files.ts";
import { entriesByName } from "./affects.ts";
import { compactJson } from "./compact.ts";
import { FEED_TABLES, type FeedPart } from "./feed.ts";
import { isMalware } from "./malware.ts";
import { modifiedAt, type OsvRecord, recordFrom } from "./record.ts";

/** The next feed, built beside the current one, which it replaces in one step or not at all. */
export class Draft {
  /** Files that held no record. The rest of the update goes on without them. */
  readonly problems: Problem[] = [];
  /** For each ecosystem that has records of its own here, when the newest was modified. */
  readonly newest = new Map<Ecosystem, number>();
  count = 0;
  readonly #target: string;
  readonly #path: string;
  readonly #database: Database;

  /** Starts an empty draft. The caller holds the feed's lock, so an old one was left by a killed update. */
  constructor(target: string) {
    this.#target = target;
    this.#path = `${target}.draft`;
    rmSync(this.#path, { force: true });
    this.#database = new Database(this.#path);
    this.#database.run(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; ${FEED_TABLES} BEGIN`);
  }

  /** Takes in the records of one JSON file. */
  addFile(path: string, read: () => string): void {
    const records = noting(this.problems, path, () => recordsIn(read()).map(recordFrom));
    for (const record of records ?? []) this.#add(record);
  }

  #add(record: OsvRecord): void {
    const { id, aliases, affected, withdrawn } = record;
    const modified = modifiedAt(record);
    this.count++;
    // One export also holds the records that it shares with other ecosystems. Those do not make it theirs.
    const [ecosystem, another] = new Set(
      affected.map((entry) => ecosystemNamed(entry.package?.ecosystem ?? "") ?? null),
    );
    if (ecosystem && another === undefined)
      this.newest.set(ecosystem, Math.max(this.newest.get(ecosystem) ?? 0, modified));

    const upsert = "INSERT INTO revisions VALUES (?1, ?2) ON CONFLICT DO UPDATE SET modified = ?2 WHERE modified < ?2";
    if (this.#database.query(upsert).run(id, modified).changes === 0) return;
    this.#database.query("DELETE FROM malware WHERE id = ?").run(id);
    if (withdrawn || !isMalware(record)) return;
    for (const [key, entries] of entriesByName(record)) {
      const json = compactJson({ ...record, affected: entries });
      this.#database.query("INSERT INTO malware VALUES (?, ?, ?, ?)").run(key, id, aliases.join(" "), json);
    }
  }

  /** Copies what this update has neither read again nor replaced from the current feed. */
  carryOver(replaced: readonly Ecosystem[]): void {
    this.#database.run("COMMIT");
    this.#database.run("ATTACH ? AS old", [this.#target]);
    this.#database.run("BEGIN");
    this.#database.run(
      `INSERT INTO malware SELECT * FROM old.malware AS kept
       WHERE id NOT IN (SELECT id FROM main.revisions)
       AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE instr(kept.package, value || ' ') = 1)`,
      [JSON.stringify(replaced)],
    );
    this.#database.run("INSERT OR IGNORE INTO revisions SELECT * FROM old.revisions");
  }

  /** Puts the draft in the feed's place, and returns its parts with their records counted. */
  publish(uncounted: readonly Omit<FeedPart, "records">[]): FeedPart[] {
    this.#database.run("CREATE INDEX malware_by_package ON malware (package, id)");
    const counting = this.#database.query(
      "SELECT count(DISTINCT id) FROM malware WHERE package >= ?1 || ' ' AND package < ?1 || '!'",
    );
    const parts = uncounted.map((part) => ({ ...part, records: Number(counting.values(part.ecosystem)[0]?.[0]) }));
    for (const { ecosystem, origin, newest, fetched, records } of parts)
      this.#database.run("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", [ecosystem, origin, newest, fetched, records]);
    this.#database.run("COMMIT");
    this.#database.close();
    const fd = openSync(this.#path, "r+");
    fsyncSync(fd);
    closeSync(fd);
    renameSync(this.#path, this.#target);
    return parts;
  }

  [Symbol.dispose](): void {
    this.#database.close();
    rmSync(this.#path, { force: true });
  }
}

/** Reports progress. It takes a function, so that a status which is not shown costs nothing. */
export type OnProgress = (status: () => string) => void;

/** Reads every record of the archive that is open as `fd`. A damaged archive fails the update. */
export function importZip(draft: Draft, fd: number, name: string, onProgress: OnProgress): void {
  try {
    const { count, entries } = openZip(fd);
    let done = 0;
    for (const entry of entries) {
      done++;
      onProgress(() => `Read ${Math.floor((100 * done) / count)}% of ${counted(count, "record")} in ${name}`);
      if (!/\.json$/i.test(entry.name) || /(?:^|\/)\.[^/]/.test(entry.name)) continue;
      const bytes = entry.size > MAX_RECORD_BYTES ? undefined : entry.read();
      draft.addFile(`${name}: ${entry.name}`, () => {
        if (!bytes) throw new FormatError(`larger than the limit of ${byteSize(MAX_RECORD_BYTES)}`);
        return decodeText(bytes);
      });
    }
  } catch (error) {
    throw error instanceof FormatError ? new Failure(`${name}: ${error.message}`) : error;
  }
}

/** Reads an archive, a JSON file, or a folder of either. */
export function importPath(draft: Draft, start: string, onProgress: OnProgress): void {
  for (const path of filesUnder(start)) {
    if (/\.json$/i.test(path)) {
      onProgress(() => `Read ${counted(draft.count, "record")}`);
      draft.addFile(path, () => readText(path, MAX_RECORD_BYTES));
    } else if (path === start || /\.zip$|\/$/i.test(path)) {
      const fd = failingAs(Failure, path, () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
      try {
        importZip(draft, fd, path, onProgress);
      } finally {
        closeSync(fd);
      }
    }
  }
}
