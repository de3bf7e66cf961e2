import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { repositoryRoot, statOf, upwards } from "../../platform/paths.ts";
import { MIB, readText } from "../../platform/read.ts";
import { UNKNOWN } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import { hasMember } from "../inventory/reconcile.ts";
import { takeInventory } from "../inventory/scan.ts";
import { isRemovedBefore, mayBeRemovedBefore } from "./_steps.ts";
import type { InstallPlan } from "./plan.ts";
import type { RequestedPackage } from "./types.ts";

/** The files of the project that an install works on, as far as they exist. */
export interface Project {
  readonly manifest?: string | undefined;
  readonly lockfile?: string | undefined;
  /** The files that declare the workspace above, if the lockfile is that workspace's. */
  readonly workspace: readonly string[];
}

/** The folder that a plan's relative paths start from. */
export function folderOf({ folder, call }: InstallPlan): string {
  return pathOf(folder ?? ".", call.cwd);
}

export function exists(path: string): boolean {
  return !path.includes(UNKNOWN) && existsSync(path);
}

export function nearest(names: readonly string[], start: string, isThere = exists): string | undefined {
  if (start.includes(UNKNOWN)) return undefined;
  return upwards(start)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(isThere);
}

/** `npx tsc` runs the project's TypeScript, not the package that is called tsc. */
export function isInstalled({ name, version, range }: RequestedPackage, cwd: string): boolean {
  const places = [join("node_modules", ".bin", name), join("node_modules", name, "package.json")];
  return version === null && range === "" && nearest(places, cwd) !== undefined;
}

/** Finds a plan's project. A lockfile that an earlier step removes is left out. */
export function projectOf(plan: InstallPlan): Project {
  if (!plan.project) return { workspace: [] };
  const { manifests, lockfiles, folder = ".", workspaceMark } = plan.project;
  const start = pathOf(folder, folderOf(plan));
  const stays = (path: string): boolean => exists(path) && !isRemovedBefore(plan, path, [...manifests, ...lockfiles]);
  const manifest = nearest(manifests, start, lockfiles.length === 0 ? stays : exists);
  const lockfile = nearest(lockfiles, manifest ? dirname(manifest) : start, stays);
  if (lockfile === undefined) return { manifest, workspace: [] };
  if (dirname(lockfile) === (manifest ? dirname(manifest) : start)) return { manifest, lockfile, workspace: [] };
  const workspace = [...manifests, "pnpm-workspace.yaml"].map((name) => join(dirname(lockfile), name)).filter(exists);
  const isMember = manifest !== undefined && isInWorkspace(manifest, workspace, workspaceMark);
  return isMember ? { manifest, lockfile, workspace } : { manifest, workspace: [] };
}

function isInWorkspace(manifest: string, workspace: readonly string[], mark: RegExp | undefined): boolean {
  if (mark) return !mark.test(textOf(manifest)) && workspace.some((path) => mark.test(textOf(path)));
  const { sources } = takeInventory({ trees: workspace.map((path) => ({ path })), venvs: [] });
  return sources.some((source) => hasMember(source, dirname(manifest)));
}

/** A file's text, or none. The package manager will say what is wrong with it. */
function textOf(path: string): string {
  try {
    return readText(path, MIB);
  } catch {
    return "";
  }
}

/** How long git may take from one file of a checkout to another. */
const CHECKOUT_MS = 2000;

/** Whether a manifest was changed after its lockfile. Git writes Cargo.lock just before Cargo.toml, and its index last. */
export function isEditedSince(manifest: string, lockfile: string): boolean {
  if (!isNewer(manifest, lockfile)) return false;
  const index = join(repositoryRoot(dirname(lockfile)) ?? dirname(lockfile), ".git", "index");
  const gapMs = (statOf(manifest)?.mtimeMs ?? 0) - (statOf(lockfile)?.mtimeMs ?? 0);
  return gapMs > CHECKOUT_MS || !exists(index) || isNewer(manifest, index);
}

/** Whether `path` was changed after `other`. False if either is missing. */
function isNewer(path: string, other: string): boolean {
  return (statOf(path)?.mtimeMs ?? 0) > (statOf(other)?.mtimeMs ?? Number.POSITIVE_INFINITY);
}

/** Whether a project's node_modules is missing, about to be deleted, or older than its files by pnpm's own record. */
export function lacksModules(
  plan: InstallPlan,
  { manifest, lockfile, workspace }: Project,
  siblings: () => readonly string[],
): boolean {
  if (manifest === undefined) return false;
  const own = join(dirname(lockfile ?? manifest), "node_modules");
  // Bun installs nothing if any folder above has one.
  const modules = plan.manager === "bun" ? (nearest(["node_modules"], dirname(manifest)) ?? own) : own;
  const record = join(modules, ".pnpm-workspace-state-v1.json");
  const isStale =
    plan.manager === "pnpm" &&
    exists(record) &&
    [manifest, lockfile ?? manifest, ...workspace, ...siblings()].some((path) => isNewer(path, record));
  return !exists(modules) || isStale || mayBeRemovedBefore(plan, modules);
}
