import { basename, dirname, join } from "node:path";
import { isWithin, statOf, upwards } from "../../platform/paths.ts";
import { findProgram } from "../../platform/programs.ts";
import type { Invocation, Word } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import type { RuleContext } from "./context.ts";

const BUILD_FOLDER =
  /^(?:node_modules|dist|build|out|target|coverage|htmlcov|__pycache__|\.(?:next|nuxt|svelte-kit|turbo|parcel-cache|gradle|tox|pytest_cache|mypy_cache|ruff_cache))$/;
/** Programs that cannot put anything of value into a build folder before it is deleted. */
const REARRANGES_NOTHING = /^(?:|cd|rm|echo|ls|pwd|test|\[|true|set|sh|bash|time|nice|env|command|timeout)$/;

/** Whether a word names an existing, git-ignored build folder in the repository that the command line starts in. */
export function isDisposable({ text }: Word, call: Invocation, context: RuleContext): boolean {
  const path = pathOf(text, call.cwd);
  if (call.isRemote || !BUILD_FOLDER.test(basename(path)) || /(?:^|\/)\.\.\//.test(text.replace(/^(?:\.\.\/)+/, "")))
    return false;
  const { invocations } = context.analysis;
  if (!invocations.slice(0, invocations.indexOf(call)).every(({ program }) => REARRANGES_NOTHING.test(program)))
    return false;
  const { places } = context.host.paths;
  const repository = [...upwards(places.landingOrSelf(context.cwd))].find((folder) => statOf(join(folder, ".git")));
  const folder = join(places.landingOrSelf(dirname(path)), basename(path));
  if (!repository || !isWithin(folder, repository) || !statOf(folder)?.isDirectory() || statOf(join(folder, ".git")))
    return false;
  return isIgnoredAndUntracked(folder, context);
}

/** Whether git ignores a folder and tracks nothing in it. `check-ignore` says no if any file is tracked. */
function isIgnoredAndUntracked(folder: string, { host: { env } }: RuleContext): boolean {
  const git = findProgram("git", env);
  // The checkout is untrusted, and its fsmonitor setting names a program.
  const argv = ["-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", basename(folder)];
  return (
    git !== undefined &&
    Bun.spawnSync([git, ...argv], { cwd: dirname(folder), env: { HOME: env.HOME }, timeout: 2000 }).success
  );
}
