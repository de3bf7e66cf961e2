import { dirname, join } from "node:path";
import type { Invocation } from "../../shell/types.ts";
import { UNKNOWN } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import type { Project } from "./_project.ts";
import { exists, folderOf, isInstalled, isNewer, lacksModules, projectOf } from "./_project.ts";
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
  return project?.isFrozen ? found.lockfile !== undefined : isLocked(found) && !mayFollowChanges(plan);
}

function isOutOfSight(script: string, { stdin }: Invocation): boolean {
  return script === "-" ? stdin?.text === undefined : /^https?:/.test(script);
}

function isLocked({ manifest, lockfile, workspace }: Project): boolean {
  return lockfile !== undefined && ![manifest ?? lockfile, ...workspace].some((path) => isNewer(path, lockfile));
}

function isOutOfDate(plan: InstallPlan, project: Project): boolean {
  const { manifest, lockfile } = project;
  if (manifest === undefined) return false;
  if (plan.needs === "node_modules") return lacksModules(plan, project);
  return !isLocked(project) || (plan.needs === ".venv" && !exists(join(dirname(lockfile ?? manifest), ".venv")));
}
