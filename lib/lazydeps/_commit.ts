// The only code that writes to a venv. All that it needs is first put in one folder there, so that whoever finds that
// folder can finish the job, with no index and no installer.
import { cpSync, existsSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as v from "valibot";
import { writeAtomically } from "../platform/atomic.ts";
import { check, parseJson } from "../platform/data.ts";
import { isWithin, landingPath } from "../platform/paths.ts";
import { MIB, namesIn, readTextIfPresent } from "../platform/read.ts";
import { isMovedIn } from "./_files.ts";
import { pendingFolder, type Venv } from "./venv.ts";

/** The record of an install in progress. `removals`, from the venv's root, is emptied before any file moves in. */
const Journal = v.object({
  v: v.literal(1, "a newer hermes began this install"),
  feature: v.string(),
  removals: v.array(v.string()),
});
type Journal = v.InferOutput<typeof Journal>;

function writeJournal(venv: Venv, journal: Journal): void {
  writeAtomically(join(pendingFolder(venv), "journal.json"), JSON.stringify(journal), 0o644);
}

/** Moves what was staged below `prefix` into the venv, in place of these files. */
export function commit(venv: Venv, feature: string, prefix: string, removals: readonly string[]): void {
  const files = join(pendingFolder(venv), "files");
  // Outside the try: a folder that is there already is another process's.
  mkdirSync(pendingFolder(venv));
  try {
    try {
      renameSync(prefix, files);
    } catch {
      cpSync(prefix, files, { recursive: true, verbatimSymlinks: true });
    }
    writeJournal(venv, { v: 1, feature, removals: [...removals] });
  } finally {
    finishPending(venv);
  }
}

/** Finishes an install that has its journal, and discards one that never got that far. Safe to repeat after any kill. */
export function finishPending(venv: Venv): void {
  const folder = pendingFolder(venv);
  const text = readTextIfPresent(join(folder, "journal.json"), 64 * MIB);
  if (text !== undefined) {
    const journal = check(Journal, parseJson(text), folder);
    for (const path of journal.removals) remove(resolve(venv.root, path), venv);
    writeJournal(venv, { ...journal, removals: [] });
    const files = join(folder, "files");
    for (const name of recordsLast(namesIn(files).filter(isMovedIn)))
      moveInto(join(files, name), join(venv.root, name));
  }
  rmSync(folder, { recursive: true, force: true });
}

/** Removes a path from a RECORD, which is untrusted: nothing outside the venv, and no folder but a package's info. */
function remove(path: string, { root, site }: Venv): void {
  const folder = landingPath(dirname(path));
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (
    !isWithin(folder, root) ||
    (folder === root && root !== site) ||
    (stats?.isDirectory() && !/\.(?:dist|egg)-info$/.test(path))
  )
    return;
  rmSync(path, { recursive: true, force: true });
  if (path.endsWith(".py")) {
    const cache = join(folder, "__pycache__");
    for (const name of namesIn(cache)) if (name.startsWith(`${basename(path, ".py")}.`)) rmSync(join(cache, name));
    if (existsSync(cache) && namesIn(cache).length === 0) rmdirSync(cache);
  }
  // An empty folder would still import, as a namespace package.
  for (
    let each = folder;
    each !== site && isWithin(each, site) && existsSync(each) && namesIn(each).length === 0;
    each = dirname(each)
  )
    rmdirSync(each);
}

/** Merges one tree into another. */
function moveInto(from: string, to: string): void {
  if (!lstatSync(from).isDirectory() || !statSync(to, { throwIfNoEntry: false })?.isDirectory()) {
    renameSync(from, to);
    return;
  }
  for (const name of recordsLast(namesIn(from))) moveInto(join(from, name), join(to, name));
}

/** Puts each .dist-info last, since it makes its package count as installed. */
function recordsLast(names: readonly string[]): string[] {
  const { records = [], others = [] } = Object.groupBy(names, (name) =>
    name.endsWith(".dist-info") ? "records" : "others",
  );
  return [...others, ...records];
}
