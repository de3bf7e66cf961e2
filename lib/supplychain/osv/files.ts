import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isTable, parseJsonc } from "../../platform/data.ts";
import { MIB, namesIn } from "../../platform/read.ts";

export const MAX_RECORD_BYTES: number = 64 * MIB;

/**
 * The files at or below a path, but for hidden ones, which go to `onHidden` with the hidden folders.
 * What cannot be looked at is listed too, to fail when read.
 */
export function* filesUnder(
  path: string,
  onHidden?: (path: string) => void,
  visited: Set<string> = new Set(),
): Generator<string> {
  let names: string[] | undefined;
  try {
    if (statSync(path).isDirectory()) {
      const real = realpathSync.native(path);
      names = visited.has(real) ? [] : namesIn(path);
      visited.add(real);
    }
  } catch {
    yield `${path}/`;
    return;
  }
  if (!names) yield path;
  for (const name of names ?? []) {
    if (name.startsWith(".")) onHidden?.(join(path, name));
    else yield* filesUnder(join(path, name), onHidden, visited);
  }
}

/** What stands for a record in a file: its one value, or the items of a list or of a saved `/v1/query` reply. */
export function recordsIn(text: string): unknown[] {
  return recordsAmong(parseLeniently(text));
}

/** Like {@link recordsIn}, for a file that is already parsed. A list is returned itself, and not a copy. */
export function recordsAmong(data: unknown): unknown[] {
  const items = isTable(data) && Array.isArray(data.vulns) ? data.vulns : data;
  return Array.isArray(items) ? items : [items];
}

function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // People leave comments and trailing commas in a file that they typed.
    return parseJsonc(text);
  }
}
