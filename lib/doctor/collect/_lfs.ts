// Files that git holds only as a Git LFS pointer. git-lfs is not run: its settings can name programs and servers.
import { join, resolve } from "node:path";
import { FormatError, quietly } from "../../platform/errors.ts";
import type { Git } from "../../platform/git.ts";
import { decodeText, MIB, readBytes } from "../../platform/read.ts";

const POINTER =
  /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n((?:ext-\d-\w+ sha256:[0-9a-f]{64}\r?\n)*)oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*$/;

/** The folder in which Git LFS keeps content, for a git that runs in `cwd`. */
export function lfsStore(git: Git, cwd: string): string {
  const storage = git.lineIfAny("config", "lfs.storage") || "lfs";
  return resolve(cwd, git.line("rev-parse", "--git-common-dir"), storage, "objects");
}

/**
 * The content that `text` points at, or `text` itself if it is no pointer. That is the stored object or the file at `path`,
 * whichever has the pointer's hash. Throws a FormatError if neither has.
 */
export function behindPointer(text: string, path: string, store: () => string, maxBytes: number): string {
  const [, extensions = "", stored, size] = POINTER.exec(text) ?? [];
  if (stored === undefined) return text;
  if (Number(size) > maxBytes) throw new FormatError(`larger than the limit of ${maxBytes / MIB} MiB`);
  // An extension stores something else, such as the content encrypted. The first one names the hash of what it was given.
  const id = /(?<=sha256:)\w+/.exec(extensions)?.[0] ?? stored;
  for (const place of [join(store(), id.slice(0, 2), id.slice(2, 4), id), path]) {
    const bytes = quietly(() => readBytes(place, maxBytes));
    if (bytes && Bun.SHA256.hash(bytes, "hex") === id) return decodeText(bytes);
  }
  throw new FormatError("it is in Git LFS, and its content is not on this machine; git lfs pull fetches it");
}
