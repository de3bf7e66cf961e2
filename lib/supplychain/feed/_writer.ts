import { writeAtomically } from "../../platform/atomic.ts";
import { addToFilter, filterBytesFor, hashOf } from "../../platform/bloom.ts";
import { lazy } from "../../platform/lazy.ts";
import { ECOSYSTEMS, type Ecosystem } from "../package.ts";
import { BUCKET_ENTRY_BYTES, checksumOf, FEED_MARK, FEED_VERSION } from "./_layout.ts";
import type { FeedContents } from "./feed.ts";
import { ecosystemIn, type Row } from "./rows.ts";

const ROWS_IN_A_BUCKET = 24;
const CHUNK_BYTES = 1 << 20;
const NONE = -1;
/** Left to itself, the garbage collector lets the heap grow to three times its need. */
const ROWS_BETWEEN_COLLECTIONS = 16_384;

/** Where each of a row's numbers is. Its key and id are there as hashes. A row that was dropped ends where it starts. */
const FIELD = { key: 0, id: 1, ecosystem: 2, chunk: 3, start: 4, end: 5 } as const;
const FIELDS = 6;

/** Gathers the rows of the next feed. They wait as bytes and numbers, in a third of the memory that objects would take. */
export class FeedWriter {
  readonly #chunks: Buffer[] = [];
  #used = 0;
  #numbers = new Float64Array(FIELDS);
  #count = 0;
  #scratch = Buffer.alloc(0);

  /** Adds a row, and returns its number. */
  add(row: Row): number {
    const [key, id] = row;
    const line = `\n${JSON.stringify(row)}`;
    // No character takes more than three bytes.
    if (this.#used + 3 * line.length > (this.#chunks.at(-1)?.length ?? 0)) {
      this.#chunks.push(Buffer.allocUnsafe(Math.max(CHUNK_BYTES, 3 * line.length)));
      this.#used = 0;
    }
    if (FIELDS * this.#count === this.#numbers.length)
      this.#numbers = new Float64Array(this.#numbers.buffer.transfer(2 * this.#numbers.byteLength));
    if ((this.#count + 1) % ROWS_BETWEEN_COLLECTIONS === 0) Bun.gc(true);
    const [numbers, at, ecosystem] = [this.#numbers, FIELDS * this.#count, ecosystemIn(key)];
    numbers[at + FIELD.key] = hashOf(key);
    numbers[at + FIELD.id] = idHash(id);
    numbers[at + FIELD.ecosystem] = ecosystem ? ECOSYSTEMS.indexOf(ecosystem) : NONE;
    numbers[at + FIELD.chunk] = this.#chunks.length - 1;
    numbers[at + FIELD.start] = this.#used;
    this.#used += this.#chunks.at(-1)?.write(line, this.#used) ?? 0;
    numbers[at + FIELD.end] = this.#used;
    return this.#count++;
  }

  rowAt(row: number): Row {
    return JSON.parse(this.#bytesOf([row]).toString());
  }

  /** Drops a row, and those of the same record that follow it. */
  dropRecordAt(first: number): void {
    for (let row = first; row < this.#count && this.#get(row, FIELD.id) === this.#get(first, FIELD.id); row++)
      this.#numbers[FIELDS * row + FIELD.end] = this.#get(row, FIELD.start);
  }

  /** Adds rows of the last feed, unless their record has been read anew. */
  carryOver(rows: Iterable<Row>): void {
    const count = this.#count;
    const read = lazy(() => new Set(this.#idsWhere((row) => row < count)));
    for (const row of rows) if (!read().has(idHash(row[1]))) this.add(row);
  }

  /** How many malware records an ecosystem has. */
  recordsOf(ecosystem: Ecosystem): number {
    const wanted = ECOSYSTEMS.indexOf(ecosystem);
    const ids = this.#idsWhere((row) => this.#get(row, FIELD.ecosystem) === wanted).sort();
    return ids.reduce((count, id, at) => (id === ids[at - 1] ? count : count + 1), 0);
  }

  /** Replaces the file at `path` in one step. */
  write(path: string, contents: FeedContents, mode: number): void {
    writeAtomically(path, this.#pieces(contents), mode);
  }

  *#pieces(contents: FeedContents): Generator<Buffer> {
    const buckets = Array.from({ length: Math.ceil((this.#count + 1) / ROWS_IN_A_BUCKET) }, (): number[] => []);
    const index = Buffer.alloc(buckets.length * BUCKET_ENTRY_BYTES + filterBytesFor(this.#count));
    const filter = index.subarray(buckets.length * BUCKET_ENTRY_BYTES);
    let rowBytes = 0;
    for (let row = 0; row < this.#count; row++) {
      const hash = this.#get(row, FIELD.key);
      buckets[hash % buckets.length]?.push(row);
      addToFilter(filter, hash);
      rowBytes += this.#lengthOf(row);
    }
    const header = Buffer.from(
      JSON.stringify({ ...contents, buckets: buckets.length, rowBytes, indexBytes: index.length }),
    );
    yield Buffer.from(`${FEED_MARK} ${FEED_VERSION} ${header.length} ${Bun.hash.crc32(header)}\n${header}`);
    let [end, at] = [0, 0];
    for (const rows of buckets) {
      const bytes = this.#bytesOf(rows);
      end += bytes.length;
      at = index.writeUInt32LE(Bun.hash.crc32(bytes), index.writeUInt32LE(end, at));
      yield bytes;
    }
    yield index;
    yield Buffer.from(checksumOf(index));
  }

  #idsWhere(isWanted: (row: number) => boolean): Float64Array {
    const ids = new Float64Array(this.#count);
    let count = 0;
    for (let row = 0; row < this.#count; row++)
      if (isWanted(row) && this.#lengthOf(row) > 0) ids[count++] = this.#get(row, FIELD.id);
    return ids.subarray(0, count);
  }

  /** The lines of these rows, valid until the next call. */
  #bytesOf(rows: readonly number[]): Buffer {
    const length = rows.reduce((sum, row) => sum + this.#lengthOf(row), 0);
    if (length > this.#scratch.length) this.#scratch = Buffer.allocUnsafe(2 * length);
    let at = 0;
    for (const row of rows) {
      const chunk = this.#chunks[this.#get(row, FIELD.chunk)];
      at += chunk?.copy(this.#scratch, at, this.#get(row, FIELD.start), this.#get(row, FIELD.end)) ?? 0;
    }
    return this.#scratch.subarray(0, length);
  }

  #lengthOf(row: number): number {
    return this.#get(row, FIELD.end) - this.#get(row, FIELD.start);
  }

  #get(row: number, field: number): number {
    return this.#numbers[FIELDS * row + field] ?? NONE;
  }
}

/** A number that stands for an id. It has 53 bits, so two of a million ids share one once in 20,000 feeds. */
export function idHash(id: string): number {
  return Number(Bun.hash(id) >> 11n);
}
