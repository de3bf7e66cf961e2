import { byPaths, type CacheReader } from "../cache.ts";

/**
 * Reads a gem home: the specifications of installed gems, their folders and their archives. A version starts with a digit
 * and has no hyphen, so a platform may follow it.
 */
export const readGemHome: CacheReader = byPaths(
  /^(?:specifications(?:\/default)?|gems|cache)\/(?<name>[^/]+?)-(?<version>\d+(?:\.(?!gem(?:spec)?$)\w+)+|\d+(?=(?:\.gem(?:spec)?)?$))(?:-[^/]+|\.gem(?:spec)?)?$/,
  (names) => /^(?:specifications(?:\/default)?|gems|cache)$/.test(names.join("/")),
);
