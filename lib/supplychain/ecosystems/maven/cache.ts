import { byPaths, type CacheReader } from "../cache.ts";

const readPaths = byPaths(
  /^(?<name>.+\/(?<artifact>[^/]+))\/(?<version>[^/]+)\/\k<artifact>-\k<version>\.[ajw]ar$/,
  () => true,
);

/** Reads Maven's local repository. A `.pom` alone shows only that a release was considered. */
export const readLocalRepository: CacheReader = (folder, attempt) =>
  Iterator.from(readPaths(folder, attempt)).map((each) => ({
    ...each,
    name: each.name.replace(/\/(?=[^/]+$)/, ":").replaceAll("/", "."),
  }));
