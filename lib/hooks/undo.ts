// What an install changed in one of the user's files, so that uninstalling can give it back byte for byte.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Home } from "../config/home.ts";
import { writeAtomically } from "../platform/atomic.ts";
import { jsonAs } from "../platform/data.ts";
import { causeOf, ExpectedError, FormatError } from "../platform/errors.ts";
import { landingPath } from "../platform/paths.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";

/** A file's text; null if there is no such file. */
export type FileText = string | null;

/**
 * The record of an install: removing an entry cannot tell whether `"hooks": {}`, or the file itself, was there before.
 * It keeps only the stretch that changed, since the rest of the file may hold secrets.
 */
const Undo = v.object({
  v: v.literal(1),
  installed: v.string(),
  start: v.number(),
  end: v.number(),
  was: v.nullable(v.string()),
});

function recordPath(home: Home, path: string): string {
  return join(home.root, "hook-installs", `${digest(landingPath(path)).slice(0, 16)}.json`);
}

function digest(text: string): string {
  return Bun.SHA256.hash(text, "hex");
}

export function rememberOriginal(home: Home, path: string, original: FileText, installed: string): void {
  const before = original ?? "";
  let [start, kept] = [0, 0];
  while (start < before.length && before[start] === installed[start]) start++;
  const most = Math.min(before.length, installed.length) - start;
  while (kept < most && before.at(-1 - kept) === installed.at(-1 - kept)) kept++;
  const was = original === null ? null : before.slice(start, before.length - kept);
  const record = { v: 1, installed: digest(installed), start, end: installed.length - kept, was };
  writeAtomically(recordPath(home, path), `${JSON.stringify(record)}\n`, 0o600);
}

/** What the file was before the hook went in; undefined if that is not known, or if it has been edited since. */
export function originalOf(home: Home, path: string, installed: string): FileText | undefined {
  const record = jsonAs(Undo, readTextIfPresent(recordPath(home, path), 64 * MIB));
  if (record?.installed !== digest(installed)) return undefined;
  const { start, end, was } = record;
  return was === null ? null : installed.slice(0, start) + was + installed.slice(end);
}

export function forgetOriginal(home: Home, path: string): void {
  rmSync(recordPath(home, path), { force: true });
}

/** The exact text, with its byte-order mark if it has one. */
export function contentOf(path: string): FileText {
  try {
    if (readTextIfPresent(path, 4 * MIB) === undefined) return null;
    const bytes = readFileSync(path);
    const text = bytes.toString("utf8");
    if (text.includes("\0") || !Buffer.from(text).equals(bytes))
      throw new FormatError("not UTF-8 text; save it as UTF-8");
    return text;
  } catch (error) {
    throw error instanceof ExpectedError ? error : new FormatError(causeOf(error));
  }
}
