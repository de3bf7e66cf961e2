import picomatch from "picomatch";
import { expandTilde } from "../../config/mod.ts";
import { folded, landingOrSelf } from "./places.ts";

/** Finds the first of the user's globs that covers a folded path. A relative glob applies in any folder. */
export function userGlobMatcher(globs: readonly string[], userHome: string): (path: string) => string | undefined {
  const matchers = globs
    .filter((glob) => glob.trim() !== "")
    .map((glob) => {
      const expanded = expandTilde(glob, userHome).replace(/(?<=.)\/+$/, "");
      const forms = /^(?:\/|[a-z]:)/i.test(expanded)
        ? [expanded, throughLinks(expanded)]
        : [`**/${expanded.replace(/^\.\//, "")}`];
      const patterns = forms.map(folded).flatMap((form) => [form, `${form}/**`]);
      return { glob, matches: picomatch(patterns, { dot: true, nonegate: true, flags: "s" }) };
    });
  return (path) => matchers.find(({ matches }) => matches(path))?.glob;
}

/** The same glob, with its fixed leading folders replaced by where they really are. */
function throughLinks(glob: string): string {
  const { base } = picomatch.scan(glob);
  return landingOrSelf(base) + glob.slice(base.length);
}
