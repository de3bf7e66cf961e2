import { byPaths, type CacheReader } from "../cache.ts";

/** A module is there as an archive and as a folder. A `.mod` file alone shows only that it was in a module graph. */
const readPaths = byPaths(
  /^(?:cache\/download\/(?=.*\.zip$)|(?!cache\/))(?<name>[^@]+?)(?:\/@v\/|@)(?<version>v\d[^/]*?)(?:\.zip)?$/,
  (names) => (names[0] === "cache" ? (names[1] ?? "download") === "download" : !names.at(-1)?.includes("@")),
);

/** Reads Go's module cache. Its paths write a capital as `!` and the small letter. */
export const readModuleCache: CacheReader = (folder, attempt) => {
  const unescaped = (text: string): string => text.replace(/!([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Iterator.from(readPaths(folder, attempt)).map(({ name, version, path }) => ({
    name: unescaped(name),
    version: version && unescaped(version),
    path,
  }));
};
