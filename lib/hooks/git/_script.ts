// A hook file. Its bytes are handled as Latin-1, so that whatever is in it comes back exactly.
import { lstatSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { MIB, writeAtomically } from "../../platform/mod.ts";
import { snippetIn } from "./_snippet.ts";

const HEADER = "#!/bin/sh\n# hermes made this file.\n";
const SHELL_SCRIPT = /^#![^\n]*\b(?:ba|da|z|k|a)?sh\b/;

/** Where a hook that cannot take shell lines is moved. It keeps its folder, which its own paths may count from. */
const MOVED = "pre-commit.before-hermes";
/** A link to it under its old name, for a script that serves several hooks and tells them apart by name. */
const ALIAS = "before-hermes/pre-commit";

/** The text of a file or of what it links to; empty if it cannot be read, or is too large to be a script. */
export function scriptAt(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size < MIB ? readFileSync(path, "latin1") : "";
  } catch {
    return "";
  }
}

export function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function installedIn(path: string): string | undefined {
  const snippet = snippetIn(scriptAt(path));
  return snippet && Buffer.from(snippet, "latin1").toString();
}

function write(path: string, text: string, mode: number): void {
  writeAtomically(path, Buffer.from(text, "latin1"), mode);
}

/**
 * Puts the snippet first in a hook, since the rest may `exec` or `exit`. Returns whether anything changed.
 * `isSourced` is for husky, which gives its files to sh whatever they are.
 */
export function addToScript(path: string, snippet: string, isSourced = false): boolean {
  const lines = Buffer.from(snippet).toString("latin1");
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const text = scriptAt(path);
  const old = snippetIn(text);
  if (old === lines) return false;
  const isShell = SHELL_SCRIPT.test(text) || !/^#!|\0/.test(text);
  const isEditable =
    stats?.isFile() && stats.size === text.length && (isSourced || old || (isShell && stats.mode & 0o100));
  if (stats && isEditable) {
    const [shebang] = /^#![^\n]*/.exec(text) ?? [];
    const added = shebang === undefined ? `${lines}\n${text}` : `${shebang}\n${lines}${text.slice(shebang.length)}`;
    write(path, old ? text.replace(old, () => lines) : added, stats.mode & 0o7777);
    return true;
  }
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true });
  if (!stats) {
    write(path, `${HEADER}${lines}\n`, 0o755);
    return true;
  }
  if (exists(join(folder, MOVED))) throw new Error(`${MOVED} is in the way`);
  const isNamed = /basename|\$\{0##|__file__|argv\[0\]/i.test(text);
  const next = `earlier="$(dirname "$0")/${isNamed ? ALIAS : MOVED}"\n[ ! -x "$earlier" ] || exec "$earlier" "$@"\n`;
  if (isNamed && !exists(join(folder, ALIAS))) {
    mkdirSync(dirname(join(folder, ALIAS)), { recursive: true });
    symlinkSync(`../${MOVED}`, join(folder, ALIAS));
  }
  renameSync(path, join(folder, MOVED));
  try {
    write(path, `${HEADER}${lines}\n${next}`, 0o755);
  } catch (error) {
    restoreMoved(path);
    throw error;
  }
  return true;
}

/** Undoes {@link addToScript}, and keeps what anyone has added since. Returns whether there was anything to undo. */
export function removeFromScript(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const text = stats?.isFile() ? scriptAt(path) : "";
  const lines = snippetIn(text);
  if (!stats || lines === undefined) return false;
  const rest = text.startsWith(lines) ? text.slice(lines.length + 1) : text.replace(`\n${lines}`, "");
  const isWrapper = rest.startsWith(HEADER) && /^earlier=.*\n.*\n$/.test(rest.slice(HEADER.length));
  if (isWrapper && exists(join(dirname(path), MOVED))) restoreMoved(path);
  else if (isWrapper || rest === HEADER) rmSync(path);
  else write(path, rest, stats.mode & 0o7777);
  return true;
}

function restoreMoved(path: string): void {
  const alias = join(dirname(path), ALIAS);
  renameSync(join(dirname(path), MOVED), path);
  if (!exists(alias)) return;
  rmSync(alias);
  rmdirSync(dirname(alias));
}
