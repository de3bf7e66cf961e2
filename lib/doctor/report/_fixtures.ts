import { dirname } from "node:path";
import { displayPath, isWithin, upwards } from "../../platform/paths.ts";
import { printable } from "../../platform/terminal.ts";
import { quoted } from "../../shell/words.ts";
import type { Report } from "../types.ts";
import type { View } from "./view.ts";

const FIXTURES = /[\\/](?:[\w.-]*[_.-])?(?:fixtures?|test[_-]?(?:data|cases|files|resources))_*$/i;
const TESTS = /[\\/]_*(?:tests?|specs?|e2e)_*$/i;
const MAX_SUGGESTED = 5;

/** Says how to leave out the test fixtures that could not be read, as such files are often broken on purpose. */
export function fixtureAdvice({ problems }: Report, view: View): string[] {
  const fixtures = problems.flatMap(({ path }) => {
    const top = view.repositoryOf(path) ?? view.cwd;
    const folders = [...upwards(dirname(path))].filter((each) => isWithin(each, top) && !isWithin(view.cwd, each));
    const below = folders.filter((each) => each !== top);
    // A folder of tests may hold real dependencies too, so there only the file is named.
    const place = below.findLast((each) => FIXTURES.test(each)) ?? (below.some((each) => TESTS.test(each)) && path);
    return place ? [{ place, top }] : [];
  });
  if (fixtures.length === 0) return [];
  const globs = (from: (top: string) => string): string[] => {
    const all = fixtures.map(({ place, top }) => displayPath(place, from(top)).replace(/[\\*?[\]{}!]/g, "\\$&"));
    return [...new Set(all)].slice(0, MAX_SUGGESTED);
  };
  const flags = globs(() => view.cwd).map((glob) => `--exclude ${quoted(glob)}`);
  const entries = globs((top) => top).map((glob) => JSON.stringify(glob));
  return [
    `To leave test fixtures out of one run: ${flags.join(" ")}`,
    ...(view.mayIgnore ? [`Or for good, in the project's top .hermes.yaml: ignore: [${entries.join(", ")}]`] : []),
  ].map((line) => printable(line));
}
