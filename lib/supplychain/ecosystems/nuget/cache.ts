import { byPaths, type CacheReader } from "../cache.ts";

/** Reads NuGet's global packages folder, which has a folder for each name and version. */
export const readGlobalPackages: CacheReader = byPaths(
  /^(?<name>[^./][^/]*)\/(?<version>\d[^/]*)$/,
  (names) => names.length < 2,
);
