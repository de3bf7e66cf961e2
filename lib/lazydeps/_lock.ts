import { closeSync, openSync } from "node:fs";
import { type Home, lockFolder } from "../config/mod.ts";
import { Failure, withLock } from "../platform/mod.ts";
import type { Venv } from "./venv.ts";

/** Whoever holds the lock may be downloading. */
const PATIENCE_MS = 30 * 60 * 1000;
/** LOCK_EX | LOCK_NB */
const EXCLUSIVE_AT_ONCE = 6;

/**
 * Runs `work` while no other hermes works on the venv. The home's lock works everywhere, but two homes can share a venv,
 * so its folder is locked too where the system can. That leaves no file in it, and a kill releases it.
 */
export function withVenvLock<T>(venv: Venv, home: Home, work: () => Promise<T>): Promise<T> {
  return withLock(venv.root, lockFolder(home), () => withFolderLock(venv.root, work), PATIENCE_MS);
}

async function withFolderLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const tryLock = await loadTryLock();
  if (!tryLock) return work();
  const descriptor = openSync(folder, "r");
  try {
    const deadline = performance.now() + PATIENCE_MS;
    while (!tryLock(descriptor)) {
      if (performance.now() > deadline) throw new Failure(`another install has held ${folder} for too long`);
      await Bun.sleep(25);
    }
    return await work();
  } finally {
    closeSync(descriptor);
  }
}

/** Takes the lock on an open folder, and says false only if another holds it: some file systems have no locks at all. */
type TryLock = (descriptor: number) => boolean;

async function loadTryLock(): Promise<TryLock | undefined> {
  const [library, errnoAt, wouldBlock] =
    process.platform === "darwin" ? ["libSystem.B.dylib", "__error", 35] : ["libc.so.6", "__errno_location", 11];
  const { dlopen, read } = await import("bun:ffi");
  try {
    const { flock } = dlopen(library, { flock: { args: ["i32", "i32"], returns: "i32" } }).symbols;
    const errno = dlopen(library, { [errnoAt]: { args: [], returns: "ptr" } }).symbols[errnoAt]?.();
    if (!errno) return undefined;
    return (descriptor) => flock(descriptor, EXCLUSIVE_AT_ONCE) === 0 || read.i32(errno) !== wouldBlock;
  } catch {
    return undefined;
  }
}
