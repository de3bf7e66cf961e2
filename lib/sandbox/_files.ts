import { type Dirent, readdirSync } from "node:fs";
import { statOf } from "../platform/paths.ts";
import { MIB, readText } from "../platform/read.ts";

/** Undefined if it is no folder, or cannot be listed. */
export function listing(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

export function entriesOf(folder: string): Dirent[] {
  return listing(folder) ?? [];
}

/** A small settings file, or nothing. */
export function textOf(path: string): string {
  try {
    return statOf(path) ? readText(path, MIB) : "";
  } catch {
    return "";
  }
}
