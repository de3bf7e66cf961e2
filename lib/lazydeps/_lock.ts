import { closeSync, openSync } from "node:fs";
import { type Home, lockFolder } from "../config/home.ts";
import { Failure } from "../platform/errors.ts";
import { loadFlock } from "../platform/flock.ts";
import { withLock } from "../platform/lock.ts";
import type { Venv } from "./venv.ts";

/** How long to wait for the lock, whose holder may be downloading. */
const MAX_WAIT_MS = 30 * 60 * 1000;

/**
 * Runs `work` while no other hermes works on the venv. The home's lock works everywhere, but two homes can share a venv,
 * so its folder is locked too where the system can. That leaves no file in it, and a kill releases it.
 */
export function withVenvLock<T>(venv: Venv, home: Home, work: () => Promise<T>): Promise<T> {
  return withLock(venv.root, lockFolder(home), () => withFolderLock(venv.root, work), MAX_WAIT_MS);
}

async function withFolderLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const tryLock = await loadFlock();
  if (!tryLock) return work();
  const descriptor = openSync(folder, "r");
  try {
    const deadline = performance.now() + MAX_WAIT_MS;
    // Some file systems have no locks at all.
    while (tryLock(descriptor, "exclusive") === "busy") {
      if (performance.now() > deadline) throw new Failure(`another install has held ${folder} for too long`);
      await Bun.sleep(25);
    }
    return await work();
  } finally {
    closeSync(descriptor);
  }
}
