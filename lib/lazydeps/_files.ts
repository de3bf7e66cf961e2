// Whose each file in a venv is, and so what an install may remove or write over.
import { accessSync, constants, existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isWithin, landingPath, pathBelow } from "../platform/paths.ts";
import { MIB, namesIn, readTextIfPresent } from "../platform/read.ts";
import { InstallFailure } from "./errors.ts";
import { type Installed, isWhole } from "./status.ts";
import type { Distribution, Venv } from "./venv.ts";

/** Files that no package may write: those that make the folder a venv, and settings that steer the next install. */
const VENV_OWN =
  /^(?:pyvenv\.cfg|pip\.(?:conf|ini)|(?:bin|Scripts)\/(?:pyvenv\.cfg|(?:python|pypy)[\d.]*[tw]?(?:\.exe|\._pth)?|(?:de)?activate(?:_this)?(?:\.\w+)?)|.*\/site-packages\/_virtualenv\.(?:py|pth))$/i;

export interface Overwrite {
  /** The file's path below the venv's root. */
  readonly path: string;
  /** The installed package that lists it, if one does. */
  readonly owner: string | undefined;
}

interface FileChanges {
  /** The replaced packages' files, below the venv's root, except those that another package lists too. */
  readonly removals: readonly string[];
  /** Other files whose content would change. */
  readonly overwrites: readonly Overwrite[];
}

/** What moving `prefix` in would do to the files that are there. Throws an InstallFailure if it cannot or must not be done. */
export function fileChangesOf(prefix: string, staged: Installed, present: Installed, venv: Venv): FileChanges {
  const replaced = [...staged.keys()].flatMap((name) => present.get(name) ?? []);
  const owners = new Map(
    [...present].flatMap(([name, each]) =>
      staged.has(name) ? [] : filesOf(each, venv).map((path): [string, string] => [path, name]),
    ),
  );
  const removals = new Set(
    replaced.flatMap((old) => filesOf(old, venv)).filter((path) => !owners.has(path) && !VENV_OWN.test(path)),
  );
  // A package that has lost its RECORD cannot say which files are its own.
  const isRepair = !replaced.every(isWhole);
  const overwrites = namesIn(prefix)
    .filter(isMovedIn)
    .flatMap((name) => [...changedFiles(name, prefix, venv, removals)])
    .map((path) => ({ path, owner: owners.get(path) }))
    .filter(({ owner }) => owner !== undefined || !isRepair);
  return { removals: [...removals], overwrites };
}

/** Whether a name at the top of a staged prefix goes into the venv. uv leaves its lock file there. */
export function isMovedIn(topName: string): boolean {
  return !topName.startsWith(".");
}

/** A distribution's files, as its RECORD lists them. */
function filesOf({ folder }: Distribution, { root, site }: Venv): string[] {
  const record = folder.endsWith(".dist-info") ? readTextIfPresent(join(folder, "RECORD"), 64 * MIB) : undefined;
  const rows = [...(record?.matchAll(/^(?:"((?:[^"]|"")*)"|([^,\r\n]+)),/gm) ?? [])];
  return [folder, ...rows.map(([, quoted, plain = ""]) => resolve(site, quoted?.replaceAll('""', '"') ?? plain))]
    .filter((path) => isWithin(path, root))
    .map((path) => pathBelow(path, root));
}

/** The venv's files at or below `path` that stay, yet differ from the staged ones. */
function* changedFiles(path: string, prefix: string, venv: Venv, removals: ReadonlySet<string>): Generator<string> {
  const [from, to] = [join(prefix, path), join(venv.root, path)];
  const isFolder = lstatSync(from).isDirectory();
  if (VENV_OWN.test(path)) throw new InstallFailure("installer", `a package would write the venv's own ${path}`);
  if (removals.has(path) && !isFolder) return;
  const old = existsSync(to) ? statSync(to) : undefined;
  if (old && isFolder !== old.isDirectory() && !removals.has(path))
    throw new InstallFailure("installer", `${to} is in the way of a package's ${isFolder ? "folder" : "file"}`);
  if (!isFolder) {
    if (old && !readFileSync(from).equals(readFileSync(to))) yield path;
    return;
  }
  if (old?.isDirectory()) {
    if (!isWithin(landingPath(to), venv.root)) throw new InstallFailure("installer", `${to} leads out of the venv`);
    requireWritable(to);
  }
  for (const name of namesIn(from)) yield* changedFiles(`${path}/${name}`, prefix, venv, removals);
}

/** Throws unless a folder is writable. Finding out mid-move would leave an install that no run could finish. */
export function requireWritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new InstallFailure("installer", `${folder} is not writable; run this as the venv's owner`);
  }
}
