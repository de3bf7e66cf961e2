// What sets a project's own routine apart, and what still counts in it.

import { posix } from "node:path";
import { quietly } from "../../../platform/errors.ts";
import { Git } from "../../../platform/git.ts";
import { isWithin, pathBelow, repositoryRoot } from "../../../platform/paths.ts";
import { findPaths } from "../../../shell/launchers/find.ts";
import { type Invocation, UNKNOWN } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { transferOf } from "../_files.ts";
import { isTemporary } from "../_targets.ts";
import { type CommandHost, launchersOf, type RuleContext, textsOf } from "../context.ts";
import type { Hit } from "../rule.ts";
import { deletionsIn } from "./_calls.ts";
import { MAX_SCRIPT_BYTES, scriptText } from "./_source.ts";

/** Rules about data that is never the project's own build output. */
const LOSES_DATA =
  /^(?:db\.(?!stop)|git\.|container\.volume-remove|cloud\.(?:\w+-)?delete$|disk\.layout|secret\.delete|write\.(?:hermes-)?delete)/;
/** Rules for which it depends on the path. */
const LOSES_FILES = /^(?:fs\.|script\.deletes)/;
const CACHE = /\/(?:\.cache|Caches|DerivedData|node_modules)(?:\/|$)/;
const DATA_IN_PROJECT = /\/\.git(?:\/(?!hooks)|$)|\/(?![^/]*(?:test|tmp|temp))[^/*]*\.(?:db|sqlite3?)$/;

/** What a file held at the last commit. The files of a user's own set-up, such as `~/.bashrc`, count as they are. */
export function settledText(written: string, { env, home, paths }: CommandHost): string | undefined {
  const path = paths.places.landingOrSelf(written);
  const root = repositoryRoot(posix.dirname(path));
  const isSetUp = written.startsWith(`${home.user}/.`) && (root === undefined || root === home.user);
  if (isSetUp || written.includes("/node_modules/")) return scriptText(path);
  if (root === undefined) return undefined;
  const git = new Git(root, { HOME: env.HOME, ...(env.PATH ? { PATH: env.PATH } : {}) });
  return quietly(() => git.text(`HEAD:${pathBelow(path, root)}`, MAX_SCRIPT_BYTES).replaceAll("\r\n", "\n"));
}

/** Whether a hit is about losing data outside the project, in a database or in git. `folder` is the script's own. */
export function losesData(hit: Hit, call: Invocation, context: RuleContext, folder: string): boolean {
  if (hit.id === "cloud.infrastructure") return call.args.some((arg) => /^-?destroy$/.test(arg));
  if (LOSES_DATA.test(hit.id)) return hit.tier !== "ordinary";
  if (!LOSES_FILES.test(hit.id)) return false;
  if (call.isRemote)
    return (
      launchersOf(call).some(({ program }) => program === "ssh") &&
      targetsOf(call, context).some((text) => /^\/(?!tmp\/)/.test(text))
    );
  const { home, env } = context.host;
  const project = repositoryRoot(folder) ?? folder;
  return targetsOf(call, context).some((text) => {
    const path = pathOf(text, call.cwd);
    if (path.startsWith(UNKNOWN) || CACHE.test(path)) return false;
    if (isWithin(path, project)) return DATA_IN_PROJECT.test(path) || (path === project && call.program === "rm");
    // The home may itself lie in a temporary folder.
    return isWithin(path, home.user) || !isTemporary(`${path}/`, env.TMPDIR);
  });
}

/** The paths that a call deletes or empties. */
function targetsOf(call: Invocation, { host, writesOf }: RuleContext): string[] {
  const { program, code, argv, cwd } = call;
  if (code?.text !== undefined)
    return deletionsIn(code.text, code.language, { home: host.home.user, path: `${cwd}/-` }).map(({ path }) => path);
  if (/^g?find$/.test(program)) return textsOf(findPaths(call));
  if (program === "rsync") return [transferOf(call).destination?.text ?? "."];
  const changed = textsOf(writesOf(call).map(({ target }) => target)).filter((text) => !text.startsWith("/dev/"));
  const operands = /rm$|rimraf|del-cli|shred|mv/.test(program)
    ? textsOf(argv.slice(1)).filter((text) => /^[^-]/.test(text))
    : undefined;
  return operands ?? changed;
}
