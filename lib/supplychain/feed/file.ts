// Reads a feed, from a file or from the executable.
import { closeSync, constants, existsSync, fstatSync, lstatSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import * as v from "valibot";
import { hashOf, mayBeIn } from "../../platform/bloom.ts";
import { check, parseJson } from "../../platform/data.ts";
import { FormatError, quietly } from "../../platform/errors.ts";
import { lazy } from "../../platform/lazy.ts";
import { BUCKET_ENTRY_BYTES, CHECKSUM_BYTES, FEED_MARK, FEED_VERSION } from "./_layout.ts";
import { openVersion1 } from "./_version-1.ts";
import {
  BUILT_IN_FEED,
  BUILT_IN_SIGNPOST,
  DamagedFeedError,
  type Feed,
  type FeedContents,
  NewerFeedError,
  PartSchema,
  partsOf,
  ReceiptSchema,
} from "./feed.ts";
import { type Row, RowSchema } from "./rows.ts";

const SMALL_PIECE_BYTES = 32_768;
/** Reading a feed whole would otherwise leave as much garbage as the file is long. */
const BUCKETS_BETWEEN_COLLECTIONS = 1024;

/** Bytes that can be read in pieces. A piece past the end comes back short, and a small one is valid until the next. */
interface Store {
  readonly size: number;
  readonly read: (start: number, length: number) => Buffer;
  readonly close: () => void;
}

const HeaderSchema = v.object({
  parts: partsOf(PartSchema),
  receipts: v.array(ReceiptSchema),
  buckets: v.number(),
  indexBytes: v.number(),
  rowBytes: v.number(),
});

/** Opens the feed at `path`; undefined if there is none. Throws if it cannot be read. */
export function openFeed(path: string): Feed | undefined {
  if (!existsSync(path)) {
    const isLink = (each: string): boolean => lstatSync(each, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
    if (isLink(existsSync(dirname(path)) ? path : dirname(path))) throw new FormatError("a link to it leads nowhere");
    return undefined;
  }
  const store = storeAt(path);
  try {
    if (store.read(0, 15).toString("latin1") !== "SQLite format 3") return feedIn(store);
  } catch (error) {
    store.close();
    throw error;
  }
  store.close();
  return openVersion1(path);
}

/** The feed that a release holds; undefined in any other build. */
export function openBuiltInFeed(): Feed | undefined {
  const store = quietly(signpostedStore) ?? embeddedStore();
  return store && feedIn(store);
}

/** Reads the feed from the executable's file. Bun counts an embedded file as heap, and a collection would slow a scan by a tenth. */
function signpostedStore(): Store | undefined {
  const { size, read, close } = storeAt(process.execPath);
  const [word, start, length] =
    read(size - 64, 64)
      .toString("latin1")
      .split("\n")
      .at(-1)
      ?.split(" ") ?? [];
  if (word === BUILT_IN_SIGNPOST)
    return { size: Number(length), read: (at, count) => read(Number(start) + at, count), close };
  close();
  return undefined;
}

function embeddedStore(): Store | undefined {
  const blob = Bun.embeddedFiles.find((each) => "name" in each && each.name === BUILT_IN_FEED);
  if (!blob) return undefined;
  const read = (start: number, length: number): Buffer => {
    // The bytes are in memory, so the promise has settled. node:fs could only copy the file whole.
    const bytes = Bun.peek(blob.slice(start, start + length).arrayBuffer());
    if (bytes instanceof Promise) throw new Error("an embedded file was not read at once");
    return Buffer.from(bytes);
  };
  return { size: blob.size, read, close: () => {} };
}

function storeAt(path: string): Store {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const stats = fstatSync(fd);
  if (!stats.isFile()) {
    closeSync(fd);
    throw new FormatError("not a regular file");
  }
  const reused = Buffer.allocUnsafe(SMALL_PIECE_BYTES);
  const read = (start: number, length: number): Buffer => {
    const bytes =
      length > reused.length ? Buffer.allocUnsafe(Math.min(length, stats.size)) : reused.subarray(0, length);
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start));
  };
  return { size: stats.size, read, close: () => closeSync(fd) };
}

