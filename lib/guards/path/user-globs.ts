import { expandTilde } from "../../config/mod.ts";
import { folded, type Places } from "./places.ts";

/** Finds the first of the user's globs that covers a folded path. A relative glob applies in any folder. */
export function userGlobMatcher(globs: readonly string[], places: Places): (path: string) => string | undefined {
  const matchers = globs
    .filter((glob) => glob.trim() !== "")
    .map((glob) => {
      // Most people have no such glob, and should not wait for the library.
      const picomatch: typeof import("picomatch") = require("picomatch");
      const patterns = formsOf(glob, places).flatMap((form) => [folded(form), `${folded(form)}/**`]);
      // Without `posix`, [!a] would match "!" and "a".
      return { glob, matches: picomatch(patterns, { dot: true, nonegate: true, posix: true, flags: "s" }) };
    });
  return (path) => matchers.find(({ matches }) => matches(path))?.glob;
}

function formsOf(glob: string, places: Places): string[] {
  const written = glob.trim().replace(/^\$(?:HOME|\{HOME\})(?=$|\/)/, "~");
  const expanded = expandTilde(written, places.homeOf("")).replace(/(?<=.)\/+$/, "");
  const forms = /^(?:\/|[a-z]:)/i.test(expanded)
    ? [expanded, throughLinks(expanded, places)]
    : [`**/${expanded.replace(/^(?:\.\.?\/)+/, "")}`];
  // Folders are named "Tax (old)" too, so brackets count both as syntax and as themselves.
  return [...new Set(forms.flatMap((form) => [form, form.replace(/[()[\]{}]/g, (bracket) => `[\\${bracket}]`)]))];
}

/** The same glob, with its fixed leading folders replaced by where they really are. */
function throughLinks(glob: string, places: Places): string {
  const base = glob.replace(/\/[^/]*[*?[{].*/s, "");
  return places.landingOrSelf(base) + glob.slice(base.length);
}
