import { byPaths, type CacheReader } from "../cache.ts";

/** Reads Cargo's `registry` folder: each registry's archives and unpacked sources. A crate's name has no dot. */
export const readCargoRegistry: CacheReader = byPaths(
  /^(?:cache|src)\/[^/]+\/(?<name>[\w-]+)-(?<version>\d+\.\d+\.\d+[^/]*?)(?:\.crate)?$/,
  (names) => names.length < 3 && names[0] !== "index",
);
