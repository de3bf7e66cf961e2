import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Home, lockFolder } from "../config/home.ts";
import { quietly } from "../platform/errors.ts";
import { withCleanUp } from "../platform/interrupts.ts";
import { withFolderLock, withLock } from "../platform/lock.ts";
import type { Venv } from "./venv.ts";

/** How long to wait for the lock, whose holder may be downloading. */
const MAX_WAIT_MS = 30 * 60 * 1000;

/**
 * Runs `work` while no other hermes works on the venv. The home's lock works everywhere, but two homes can share a venv,
 * so its folder is locked too where the system can. That leaves no file in it, and a kill releases it.
 */
export function withVenvLock<T>(venv: Venv, home: Home, work: () => Promise<T>): Promise<T> {
  return withLock(venv.root, lockFolder(home), () => withFolderLock(venv.root, work, MAX_WAIT_MS), MAX_WAIT_MS);
}

/**
 * Lends a private folder, and removes it even if the process is interrupted. The caller holds the venv's lock.
 * Since signals are handled, and moving files in never yields, an interrupt cannot land in the middle of the move.
 */
export async function withScratch<T>(home: Home, venv: Venv, use: (scratch: string) => Promise<T>): Promise<T> {
  const area = join(home.root, "cache", "deps", Bun.SHA256.hash(venv.root, "hex").slice(0, 16));
  // An installer that is being killed may still be writing. The next run sweeps up.
  const empty = (): void => quietly(() => rmSync(area, { recursive: true, force: true, maxRetries: 3 }));
  empty();
  mkdirSync(area, { recursive: true, mode: 0o700 });
  return withCleanUp(empty, () => use(mkdtempSync(join(area, "run-"))));
}
