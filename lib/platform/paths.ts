import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { ENTRY_COST, listed, noteEffort } from "./effort.ts";
import { Failure, quietly } from "./errors.ts";

const MAX_LINKS = 40;
const SEPARATORS: RegExp = sep === "/" ? /\// : /[\\/]/;

/**
 * Where opening the absolute `path` would land, resolved one name at a time as the kernel does.
 * Unlike `realpath`, it follows dangling links and accepts names that do not exist yet.
 */
export function landingPath(path: string, targetOf: typeof linkTarget = linkTarget): string {
  let landed = parse(path).root;
  const pending = path.slice(landed.length).split(SEPARATORS).reverse();
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === "" || name === ".") continue;
    const next = name === ".." ? dirname(landed) : landed + (landed.endsWith(sep) ? "" : sep) + name;
    const target = targetOf(next);
    if (target === undefined) {
      landed = next;
      continue;
    }
    if (++links > MAX_LINKS) throw new Failure("too many levels of symbolic links");
    const root = isAbsolute(target) ? parse(target).root : "";
    if (root) landed = root;
    pending.push(...target.slice(root.length).split(SEPARATORS).reverse());
  }
  return landed;
}

/** Where a symbolic link points. Undefined for anything else, and for what cannot be inspected, and so not opened either. */
export function linkTarget(path: string): string | undefined {
  return statOf(path)?.isSymbolicLink() ? quietly(() => readlinkSync(path)) : undefined;
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** `path` below `folder`, with forward slashes; empty for the folder itself. */
export function pathBelow(path: string, folder: string): string {
  const below = path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1);
  return sep === "/" ? below : below.replaceAll(sep, "/");
}

/** A path as reports show it: relative if it is below `cwd`, and otherwise absolute. */
export function displayPath(path: string, cwd: string): string {
  return isWithin(path, cwd) ? pathBelow(path, cwd) || "." : path;
}

/** `folder`, then each folder above it. */
export function* upwards(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}

/** The nearest folder at or above `folder` that is the top of a git work tree. */
export function repositoryRoot(folder: string): string | undefined {
  return upwards(folder).find((each) => isPresent(join(each, ".git")));
}

/** What is at a path, with no link followed. Undefined if that cannot be told, for whatever reason. */
export function statOf(path: string): Stats | undefined {
  noteEffort(ENTRY_COST);
  return quietly(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** The paths in a folder, sorted. None for a file, or for a folder that cannot be listed. */
export function pathsIn(folder: string): string[] {
  return (quietly(() => listed(readdirSync(folder)).sort()) ?? []).map((name) => join(folder, name));
}

/**
 * The sticky bit, which marks a placeholder: an empty folder that a running sandbox puts at a name such as `.git`, so
 * that its command cannot create one. No checkout or archive sets this bit.
 */
export const PLACEHOLDER_BIT: number = 0o1000;

export function isPlaceholder(path: string): boolean {
  const stats = statOf(path);
  return (
    !!stats?.isDirectory() && (stats.mode & PLACEHOLDER_BIT) !== 0 && quietly(() => readdirSync(path).length) === 0
  );
}

/** Whether something other than a placeholder is there. */
export function isPresent(path: string): boolean {
  return existsSync(path) && !isPlaceholder(path);
}

/** The first name of each real file or folder, since several may lead to it through links. */
export function distinctFiles(paths: readonly string[]): string[] {
  const byRealPath = Map.groupBy(paths, (path) => quietly(() => realpathSync.native(path)) ?? path);
  return [...byRealPath.values()].flatMap((names) => names.slice(0, 1));
}