function feedIn(store: Store): Feed {
  let contents: FeedContents | undefined;
  const checked = (start: number, length: number, crc: number): Buffer => {
    const bytes = store.read(start, length);
    if (bytes.length !== length || Bun.hash.crc32(bytes) !== crc)
      throw new DamagedFeedError(`a wrong checksum at byte ${start}`, contents);
    return bytes;
  };

  const [line, mark, version, length, crc] = /^(\S+) (\d+) (\d+) (\d+)\n/.exec(store.read(0, 64).toString()) ?? [""];
  if (mark === FEED_MARK && Number(version) > FEED_VERSION) throw new NewerFeedError("feed");
  if (mark !== FEED_MARK) throw new DamagedFeedError("it does not begin as a feed does");
  const header = check(HeaderSchema, parseJson(checked(line.length, Number(length), Number(crc)).toString()));
  contents = { parts: header.parts, receipts: header.receipts };
  const rowStart = line.length + Number(length);
  const indexStart = rowStart + header.rowBytes;
  const indexEnd = indexStart + header.indexBytes;
  if (store.size !== indexEnd + CHECKSUM_BYTES) throw new DamagedFeedError("cut short, or added to", contents);

  const index = lazy(() => {
    const bytes = checked(indexStart, header.indexBytes, Number(store.read(indexEnd, CHECKSUM_BYTES).toString()));
    return bytes.length > SMALL_PIECE_BYTES ? bytes : Buffer.from(bytes);
  });
  const bytesIn = (bucket: number): Buffer => {
    const at = bucket * BUCKET_ENTRY_BYTES;
    const start = bucket === 0 ? 0 : index().readUInt32LE(at - BUCKET_ENTRY_BYTES);
    return checked(rowStart + start, index().readUInt32LE(at) - start, index().readUInt32LE(at + 4));
  };
  const rowOf = (text: string): Row => check(RowSchema, parseJson(text));
  /** The rows of the whole feed whose lines begin like the pattern. */
  function* rowsLike(pattern: string): Generator<Row> {
    const lines = new RegExp(`\\n${pattern}[^\\n]+`, "gi");
    for (let bucket = 0; bucket < header.buckets; bucket++) {
      if ((bucket + 1) % BUCKETS_BETWEEN_COLLECTIONS === 0) Bun.gc(true);
      yield* (bytesIn(bucket).toString().match(lines) ?? []).map(rowOf);
    }
  }

  return {
    ...contents,
    rowsFor(keys) {
      const filter = index().subarray(header.buckets * BUCKET_ENTRY_BYTES);
      const likely = new Set<string>();
      for (const key of keys) if (mayBeIn(filter, hashOf(key))) likely.add(key);
      return [...likely].flatMap((key) =>
        linesStarting(`\n[${JSON.stringify(key)},`, bytesIn(hashOf(key) % header.buckets)).map(rowOf),
      );
    },
    rowsMentioning: (id) => rowsLike(`[^\\n]*?"${RegExp.escape(id)}"`),
    rowsOutside: (ecosystems) => rowsLike(ecosystems.map((each) => `(?!\\["${RegExp.escape(each)} )`).join("")),
    verify() {
      for (let bucket = 0; bucket < header.buckets; bucket++) bytesIn(bucket);
    },
    close: store.close,
  };
}

/** The lines of a bucket that begin with `start`, which includes their line break. The rest is never decoded. */
function linesStarting(start: string, bytes: Buffer): string[] {
  const lines: string[] = [];
  for (let at = bytes.indexOf(start); at >= 0; at = bytes.indexOf(start, at + 1)) {
    const end = bytes.indexOf("\n", at + 1);
    lines.push(bytes.toString("utf8", at, end < 0 ? bytes.length : end));
  }
  return lines;
}
