import { closeSync, constants, fchmodSync, fstatSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import type * as v from "valibot";
import { jsonAs } from "./data.ts";
import { Failure, isMissing } from "./errors.ts";
import { MIB, readTextIfPresent } from "./read.ts";

const PRIVATE = 0o600;

/**
 * Adds a line of JSON to a private file, and returns the file's size. The line goes out in one appending write, so
 * parallel writers need no lock. Every record starts with `v`, the version of its format.
 */
export function appendRecord(path: string, record: { readonly v: number } & Readonly<Record<string, unknown>>): number {
  const fd = openForAppending(path);
  try {
    const line = Buffer.from(`${JSON.stringify(record)}\n`);
    if (writeSync(fd, line) < line.length) throw new Failure("no space left on device");
    const stats = fstatSync(fd);
    if (stats.isFile() && (stats.mode & 0o777) !== PRIVATE) fchmodSync(fd, PRIVATE);
    return stats.size;
  } finally {
    closeSync(fd);
  }
}

function openForAppending(path: string): number {
  // Without O_NONBLOCK, a FIFO in its place would be waited for.
  const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;
  try {
    return openSync(path, flags, PRIVATE);
  } catch (error) {
    if (!isMissing(error)) throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return openSync(path, flags, PRIVATE);
  }
}

/** Reads a file that {@link appendRecord} wrote: its records, and the numbers of the lines that are not valid. */
export function readRecords<S extends v.GenericSchema>(
  path: string,
  schema: S,
): { records: v.InferOutput<S>[]; badLines: number[] } {
  const records: v.InferOutput<S>[] = [];
  const badLines: number[] = [];
  for (const [index, line] of (readTextIfPresent(path, 64 * MIB) ?? "").split("\n").entries()) {
    // A write that a full disk cut short has the next record right behind it.
    for (const piece of line.trim() === "" ? [] : line.split(/(?=\{"v":)/)) {
      const record = jsonAs(schema, piece);
      if (record !== undefined) records.push(record);
      else badLines.push(index + 1);
    }
  }
  return { records, badLines };
}
