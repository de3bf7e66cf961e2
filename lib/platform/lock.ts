import type { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { openDatabase } from "./database.ts";
import { causeOf, errorCode, Failure } from "./errors.ts";
import { landingPath } from "./paths.ts";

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
