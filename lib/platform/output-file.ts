// Writes to a path that a person has named, which may be anything that a shell could redirect to.

import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { replaceFile } from "./atomic.ts";
import { errorCode } from "./errors.ts";
import { landingPath, linkTarget } from "./paths.ts";

/** How a rename fails for a file that can still be written: its folder is closed, or it is mounted by itself. */
const NOT_REPLACEABLE = /^(?:EACCES|EPERM|EROFS|EBUSY)$/;

/** Saves `bytes` at `path`. If the disk is full, a file that was there stays as it was. */
export function saveOutput(path: string, bytes: Uint8Array, modeIfNew: number = 0o666 & ~process.umask()): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && (!old.isFile() || leadsToDescriptor(path))) {
    writeFileSync(path, bytes);
    return;
  }
  if (old) accessSync(path, constants.W_OK);
  else mkdirSync(dirname(path), { recursive: true });
  try {
    if (old && isShared(old)) overwrite(path, bytes);
    else replaceFile(landingPath(path), bytes, old ? old.mode & 0o777 : modeIfNew);
  } catch (error) {
    if (!old || !NOT_REPLACEABLE.test(errorCode(error) ?? "")) throw error;
    overwrite(path, bytes);
  }
}

/** Whether a path is, or links to, an open descriptor such as /dev/fd/3. Its holder would not see a new file. */
function leadsToDescriptor(path: string): boolean {
  let found = false;
  landingPath(path, (step) => {
    found ||= /^\/(?:dev|proc\/\d+)\/fd\//.test(step);
    return linkTarget(step);
  });
  return found;
}

/** Whether a new file in its place would lose something: another name, its owner or its group. */
function isShared({ nlink, uid, gid }: Stats): boolean {
  const user = process.getuid?.();
  return nlink > 1 || (!!user && (uid !== user || gid !== process.getgid?.()));
}

/** Writes in place, the end first: only that needs new room, and it can be taken back. */
function overwrite(path: string, bytes: Uint8Array): void {
  const fd = openSync(path, constants.O_WRONLY);
  const write = (from: number, to: number): void => {
    for (let at = from; at < to; ) at += writeSync(fd, bytes, at, to - at, at);
  };
  let { size } = fstatSync(fd);
  try {
    write(size, bytes.length);
    write(0, Math.min(size, bytes.length));
    size = bytes.length;
  } finally {
    ftruncateSync(fd, size);
    closeSync(fd);
  }
}
