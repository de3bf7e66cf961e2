import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure, failingAs } from "./errors.ts";
import { landingPath } from "./paths.ts";

/** What a file holds: at once, or in pieces. */
type Content = string | Uint8Array | Generator<Uint8Array>;

export interface Owner {
  readonly uid: number;
  readonly gid: number;
}

/**
 * Replaces a file in one step: a reader, a crash or a full disk sees the old content or the new, never a part.
 * A symbolic link is followed and stays a link. Under root, the file goes to `owner`, or else keeps the one it had.
 */
export function writeAtomically(path: string, content: Content, mode: number, owner?: Owner): void {
  failingAs(Failure, `could not write ${path}`, () => replace(landingPath(path), content, mode, owner));
}

function replace(target: string, content: Content, mode: number, owner?: Owner): void {
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  const draft = draftPath(target);
  const fd = openSync(draft, "wx", mode);
  try {
    const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
    for (const piece of pieces) writeFileSync(fd, piece);
    fchmodSync(fd, mode);
    // Under sudo, the file must stay readable by the person who owns it.
    const previous = owner ?? statSync(target, { throwIfNoEntry: false });
    if (previous && process.getuid?.() === 0) fchownSync(fd, previous.uid, previous.gid);
    fsyncSync(fd);
    renameSync(draft, target);
  } finally {
    closeSync(fd);
    rmSync(draft, { force: true });
  }
}

/** An unused name beside `target`: on the same file system, so that a rename over it is atomic. */
export function draftPath(target: string): string {
  return join(dirname(target), `.${basename(target).slice(0, 48)}.${crypto.randomUUID().slice(0, 8)}.tmp`);
}
