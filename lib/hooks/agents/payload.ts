// Reads a payload from stdin without ever blocking, so that the watchdog can start while stdin stays open.

import { closeSync, constants, openSync, readSync } from "node:fs";
import { parseJson } from "../../platform/data.ts";
import { noteEffort } from "../../platform/effort.ts";
import { causeOf, errorCode, FormatError, quietly } from "../../platform/errors.ts";
import { decodeText, MIB } from "../../platform/read.ts";

/** The size limit, which is high because a payload may carry a whole file. */
const MAX_BYTES = 64 * MIB;

/** Reads and parses the payload. Throws a FormatError if stdin does not hold one JSON value. */
export async function readPayload(): Promise<unknown> {
  // Linux can reopen a pipe or a file, though no socket. That saves the thread that Bun's reader would start.
  const fd = quietly(() => openSync("/proc/self/fd/0", constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY));
  const bytes = fd === undefined ? Buffer.from(await Bun.stdin.slice(0, MAX_BYTES + 1).arrayBuffer()) : await drain(fd);
  noteEffort(bytes.length);
  try {
    if (bytes.length === 0) throw new FormatError("empty");
    if (bytes.length > MAX_BYTES) throw new FormatError(`larger than ${MAX_BYTES / MIB} MiB`);
    return parseJson(decodeText(bytes));
  } catch (error) {
    throw new FormatError(`the payload on stdin is ${causeOf(error)}`);
  }
}

/** Reads a descriptor to its end, or to just past the limit. */
async function drain(fd: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(MIB / 16);
  const chunks: Buffer[] = [];
  for (let length = 0, count = -1; count !== 0 && length <= MAX_BYTES; ) {
    try {
      count = readSync(fd, buffer);
      length += count;
      chunks.push(Buffer.from(buffer.subarray(0, count)));
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw new FormatError(`stdin cannot be read: ${causeOf(error)}`);
      await Bun.sleep(1);
    }
  }
  closeSync(fd);
  return Buffer.concat(chunks);
}
