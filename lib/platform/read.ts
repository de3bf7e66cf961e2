import { closeSync, constants, fstatSync, openSync, readdirSync, readSync } from "node:fs";
import { listed, noteEffort } from "./effort.ts";
import { errorCode, FormatError, isMissing } from "./errors.ts";
import { requireMemory } from "./memory.ts";

export const MIB: number = 1024 * 1024;

/** Reads a regular file as text. A FIFO or a device is refused instead of waited for. */
export function readText(path: string, maxBytes: number): string {
  const bytes = readBytes(path, maxBytes);
  const text = decodeText(bytes);
  // Given back at once, a lockfile's bytes make room for what is parsed from it.
  if (bytes.length > MIB / 8 && bytes.buffer instanceof ArrayBuffer) bytes.buffer.transfer(0);
  return text;
}

/** Like {@link readText}, but undefined if there is no such file. */
export function readTextIfPresent(path: string, maxBytes: number): string | undefined {
  try {
    return readText(path, maxBytes);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The sorted names in a folder; none if there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return listed(readdirSync(folder)).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** What arrives on a descriptor, as soon as it does. Each chunk is valid only until the next is asked for. */
export function* readChunks(fd: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(MIB / 4);
  for (;;) {
    let count: number;
    try {
      count = readSync(fd, buffer, 0, buffer.length, null);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
      continue;
    }
    if (count === 0) return;
    yield buffer.subarray(0, count);
  }
}

/** The lines of a descriptor, in the groups in which they arrive. Undefined stands for one that is too long to hold. */
export function* readLines(fd: number, maxBytes: number): Generator<(string | undefined)[]> {
  let parts: Buffer[] = [];
  let length = 0;
  const take = (): string | undefined => {
    const line = length > maxBytes ? undefined : Buffer.concat(parts).toString("utf8");
    [parts, length] = [[], 0];
    return line;
  };
  for (const chunk of readChunks(fd)) {
    const lines: (string | undefined)[] = [];
    for (let start = 0; start < chunk.length; ) {
      const found = chunk.indexOf(10, start);
      const end = found < 0 ? chunk.length : found;
      length += end - start;
      // The chunk's memory is reused, so the start of an unfinished line is copied.
      if (length <= maxBytes) parts.push(found < 0 ? Buffer.from(chunk.subarray(start)) : chunk.subarray(start, end));
      if (found >= 0) lines.push(take());
      start = end + 1;
    }
    if (lines.length > 0) yield lines;
  }
  if (length > 0) yield [take()];
}

export function readBytes(path: string, maxBytes: number): Buffer {
  return readFrom(path, (size) => {
    if (size > maxBytes) throw new FormatError(`larger than the limit of ${maxBytes / MIB} MiB`);
    return 0;
  });
}

/** The whole lines in the last `maxBytes` of a UTF-8 file, and whether those are all of it. */
export function readTail(path: string, maxBytes: number): { text: string; isWhole: boolean } {
  const bytes = readFrom(path, (size) => Math.max(0, size - maxBytes - 1));
  const isWhole = bytes.length <= maxBytes;
  return { text: bytes.toString("utf8", isWhole ? 0 : bytes.indexOf(10) + 1), isWhole };
}

/** Reads a regular file to its end, from the offset that `startOf` picks for its size. */
function readFrom(path: string, startOf: (size: number) => number): Buffer {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new FormatError("not a regular file");
    const start = startOf(stats.size);
    noteEffort(stats.size - start);
    requireMemory(stats.size - start);
    const bytes = Buffer.allocUnsafe(stats.size - start);
    let filled = 0;
    while (filled < bytes.length) {
      const count = readSync(fd, bytes, filled, bytes.length - filled, start + filled);
      if (count === 0) break;
      filled += count;
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(fd);
  }
}

/** Turns bytes into text, without a byte-order mark. What cannot be decoded becomes U+FFFD. */
export function textFrom(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/^\uFEFF+/, "");
}

/** Like {@link textFrom}, but throws a FormatError for binary data and for UTF-16 that is cut short. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes.length % 2 !== 0 && encodingOf(bytes) !== "utf-8")
    throw new FormatError("UTF-16 text that is cut short or mixed with another encoding");
  const text = textFrom(bytes);
  if (text.includes("\0")) throw new FormatError("not UTF-8 or UTF-16 text");
  return text;
}

/** Names the encoding for TextDecoder. UTF-16, as PowerShell writes it, shows by its mark or by a zero byte. */
function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? "utf-16be" : "utf-8";
}
