// The folders that writing a file brings with it, so that undoing removes those and no others.

import { existsSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { quietly } from "../platform/errors.ts";
import { upwards } from "../platform/paths.ts";

/** The folders above a file that do not exist yet. */
export function missingFolders(file: string): string[] {
  return [...upwards(dirname(file))].filter((folder) => !existsSync(folder));
}

/** Removes those that are empty, the deepest first. */
export function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of folders.toSorted().reverse()) quietly(() => rmdirSync(folder));
}
