import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { MIB, readText } from "../platform/mod.ts";

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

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
