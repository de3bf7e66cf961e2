// A hook file. Its bytes are handled as Latin-1, so that whatever is in it comes back exactly.

import { lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "../../platform/atomic.ts";
import { quietly } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { HANDOVER, moveAside, moveBack } from "./_moved.ts";
import { snippetIn } from "./_snippet.ts";

const HEADER = "#!/bin/sh\n# hermes made this file.\n";
const HEADER_WITH_FOLDER = "#!/bin/sh\n# hermes made this file and its folder.\n";
const SHELL_SHEBANG = /^#! *(?:\S*\/env +(?:-\S+ +)*)?(?:\S*\/)?(?:ba|da|z|k|a)?sh(?:\s|$)/;
/** A script that hands itself to another interpreter, which would read the added lines too. */
const POLYGLOT = /\bexec\b.{0,200}\s"?\$0"?(?:\s|$)/;
/** What stays above the snippet: the #! line, and husky 8's, which starts the whole script a second time. */
const PREAMBLE = /^#![^\n]*(?:\n+\. .*\/_\/husky\.sh"?(?=\n|$))?/;
const SKIPS_WHAT_FOLLOWS = /^[^#\n]*(?:\b(?:exit|exec|return|if|case|while|until|for)\b|<<|[{(] *$)/m;

/** The text of a file or of what it links to; empty if it cannot be read, or is too large to be a script. */
export function scriptAt(path: string): string {
  const stats = quietly(() => statSync(path));
  return stats?.isFile() && stats.size < MIB ? (quietly(() => readFileSync(path, "latin1")) ?? "") : "";
}

export function installedIn(path: string): string | undefined {
  const snippet = snippetIn(scriptAt(path));
  return snippet && Buffer.from(snippet, "latin1").toString();
}

export function aboveSnippet(text: string): string {
  return text.slice(0, text.indexOf(snippetIn(text) ?? ""));
}

/** Whether lines that were put above the snippet might keep it from running. */
export function mayBeSkipped(text: string): boolean {
  return SKIPS_WHAT_FOLLOWS.test(aboveSnippet(text).replace(PREAMBLE, ""));
}

function write(path: string, text: string, mode: number): void {
  writeAtomically(path, Buffer.from(text, "latin1"), mode);
}

function withLines(text: string, lines: string): string {
  const [preamble] = PREAMBLE.exec(text) ?? [];
  return preamble === undefined ? `${lines}\n${text}` : `${preamble}\n${lines}${text.slice(preamble.length)}`;
}

function withoutLines(text: string, lines: string): string {
  return text.startsWith(lines) ? text.slice(lines.length + 1) : text.replace(`\n${lines}`, "");
}

function isShellScript(text: string): boolean {
  return !text.includes("\0") && (!text.startsWith("#!") || SHELL_SHEBANG.test(text)) && !POLYGLOT.test(text);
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
  const isInPlace = old !== undefined && !mayBeSkipped(text);
  if (isInPlace && old === lines) return false;
  if (!stats) {
    const madeFolder = mkdirSync(dirname(path), { recursive: true }) !== undefined;
    write(path, `${madeFolder ? HEADER_WITH_FOLDER : HEADER}${lines}\n`, 0o755);
    return true;
  }
  const isReadWhole = stats.isFile() && stats.size === text.length;
  // One that is not executable is switched off, and must stay so.
  const takesLines = isSourced || old !== undefined || (isShellScript(text) && (stats.mode & 0o100) !== 0);
  if (isReadWhole && takesLines) {
    const edited = isInPlace ? text.replace(old, () => lines) : withLines(old ? withoutLines(text, old) : text, lines);
    write(path, edited, stats.mode & 0o7777);
    return true;
  }
  const handover = Buffer.from(moveAside(path, text)).toString("latin1");
  try {
    write(path, `${HEADER}${lines}\n${handover}`, 0o755);
  } catch (error) {
    moveBack(path);
    throw error;
  }
  return true;
}

/** Undoes {@link addToScript}, and keeps what anyone has added since. Returns whether there was anything to undo. */
export function removeFromScript(path: string): boolean {
  const text = scriptAt(path);
  const lines = snippetIn(text);
  const stats = lines === undefined ? undefined : lstatSync(path);
  if (lines === undefined || !stats?.isFile()) return false;
  const rest = withoutLines(text, lines);
  const isWrapper = rest.startsWith(HEADER) && HANDOVER.test(rest.slice(HEADER.length));
  if (isWrapper && moveBack(path)) return true;
  if (isWrapper || rest === HEADER || rest === HEADER_WITH_FOLDER) rmSync(path);
  else write(path, rest, stats.mode & 0o7777);
  const folder = dirname(path);
  if (rest === HEADER_WITH_FOLDER && lstatSync(folder).isDirectory() && readdirSync(folder).length === 0)
    rmdirSync(folder);
  return true;
}
