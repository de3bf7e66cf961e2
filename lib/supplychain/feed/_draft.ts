import { closeSync, constants, openSync } from "node:fs";
import { Failure, FormatError, failingAs, noting } from "../../platform/errors.ts";
import { byteSize, counted } from "../../platform/prose.ts";
import { decodeText, readText } from "../../platform/read.ts";
import { openZip } from "../../platform/zip.ts";
import type { Problem } from "../inventory/types.ts";
import { filesUnder, MAX_RECORD_BYTES, recordsIn } from "../osv/files.ts";
import { modifiedAt, type OsvRecord, recordFrom } from "../osv/record.ts";
import { type Ecosystem, ecosystemNamed } from "../package.ts";
import { FeedWriter, idHash } from "./_writer.ts";
import { rowsOf } from "./rows.ts";

/** Each record leaves several kilobytes of garbage, which would otherwise pile up to hundreds of megabytes. */
const RECORDS_BETWEEN_COLLECTIONS = 2048;

/** The OSV records that an update has read: the latest revision of each. */
export class Draft {
  /** Files that held no record. The rest of the update goes on without them. */
  readonly problems: Problem[] = [];
  /** For each ecosystem that has records of its own here, when the newest was modified. */
  readonly newest = new Map<Ecosystem, number>();
  count = 0;
  withdrawals = 0;
  readonly writer = new FeedWriter();
  /** The number of each record's first row, by the hash of its id. */
  readonly #firstRows = new Map<number, number>();

  /** Takes in the records of one JSON file. */
  addFile(path: string, read: () => string): void {
    const records = noting(this.problems, path, () => recordsIn(read()).map(recordFrom));
    for (const record of records ?? []) this.#add(record);
  }

  #add(record: OsvRecord): void {
    const modified = modifiedAt(record);
    if (++this.count % RECORDS_BETWEEN_COLLECTIONS === 0) Bun.gc(true);
    if (record.withdrawn) this.withdrawals++;
    // One export also holds the records that it shares with other ecosystems. Those do not make it theirs.
    const [ecosystem, another] = new Set(
      record.affected.map((entry) => ecosystemNamed(entry.package?.ecosystem ?? "") ?? null),
    );
    if (ecosystem && another === undefined)
      this.newest.set(ecosystem, Math.max(this.newest.get(ecosystem) ?? 0, modified));
    const earlier = this.#firstRows.get(idHash(record.id));
    if (earlier !== undefined && this.writer.rowAt(earlier)[2] >= modified) return;
    if (earlier !== undefined) this.writer.dropRecordAt(earlier);
    const [first = 0] = rowsOf(record).map((row) => this.writer.add(row));
    this.#firstRows.set(idHash(record.id), first);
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
