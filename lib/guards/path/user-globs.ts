import { expandTilde } from "../../config/home.ts";
import { readingsOf } from "../../config/typography.ts";
import { noteEffort } from "../../platform/effort.ts";
import { folded, type Places } from "./places.ts";

/** Finds the first of the user's globs that covers a folded path. A relative glob applies in any folder. */
export function userGlobMatcher(globs: readonly string[], places: Places): (path: string) => string | undefined {
  const matchers = globs
    .filter((glob) => glob.trim() !== "")
    .map((glob) => ({
      glob,
      tests: readingsOf(glob)
        .flatMap((reading) => formsOf(reading, places))
        .map(folded)
        .flatMap(testsFor),
    }));
  return (path) => matchers.find(({ tests }) => tests.some((matches) => matches(path)))?.glob;
}

/** Groups, POSIX classes and ranges in braces, which keep picomatch's meaning. */
const EXTENDED = /\(|\[:|\{[^{}]*\.\./;

/** The matchers for one glob. Bun.Glob where it will do: picomatch can backtrack for minutes on a long path. */
function testsFor(form: string): ((path: string) => boolean)[] {
  const withTree = (pattern: string): string[] => [pattern, `${pattern.replace(/\/$/, "")}/**`];
  // Folders are named "Tax (old)" too, so brackets count both as syntax and as themselves.
  const readings = new Set([form.replace(/[()[\]{}]/g, "\\$&"), ...(EXTENDED.test(form) ? [] : [form])]);
  const plain = [...readings].flatMap(withTree).map((pattern) => new Bun.Glob(pattern));
  const tests = plain.map((glob) => (path: string) => glob.match(path));
  if (!EXTENDED.test(form)) return tests;
  noteEffort();
  // Most people have no such glob, and should not wait for the library.
  const picomatch: typeof import("picomatch") = require("picomatch");
  // Without `posix`, [!a] would match "!" and "a".
  return [...tests, picomatch(withTree(form), { dot: true, nonegate: true, posix: true, flags: "s" })];
}

function formsOf(glob: string, places: Places): string[] {
  const written = glob.trim().replace(/^\$(?:HOME|\{HOME\})(?=$|\/)/, "~");
  const expanded = expandTilde(written, places.homeOf(""))
    .replace(/(?<=.)\/+$/, "")
    .replace(/(?<=[^*])(?:\/\*\*)+$/, "");
  const forms = /^(?:\/|[a-z]:)/i.test(expanded)
    ? [expanded, throughLinks(expanded, places)]
    : [`**/${expanded.replace(/^(?:\.\.?\/)+/, "")}`];
  return [...new Set(forms)];
}

/** The same glob, with its fixed leading folders replaced by where they really are. */
function throughLinks(glob: string, places: Places): string {
  const base = glob.replace(/\/[^/]*[*?[{].*/s, "");
  return places.landingOrSelf(base) + glob.slice(base.length);
}
