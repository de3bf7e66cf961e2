// What the readers of package managers' caches share.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";

/** A release that was downloaded, and the file or folder that shows it. */
interface Cached {
  readonly name: string;
  readonly version: string | null;
  readonly path: string;
}

/** Runs `read`. If that fails, it notes the cause against `path` and gives undefined. */
type Attempt = <T>(path: string, read: () => T) => T | undefined;

export type CacheReader = (folder: string, attempt: Attempt) => Iterable<Cached>;

/** The paths below a folder, as their names from there. It follows no link, and enters the folders that `enters` picks. */
export function* namesBelow(
  folder: string,
  attempt: Attempt,
  enters: (names: readonly string[]) => boolean = () => true,
  above: readonly string[] = [],
): Generator<string[]> {
  const path = join(folder, ...above);
  const entries: Dirent[] = attempt(path, () => readdirSync(path, { withFileTypes: true })) ?? [];
  for (const entry of entries) {
    const names = [...above, entry.name];
    if (entry.isDirectory() && enters(names)) yield* namesBelow(folder, attempt, enters, names);
    else yield names;
  }
}

/** A reader for a cache whose paths tell all. `pattern` has the groups `name` and `version`, and sees forward slashes. */
export function byPaths(pattern: RegExp, enters: (names: readonly string[]) => boolean): CacheReader {
  return (folder, attempt) =>
    namesBelow(folder, attempt, enters).flatMap((names) => {
      const { name, version } = pattern.exec(names.join("/"))?.groups ?? {};
      return name && version ? [{ name, version, path: join(folder, ...names) }] : [];
    });
}
