// The user's git config. It gets an include, and not core.hooksPath itself: git passes over an include that is missing, so
// repositories keep their hooks where the Hermes home is gone, or on another machine with the same dotfiles.
// Its bytes are handled as Latin-1, so that whatever is in it comes back exactly.
import { existsSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Home, RunContext } from "../../config/home.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { Failure, failingAs } from "../../platform/errors.ts";
import { landingPath } from "../../platform/paths.ts";
import { MIB, readBytes } from "../../platform/read.ts";
import { type FileText, forgetOriginal, originalOf, rememberOriginal } from "../undo.ts";

const OUR_LINE = String.raw`[ \t]*path[ \t]*=.*/git-hooks/hermes\.gitconfig\b.*(?:\r?\n|$)`;
/** hermes' line, with its section's header if no other line is left under that. */
const OUR_PART = new RegExp(String.raw`^\[include\]\r?\n${OUR_LINE}(?=\s*(?:\[|(?![\s\S])))|^${OUR_LINE}`, "gm");

/** The files that git reads as the user's config. Of two, the later one wins. */
export function userConfigs({ env, cwd, home }: RunContext): string[] {
  if (env.GIT_CONFIG_GLOBAL !== undefined) return [resolve(cwd, env.GIT_CONFIG_GLOBAL || "/dev/null")];
  return [resolve(cwd, env.XDG_CONFIG_HOME || join(home.user, ".config"), "git/config"), join(home.user, ".gitconfig")];
}

/** A value as a git config spells it. */
export function configValue(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

function contentOf(path: string): FileText {
  return existsSync(path) ? failingAs(Failure, path, () => readBytes(path, 4 * MIB).toString("latin1")) : null;
}

function save(path: string, content: FileText): void {
  const target = landingPath(path);
  if (existsSync(`${target}.lock`)) throw new Failure(`git is changing ${path}, or has left ${target}.lock behind`);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0o644;
  if (content === null) rmSync(target, { force: true });
  else writeAtomically(path, Buffer.from(content, "latin1"), mode & 0o777);
}

export function hasInclude(path: string): boolean {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && (contentOf(path) ?? "").search(OUR_PART) >= 0;
}

/** The config without hermes' part: as it was before, unless it has been edited since. */
function withoutInclude(home: Home, path: string, content: FileText): FileText {
  if (content === null || content.search(OUR_PART) < 0) return content;
  const original = originalOf(home, path, content);
  return original === undefined ? content.replace(OUR_PART, "") : original;
}

/**
 * Ends the config with an include of `included`, and returns whether that changed it.
 * One that is there already stays where it is, unless a later setting overrides it.
 */
export function addInclude(home: Home, path: string, included: string, isOverridden: boolean): boolean {
  const value = Buffer.from(configValue(included)).toString("latin1");
  const line = `\tpath = ${value} # hermes hook uninstall git --global\n`;
  const before = contentOf(path);
  if (before?.includes(line) && !isOverridden) return false;
  const original = withoutInclude(home, path, before);
  const kept = original?.replace(/[^\n]$/, "$&\n") ?? "";
  // A backslash at the very end would join the header to the last value.
  const after = `${kept}${/\\\r?\n$/.test(kept) ? "\n" : ""}[include]\n${line}`;
  if (after === before) return false;
  rememberOriginal(home, path, original, after);
  save(path, after);
  return true;
}

/** Undoes {@link addInclude}. Returns whether there was anything to undo. */
export function removeInclude(home: Home, path: string): boolean {
  const isThere = hasInclude(path);
  if (isThere) save(path, withoutInclude(home, path, contentOf(path)));
  forgetOriginal(home, path);
  return isThere;
}
