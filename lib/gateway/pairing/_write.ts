import { existsSync, lchownSync, lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Home, lockFolder } from "../../config/home.ts";
import { type Owner, writeAtomically } from "../../platform/atomic.ts";
import { Failure } from "../../platform/errors.ts";
import { lockFile, withLock } from "../../platform/lock.ts";
import { isWithin, landingPath } from "../../platform/paths.ts";
import type { StoreFile } from "./store.ts";

/** Runs an edit, from its first read to its last write, while no other hermes edits this profile's pairing data. */
export function withStoreLock<T>(home: Home, edit: () => Promise<T>): Promise<T> {
  const [subject, folder] = [join(home.profile, "pairing"), lockFolder(home)];
  return withLock(subject, folder, () => {
    // A lock that root kept would shut the home's own account out of every later edit.
    const owner = ownerFor(home.root, home);
    if (owner && lstatSync(folder).isDirectory())
      for (const path of [folder, lockFile(subject, folder)]) lchownSync(path, owner.uid, owner.gid);
    return edit();
  });
}

/** Under root: the account that owns a path of the home, or else the nearest folder above it that is not root's. */
function ownerFor(path: string, home: Home): Owner | undefined {
  if (process.getuid?.() !== 0 || !isWithin(path, home.root)) return undefined;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && stats.uid !== 0) return stats;
  return path === home.root ? undefined : ownerFor(dirname(path), home);
}

/** Replaces a file with one that only the gateway's account can read, even when root writes it. */
export function writePrivately(path: string, content: string | Uint8Array, home: Home): void {
  const owner = ownerFor(path, home);
  const target = landingPath(path);
  // That account could otherwise plant a link, and have root hand it any file of the system.
  if (owner && !isWithin(target, landingPath(home.root)) && uidOver(target) !== owner.uid)
    throw new Failure(`${path} leads to ${target}, which is not its owner's; root does not write through such a link`);
  writeAtomically(path, content, 0o600, owner);
}

function uidOver(path: string): number {
  return existsSync(path) ? statSync(path).uid : uidOver(dirname(path));
}

export function save({ path, entries }: StoreFile, home: Home): void {
  writePrivately(path, JSON.stringify(Object.fromEntries(entries), null, 2), home);
}

/** Removes entries from the files that have them, and returns their keys. Other files are left as they are. */
export function removeFrom(
  files: readonly StoreFile[],
  isDoomed: (key: string, entry: unknown) => boolean,
  home: Home,
): Set<string> {
  const removed = new Set<string>();
  for (const { path, entries } of files) {
    const doomed = new Set([...entries].filter(([key, entry]) => isDoomed(key, entry)).map(([key]) => key));
    if (doomed.size > 0) save({ path, entries: new Map([...entries].filter(([key]) => !doomed.has(key))) }, home);
    for (const key of doomed) removed.add(key);
  }
  return removed;
}
