import type { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { noteEffort } from "./effort.ts";
import { FormatError } from "./errors.ts";

/** Opens an SQLite file. A FIFO in its place, or in its journal's, is refused: SQLite would wait for it. */
export function openDatabase(path: string, access: "read" | "write"): Database {
  noteEffort();
  for (const suffix of ["", "-journal", "-wal", "-shm"])
    if (statSync(path + suffix, { throwIfNoEntry: false })?.isFile() === false)
      throw new FormatError(`${path + suffix} is not a regular file`);
  const sqlite: typeof import("bun:sqlite") = require("bun:sqlite");
  return new sqlite.Database(path, access === "read" ? { readonly: true } : undefined);
}
