import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode, Failure, failingAs, quietly } from "./errors.ts";
import { lazy } from "./lazy.ts";
import { landingPath, pathsIn, statOf } from "./paths.ts";
import { DAY_MS } from "./time.ts";
import { readProc } from "./tty.ts";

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
  failingAs(Failure, `could not write ${path}`, () => replaceFile(landingPath(path), content, mode, owner));
}

/** {@link writeAtomically} for a path whose links are resolved. It throws the system's own errors. */
export function replaceFile(target: string, content: Content, mode: number, owner?: Owner): void {
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  removeAbandonedDrafts(dirname(target));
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

/** A draft is named for its writer, so that those of a killed one can be told. */
const DRAFT = /^\..*\.hermes-(?<realm>[\da-f]{8})-(?<pid>\d+)-[\da-f]{8}\.tmp$/s;
/** How long a draft must have lain untouched if its writer cannot be looked for. */
const ABANDONED_AFTER_MS = DAY_MS;

/** Stands for all the processes whose ids this one can see: a folder may be shared with other machines and containers. */
const realm: () => string = lazy(() => {
  const hostname = (): string => (require("node:os") as typeof import("node:os")).hostname();
  const machine = readProc("sys/kernel/random/boot_id") ?? hostname();
  return Bun.SHA256.hash(`${machine} ${quietly(() => readlinkSync("/proc/self/ns/pid"))}`, "hex").slice(0, 8);
});

/** An unused name beside `target`: on the same file system, so that a rename over it is atomic. */
export function draftPath(target: string): string {
  const writer = `hermes-${realm()}-${process.pid}-${crypto.randomUUID().slice(0, 8)}`;
  return join(dirname(target), `.${basename(target).slice(0, 48)}.${writer}.tmp`);
}

/** Removes the drafts in a folder whose writers were killed. */
export function removeAbandonedDrafts(folder: string): void {
  for (const path of pathsIn(folder)) {
    const writer = DRAFT.exec(basename(path))?.groups;
    if (!writer) continue;
    const isAbandoned =
      writer.realm === realm()
        ? hasEnded(Number(writer.pid))
        : Date.now() - (statOf(path)?.mtimeMs ?? Infinity) > ABANDONED_AFTER_MS;
    if (isAbandoned) quietly(() => rmSync(path));
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}
