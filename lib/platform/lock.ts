import type { Database } from "bun:sqlite";
import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { openDatabase } from "./database.ts";
import { causeOf, errorCode, Failure, failingAs, quietly } from "./errors.ts";
import { loadFlock } from "./flock.ts";
import { landingPath, upwards } from "./paths.ts";

const MAX_WAIT_MS = 30_000;

/**
 * Runs `work` while no other hermes process holds the lock for `path`.
 * The lock is an exclusive transaction on an empty SQLite file in `lockFolder`. That is an operating-system lock on
 * every platform, so the kernel releases it when its holder is killed and no lock is ever stale.
 */
export async function withLock<T>(
  path: string,
  lockFolder: string,
  work: () => T | Promise<T>,
  patienceMs: number = MAX_WAIT_MS,
): Promise<T> {
  const lock = await acquire(path, lockFolder, patienceMs).catch((error: unknown): never => {
    throw new Failure(`could not lock ${path}: ${causeOf(error)}`);
  });
  try {
    return await work();
  } finally {
    lock.close();
  }
}

/**
 * {@link withLock} for a short edit of a file that other homes may edit too, as one in a checkout. Its folder is locked
 * as well, which leaves nothing there. `work` must take no second lock of this kind.
 */
export function withFileLock<T>(path: string, lockFolder: string, work: () => T | Promise<T>): Promise<T> {
  const folder = dirname(failingAs(Failure, `could not lock ${path}`, () => landingPath(path)));
  return withFolderLock(folder, (isLocked) =>
    // An account that cannot write to its home may still edit a project.
    isLocked && !isWritable(lockFolder) ? work() : withLock(path, lockFolder, work),
  );
}

/** Runs `work` under flock(2) on a folder; without it if there is no such folder, or its file system has no such locks. */
export async function withFolderLock<T>(
  folder: string,
  work: (isLocked: boolean) => T | Promise<T>,
  patienceMs: number = MAX_WAIT_MS,
): Promise<T> {
  const tryLock = await loadFlock();
  const descriptor = tryLock && quietly(() => openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY));
  if (!tryLock || descriptor === undefined) return work(false);
  try {
    const deadline = performance.now() + patienceMs;
    for (;;) {
      const outcome = tryLock(descriptor, "exclusive");
      if (outcome !== "busy") return await work(outcome === "taken");
      if (performance.now() > deadline) throw new Failure(`another process has held ${folder} for too long`);
      await Bun.sleep(2 + Math.random() * 20);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Whether a folder can be written to, or made. */
function isWritable(folder: string): boolean {
  try {
    accessSync(upwards(folder).find((each) => existsSync(each)) ?? folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Whether some process holds the lock for `path` now. It neither waits nor writes. */
export function isLockHeld(path: string, lockFolder: string): boolean {
  try {
    using lock = openDatabase(lockFile(path, lockFolder), "read");
    lock.run("PRAGMA schema_version");
    return false;
  } catch (error) {
    return errorCode(error) === "SQLITE_BUSY";
  }
}

/** The file that stands for the lock of `path`. */
export function lockFile(path: string, lockFolder: string): string {
  return join(lockFolder, `${Bun.SHA256.hash(landingPath(path), "hex").slice(0, 16)}.lock`);
}

async function acquire(path: string, lockFolder: string, patienceMs: number): Promise<Database> {
  mkdirSync(lockFolder, { recursive: true, mode: 0o700 });
  const lock = openDatabase(lockFile(path, lockFolder), "write");
  const deadline = performance.now() + patienceMs;
  for (;;) {
    try {
      lock.run("PRAGMA journal_mode = MEMORY");
      lock.run("BEGIN EXCLUSIVE");
      return lock;
    } catch (error) {
      if (errorCode(error) !== "SQLITE_BUSY" || performance.now() > deadline) {
        lock.close();
        throw error;
      }
      await Bun.sleep(2 + Math.random() * 20);
    }
  }
}
