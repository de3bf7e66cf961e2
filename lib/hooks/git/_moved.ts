// A hook that cannot take shell lines is moved aside, and hermes' own hook runs it next.
import { lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { landingPath, linkTarget } from "../../platform/paths.ts";
import { namesIn } from "../../platform/read.ts";
import { quoted } from "../../shell/words.ts";

/** Signs that a hook reads the name that it is called by, as a program that serves several hooks does. */
const READS_OWN_NAME = /basename|\$\{0[#%/:]|case "?\$0|__file__|argv\[[01]\]|\$PROGRAM_NAME|\0|^$/i;

/** The lines that {@link moveAside} returns. */
export const HANDOVER: RegExp = /^earlier=.*\n.*\n$/;

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** The kind of hook at a path, which a hook manager may have given an extension. */
function kindOf(path: string): string {
  return basename(path).replace(/\..*/, "");
}

/** The moved hook's name. It stays in its folder for its relative paths, with no extension for Node to go by. */
function movedName(path: string): string {
  return `${kindOf(path)}-before-hermes`;
}

/** A folder of links beside the hooks folder. There the moved hook has its old name, neighbours and depth. */
function mirrorOf(path: string): string {
  return `${landingPath(dirname(path))}-before-hermes${kindOf(path) === "pre-commit" ? "" : "-merge"}`;
}

/** Moves the hook at `path`, whose text is given, and returns the shell lines that run it. */
export function moveAside(path: string, text: string): string {
  const folder = landingPath(dirname(path));
  const [kind, moved, mirror] = [kindOf(path), movedName(path), mirrorOf(path)];
  const obstruction = [join(folder, moved), mirror].find(exists);
  if (obstruction) throw new Error(`${obstruction} is in the way`);
  const needsName = READS_OWN_NAME.test(text);
  if (needsName) {
    mkdirSync(mirror);
    for (const name of new Set([...readdirSync(folder), kind]))
      symlinkSync(join("..", basename(folder), name === kind ? moved : name), join(mirror, name));
  }
  renameSync(path, join(folder, moved));
  const next = needsName ? `../${basename(mirror)}/${kind}` : moved;
  return `earlier="$(dirname "$0")"/${quoted(next)}\n[ ! -x "$earlier" ] || exec "$earlier" "$@"\n`;
}

/** Puts the moved hook at `path` again. Returns whether there was one. */
export function moveBack(path: string): boolean {
  const moved = join(dirname(path), movedName(path));
  if (!exists(moved)) return false;
  renameSync(moved, path);
  const mirror = mirrorOf(path);
  if (!lstatSync(mirror, { throwIfNoEntry: false })?.isDirectory()) return true;
  const entries = namesIn(mirror).map((name) => join(mirror, name));
  const links = entries.filter((entry) => linkTarget(entry) !== undefined);
  for (const link of links) rmSync(link);
  if (links.length === entries.length) rmdirSync(mirror);
  return true;
}
