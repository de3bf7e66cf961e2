// Whether the global hook reaches the repository that one is in. It is all read and none of it run.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { quietly } from "../../platform/errors.ts";
import { Git } from "../../platform/git.ts";
import { displayPath } from "../../platform/paths.ts";
import type { HookSite } from "../target.ts";
import { isGlobalFolder } from "./_global-folder.ts";
import { hooksPaths } from "./_hooks-path.ts";
import { type HookLayout, layoutOf, snippetOf } from "./_layout.ts";
import { obstaclesIn } from "./_obstacles.ts";
import { scriptAt } from "./_script.ts";

/** The hook managers that a repository has a config for, but that are not installed in it. */
function idleManagers({ root, live, lefthook, active }: HookLayout): string[] {
  const isPreCommitIdle = existsSync(join(root, ".pre-commit-config.yaml")) && !/by pre-commit/.test(scriptAt(live));
  return [...(isPreCommitIdle ? ["pre-commit"] : []), ...(lefthook && active !== lefthook ? ["lefthook"] : [])];
}

/** Why commits in the current repository go unchecked, and what else is worth knowing there. Nothing outside a repository. */
export function reachHere(site: HookSite): { obstacles: string[]; notes: string[] } {
  const layout = quietly(() => layoutOf(site));
  const winner = hooksPaths(new Git(site.cwd, site.env)).at(-1);
  if (!layout || !winner) return { obstacles: [], notes: [] };
  if (isGlobalFolder(resolve(layout.root, winner.value))) {
    const advice = (name: string): string =>
      `${name} is configured here, but not installed. Install it with: GIT_CONFIG_GLOBAL=/dev/null ${name} install`;
    return { obstacles: [], notes: idleManagers(layout).map(advice) };
  }
  const origin = winner.origin === "command line" ? "the environment" : displayPath(winner.origin, site.cwd);
  const fact = `In this repository, core.hooksPath is ${winner.value} (from ${origin}), which wins over the global hook.`;
  return snippetOf(layout) !== undefined && obstaclesIn(layout, site).length === 0
    ? { obstacles: [], notes: [`${fact} Its own hook runs hermes.`] }
    : { obstacles: [`${fact} To check its commits: hermes hook install git`], notes: [] };
}
