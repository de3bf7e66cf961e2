import { writeAtomically } from "../../platform/atomic.ts";
import type { Ecosystem } from "../package.ts";
import { addToFilter, BUCKET_ENTRY_BYTES, FEED_MARK, FEED_VERSION, filterBytesFor, hashOf } from "./_layout.ts";
import type { FeedContents } from "./feed.ts";
import { ecosystemIn, type Row } from "./rows.ts";

const ROWS_IN_A_BUCKET = 24;
const CHUNK_BYTES = 1 << 20;

/** Gathers the rows of the next feed. They wait as bytes, which take a third of the memory that values would. */
export class FeedWriter {
  readonly #chunks: Buffer[] = [];
  #used = 0;
  /** For each row, its key's hash, its chunk, and its start and end there. */
  readonly #hashes: number[] = [];
  readonly #places: number[] = [];
  /** For each ecosystem, and for the rows of none, the hashes of the records' ids. */
  readonly #ids = new Map<Ecosystem | undefined, Set<number>>();

  add(row: Row): void {
    const [key, id] = row;
    const line = `${JSON.stringify(row)}\n`;
    const length = Buffer.byteLength(line);
    if (this.#used + length > (this.#chunks.at(-1)?.length ?? 0)) {
      this.#chunks.push(Buffer.allocUnsafe(Math.max(CHUNK_BYTES, length)));
      this.#used = 0;
    }
    this.#chunks.at(-1)?.write(line, this.#used);
    this.#hashes.push(hashOf(key));
    this.#places.push(this.#chunks.length - 1, this.#used, this.#used + length);
    this.#used += length;
    this.#ids.getOrInsertComputed(ecosystemIn(key), () => new Set()).add(idHash(id));
  }

  /** Adds rows of the last feed, unless their record has been read anew or their ecosystem is `replaced`. */
  carryOver(rows: Iterable<Row>, replaced: readonly Ecosystem[]): void {
    const carried = new Set<number>();
    for (const row of rows) {
      const ecosystem = ecosystemIn(row[0]);
      if (ecosystem && replaced.includes(ecosystem)) continue;
      const id = idHash(row[1]);
      if (!carried.has(id) && this.#ids.values().some((ids) => ids.has(id))) continue;
      carried.add(id);
      this.add(row);
    }
  }

  /** How many malware records an ecosystem has so far. */
  recordsOf(ecosystem: Ecosystem): number {
    return this.#ids.get(ecosystem)?.size ?? 0;
  }

  /** Replaces the file at `path` in one step. */
  write(path: string, contents: FeedContents, mode: number): void {
    const count = Math.ceil((this.#hashes.length + 1) / ROWS_IN_A_BUCKET);
    const buckets = Array.from({ length: count }, (): number[] => []);
    const index = Buffer.alloc(count * BUCKET_ENTRY_BYTES + filterBytesFor(this.#hashes.length));
    const filter = index.subarray(count * BUCKET_ENTRY_BYTES);
    this.#hashes.forEach((hash, row) => {
      buckets[hash % count]?.push(row);
      addToFilter(filter, hash);
    });
    let rowBytes = 0;
    for (const [number, rows] of buckets.entries()) {
      const bytes = this.#bytesOf(rows);
      rowBytes += bytes.length;
      index.writeUInt32LE(rowBytes, number * BUCKET_ENTRY_BYTES);
      index.writeUInt32LE(Bun.hash.crc32(bytes), number * BUCKET_ENTRY_BYTES + 4);
    }
    const measures = { buckets: count, indexBytes: index.length, indexCrc: Bun.hash.crc32(index), rowBytes };
    const header = Buffer.from(JSON.stringify({ ...contents, ...measures }));
    const line = Buffer.from(`${FEED_MARK} ${FEED_VERSION} ${header.length} ${Bun.hash.crc32(header)}\n`);
    writeAtomically(path, this.#after([line, header, index], buckets), mode);
  }

  *#after(start: readonly Buffer[], buckets: readonly number[][]): Generator<Buffer> {
    yield* start;
    for (const rows of buckets) yield this.#bytesOf(rows);
  }

  #bytesOf(rows: readonly number[]): Buffer {
    return Buffer.concat(
      rows.flatMap((row) => {
        const [chunk = 0, start, end] = this.#places.slice(3 * row, 3 * row + 3);
        return this.#chunks[chunk]?.subarray(start, end) ?? [];
      }),
    );
  }
}

/** Stands for an id in a count. It has 53 bits, so no two ids share one. */
function idHash(id: string): number {
  return Number(Bun.hash(id));
}
