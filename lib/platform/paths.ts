import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { Failure } from "./errors.ts";
import { isPresent } from "./placeholder.ts";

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

export function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    // What cannot be inspected cannot be followed by the eventual open either.
    return undefined;
  }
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
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
