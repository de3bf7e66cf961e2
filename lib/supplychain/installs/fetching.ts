import { dirname, join } from "node:path";
import type { Invocation } from "../../shell/types.ts";
import { UNKNOWN } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import { importsPackage } from "./_imports.ts";
import { siblingsOf } from "./_members.ts";
import type { Project } from "./_project.ts";
import { exists, folderOf, isEditedSince, isInstalled, lacksModules, nearest, projectOf } from "./_project.ts";
import { metadataOf } from "./_python.ts";
import { mayFollowChanges } from "./_steps.ts";
import type { InstallPlan } from "./plan.ts";

/** Whether a plan may fetch packages on this machine, which is when the install firewall stands in its way. */
export function mayFetch(plan: InstallPlan): boolean {
  const { call, specs, requests, lists = [], script, needs } = plan;
  if (call.isRemote || plan.isDeferred) return false;
  const folder = folderOf(plan);
  const isUnsure = (path: string): boolean => pathOf(path, folder).includes(UNKNOWN) || mayFollowChanges(plan);
  if (plan.prefersLocal && specs.length > 0)
    return requests.length < specs.length || !requests.every((each) => isInstalled(each, folder)) || isUnsure(".");
  if (specs.length + lists.length > 0 || !(plan.isRunner || needs)) return true;
  if (script !== undefined && (isOutOfSight(script, call) || isUnsure(script) || metadataOf(plan, script).length > 0))
    return true;
  if (!plan.project) return false;
  return needs === undefined || isUnsure(plan.project.folder ?? ".") || isOutOfDate(plan, projectOf(plan));
}

/** Whether a plan installs only what an existing lockfile pins. */
export function isSettled(plan: InstallPlan): boolean {
  const { call, specs, lists = [], groups = [], project, script } = plan;
  const additions = [specs, lists, groups, project?.renewed ?? [], metadataOf(plan, script)];
  if (call.isRemote || additions.some(({ length }) => length > 0) || (script && isOutOfSight(script, call)))
    return false;
  const found = projectOf(plan);
  return project?.isFrozen ? found.lockfile !== undefined : isLocked(plan, found) && !mayFollowChanges(plan);
}

function isOutOfSight(script: string, { stdin }: Invocation): boolean {
  return script === "-" ? stdin?.text === undefined : /^https?:/.test(script);
}

function isLocked(plan: InstallPlan, project: Project): boolean {
  const { manifest, lockfile, workspace } = project;
  if (lockfile === undefined) return false;
  return ![manifest ?? lockfile, ...workspace, ...siblingsOf(plan, project)].some((path) =>
    isEditedSince(path, lockfile),
  );
}

function isOutOfDate(plan: InstallPlan, project: Project): boolean {
  const { manifest, lockfile } = project;
  if (manifest === undefined) return fetchesImports(plan);
  if (plan.needs === "node_modules") return lacksModules(plan, project, () => siblingsOf(plan, project));
  return !isLocked(plan, project) || (plan.needs === ".venv" && !exists(join(dirname(lockfile ?? manifest), ".venv")));
}

/** Whether a program outside any project imports a package. Bun fetches none below a node_modules. */
function fetchesImports(plan: InstallPlan): boolean {
  if (plan.entry === undefined) return false;
  const entry = pathOf(plan.entry, pathOf(plan.project?.folder ?? ".", folderOf(plan)));
  return !(plan.manager === "bun" && nearest(["node_modules"], dirname(entry))) && importsPackage(entry);
}
