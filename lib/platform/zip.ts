// Bun.Archive holds a whole archive in memory, 1 GB for OSV's. Streaming readers skip the central directory and the
// checksums, so they cannot tell that an archive was cut short or damaged. This one reads an entry at a time.

import { fstatSync, readSync } from "node:fs";
import { FormatError, quietly } from "./errors.ts";
import { MIB } from "./read.ts";

interface ZipEntry {
  readonly name: string;
  /** The size that it claims to unpack to; `read` holds it to that. */
  readonly size: number;
  /** Whether it is a plain file, and not by its Unix mode a link, a folder or a device. */
  readonly isRegular: boolean;
  readonly read: () => Buffer;
}

const SIGNATURE = { entry: 0x04034b50, listing: 0x02014b50, end: 0x06054b50, end64: 0x06064b50, locator: 0x07064b50 };
const [STORED, DEFLATED] = [0, 8];
/** What a 32-bit field holds when its real value is in the ZIP64 extra field. */
const TOO_LARGE = 0xffffffff;
const MAX_DIRECTORY_BYTES = 256 * MIB;

/** The entries of a ZIP or ZIP64 archive, in memory or open as a descriptor. Throws a FormatError if it is damaged. */
export function openZip(source: Buffer | number): { count: number; entries: Iterable<ZipEntry> } {
  const length = typeof source === "number" ? fstatSync(source).size : source.length;
  const bytesAt = (offset: number, size: number): Buffer => {
    if (offset + size > length) throw damaged("it is cut short");
    if (typeof source !== "number") return source.subarray(offset, offset + size);
    const bytes = Buffer.allocUnsafe(size);
    if (readSync(source, bytes, 0, size, offset) < size) throw damaged("it is cut short");
    return bytes;
  };
  const { count, offset, size } = findDirectory(bytesAt, length);
  if (size > MAX_DIRECTORY_BYTES) throw new FormatError("a ZIP archive with too many entries");
  return { count, entries: entriesOf(bytesAt(offset, size), count, bytesAt) };
}

type Reader = (offset: number, size: number) => Buffer;

function damaged(why: string): FormatError {
  return new FormatError(`a damaged ZIP archive: ${why}`);
}

function findDirectory(bytesAt: Reader, length: number): { count: number; offset: number; size: number } {
  const tailSize = Math.min(length, 20 + 22 + 0xffff);
  const tail = bytesAt(length - tailSize, tailSize);
  let end = tail.length - 22;
  const isEnd = (): boolean =>
    tail.readUInt32LE(end) === SIGNATURE.end && end + 22 + tail.readUInt16LE(end + 20) === tail.length;
  while (end >= 0 && !isEnd()) end--;
  if (end < 0) throw new FormatError("not a ZIP archive, or one that is cut short");
  if (end < 20 || tail.readUInt32LE(end - 20) !== SIGNATURE.locator) {
    const [count, size, offset] = [
      tail.readUInt16LE(end + 10),
      tail.readUInt32LE(end + 12),
      tail.readUInt32LE(end + 16),
    ];
    // Zeros in this record would otherwise read as a sound archive with nothing in it.
    if (count === 0 && length - tailSize + end > 0) throw damaged("its directory lists none of its content");
    return { count, size, offset };
  }
  const end64 = bytesAt(wide(tail, end - 12), 56);
  if (end64.readUInt32LE(0) !== SIGNATURE.end64) throw damaged("its ZIP64 record is missing");
  return { count: wide(end64, 32), size: wide(end64, 40), offset: wide(end64, 48) };
}

function wide(bytes: Buffer, at: number): number {
  if (at + 8 > bytes.length) throw damaged("a ZIP64 field is missing");
  return Number(bytes.readBigUInt64LE(at));
}

function* entriesOf(directory: Buffer, count: number, bytesAt: Reader): Generator<ZipEntry> {
  let at = 0;
  for (let index = 0; index < count; index++) {
    const head = directory.subarray(at, at + 46);
    if (head.length < 46 || head.readUInt32LE(0) !== SIGNATURE.listing) throw damaged("its directory is unreadable");
    const extraAt = at + 46 + head.readUInt16LE(28);
    const commentAt = extraAt + head.readUInt16LE(30);
    yield entryOf(directory.toString("utf8", at + 46, extraAt), head, directory.subarray(extraAt, commentAt), bytesAt);
    at = commentAt + head.readUInt16LE(32);
  }
  if (at !== directory.length) throw damaged("its directory has more entries than it counts");
}

function entryOf(name: string, head: Buffer, extra: Buffer, bytesAt: Reader): ZipEntry {
  let at = 0;
  while (at + 4 <= extra.length && extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let widened = 0;
  const [size = 0, packedSize = 0, offset = 0] = [24, 20, 42]
    .map((field) => head.readUInt32LE(field))
    .map((value) => (value === TOO_LARGE ? wide(extra, at + 4 + 8 * widened++) : value));
  const read = (): Buffer => {
    const method = head.readUInt16LE(10);
    if (head.readUInt16LE(8) & 1 || (method !== STORED && method !== DEFLATED))
      throw new FormatError(`${name} is encrypted, or compressed with something other than deflate`);
    const local = bytesAt(offset, 30);
    if (local.readUInt32LE(0) !== SIGNATURE.entry || packedSize > 2 * size + 1024)
      throw damaged(`${name} is not as it is listed`);
    const packed = bytesAt(offset + 30 + local.readUInt16LE(26) + local.readUInt16LE(28), packedSize);
    const bytes = method === STORED ? packed : inflated(packed, size);
    if (bytes?.length !== size || Bun.hash.crc32(bytes) !== head.readUInt32LE(16))
      throw damaged(`${name} fails its checksum`);
    return bytes;
  };
  return { name, size, read, isRegular: [0, 0o10].includes(head.readUInt32LE(38) >>> 28) };
}

function inflated(packed: Buffer, size: number): Buffer | undefined {
  const { inflateRawSync }: typeof import("node:zlib") = require("node:zlib");
  return quietly(() => inflateRawSync(packed, { maxOutputLength: size + 1, chunkSize: size + 64 }));
}
