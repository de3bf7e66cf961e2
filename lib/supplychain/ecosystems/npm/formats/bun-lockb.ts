// bun.lockb, which Bun wrote before 1.2: a header, the packages column by column, and then six arrays.

import { FormatError } from "../../../../platform/errors.ts";
import type { Entry, Listing } from "../../../inventory/types.ts";
import { lockedPackages } from "../locked.ts";

const MAGIC = "#!/usr/bin/env bun\nbun-lockfile-format-v0\n";
/** Where the header holds the format's version, the number of packages, and the start and end of their columns. */
const HEADER = { version: 42, count: 86, start: 110, end: 118 } as const;
/** By the format's version: the bytes of a resolution and of one number in it, and where its pre-release tag lies. */
const LAYOUTS: Readonly<Record<number, { size: number; numberSize: number; tagAt: number }>> = {
  2: { size: 64, numberSize: 4, tagAt: 32 },
  3: { size: 72, numberSize: 8, tagAt: 40 },
};
const [KIND_ROOT, KIND_REGISTRY, KIND_TARBALL_URL] = [1, 2, 80];
const ARRAYS_BEFORE_STRINGS = 5;
const MAX_STRING_BYTES = 4096;

/** Reads the packages of a bun.lockb that come from a registry or a URL. Throws a FormatError if it is not laid out as known. */
export function readBunLockb(bytes: Buffer): Listing {
  try {
    return { entries: entriesIn(bytes), lines: () => new Map() };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new FormatError(
      "a binary lockfile that is damaged or of an unknown version; convert it with: bun install --save-text-lockfile --lockfile-only",
    );
  }
}

function entriesIn(bytes: Buffer): Entry[] {
  const long = (at: number): number => Number(bytes.readBigUInt64LE(at));
  const layout = LAYOUTS[bytes.readUInt32LE(HEADER.version)];
  if (!layout || bytes.toString("latin1", 0, MAGIC.length) !== MAGIC) throw new RangeError();
  const [count, names, end] = [long(HEADER.count), long(HEADER.start), long(HEADER.end)];
  // The names and their hashes come first, at eight bytes each.
  const resolutions = names + 16 * count;
  if (resolutions + count * layout.size > end) throw new RangeError();
  if (count > 0 && bytes.readUInt8(resolutions) !== KIND_ROOT) throw new RangeError();

  // Each array is led by its own start and end.
  let array = end;
  for (let skipped = 0; skipped < ARRAYS_BEFORE_STRINGS; skipped++) array = long(array + 8);
  const strings = slice(bytes, long(array), long(array + 8));

  const entries: Entry[] = [];
  for (let index = 0; index < count; index++) {
    const at = resolutions + index * layout.size;
    const kind = bytes.readUInt8(at);
    if (kind !== KIND_REGISTRY && kind !== KIND_TARBALL_URL) continue;
    const text = (offset: number): string => textOf(slice(bytes, offset, offset + 8), strings);
    const versionAt = (start: number): string => {
      const numbers = [0, 1, 2].map((place) => start + 16 + place * layout.numberSize);
      const release = numbers
        .map((each) => (layout.numberSize === 8 ? long(each) : bytes.readUInt32LE(each)))
        .join(".");
      return [release, text(start + layout.tagAt)].filter(Boolean).join("-");
    };
    const [name, address] = [text(names + 8 * index), text(at + 8)];
    const packages =
      kind === KIND_REGISTRY
        ? lockedPackages(name, versionAt(at), address, () => "registry")
        : lockedPackages(name, null, address);
    entries.push(...packages.map((each) => ({ ...each, key: String(index) })));
  }
  return entries;
}

/** A string's eight bytes are the text itself or, with the top bit set, its offset and length among `strings`. */
function textOf(field: Buffer, strings: Buffer): string {
  if (field.readUInt8(7) < 0x80) return field.toString().replace(/\0.*/s, "");
  const [offset, length] = [field.readUInt32LE(0), field.readUInt32LE(4) & 0x7fffffff];
  if (length > MAX_STRING_BYTES) throw new RangeError();
  return slice(strings, offset, offset + length).toString();
}

function slice(bytes: Buffer, start: number, end: number): Buffer {
  if (start > end || end > bytes.length) throw new RangeError();
  return bytes.subarray(start, end);
}
