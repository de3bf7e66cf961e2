import { closeSync, constants, openSync } from "node:fs";
import { Failure, FormatError, failingAs } from "../../platform/errors.ts";
import { byteSize, counted } from "../../platform/prose.ts";
import { decodeText, readText } from "../../platform/read.ts";
import { openZip } from "../../platform/zip.ts";
import type { Draft } from "./_draft.ts";
import { filesUnder, MAX_RECORD_BYTES } from "./_files.ts";

/** Takes a function, so that a status which is not shown costs nothing. */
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
