// The other manifests of a workspace, which an install at its root or in any member goes by too.

import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { parseToml, valueAt } from "../../platform/data.ts";
import { quietly } from "../../platform/errors.ts";
import { pathBelow, pathsIn, statOf } from "../../platform/paths.ts";
import { MIB, readText } from "../../platform/read.ts";
import { takeInventory } from "../inventory/scan.ts";
import { exists, type Project } from "./_project.ts";
import type { InstallPlan } from "./plan.ts";

const HAS_WORKSPACES = /^(?:npm|pnpm|yarn|bun|deno|uv|cargo)$/;
/** Folders that a wildcard is not followed into. */
const SKIPPED = /^(?:\.|node_modules$)/;
/** How many folders are listed in the search for members. */
const MAX_FOLDERS = 2000;

const Globs = v.fallback(v.array(v.string()), []);

/** The manifests of the workspace's members, and pnpm's file of catalogs, beyond the project's own files. */
export function siblingsOf(plan: InstallPlan, { manifest, lockfile, workspace }: Project): string[] {
  if (manifest === undefined || !plan.project || !HAS_WORKSPACES.test(plan.manager)) return [];
  const { manifests } = plan.project;
  const root = dirname(lockfile ?? manifest);
  const manifestsIn = (folder: string): string[] => manifests.map((name) => join(folder, name)).filter(exists);
  const declaring = plan.manager === "pnpm" ? [join(root, "pnpm-workspace.yaml")].filter(exists) : manifestsIn(root);
  const globs = declaring.flatMap(globsIn).map((glob) => glob.replace(/^(!?)\.\/|\/$/g, "$1"));
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => new Bun.Glob(glob.slice(1)));
  const budget = { folders: MAX_FOLDERS };
  const members = globs
    .flatMap((glob) => (glob.startsWith("!") ? [] : foldersMatching(root, glob.split("/"), budget)))
    .filter(
      (folder) =>
        !excluded.some((glob) => glob.match(pathBelow(folder, root)) || glob.match(`${pathBelow(folder, root)}/`)),
    );
  return [...new Set([...declaring, ...members.flatMap(manifestsIn)]).difference(new Set([manifest, ...workspace]))];
}

/** The members that a file declares. One that is left out starts with `!`. */
function globsIn(path: string): readonly string[] {
  if (!path.endsWith(".toml"))
    return takeInventory({ trees: [{ path }], venvs: [] }).sources.flatMap(({ members = [] }) => members);
  const table = quietly(() => parseToml(readText(path, MIB)));
  const workspace = valueAt(table, ...(basename(path) === "Cargo.toml" ? [] : ["tool", "uv"]), "workspace");
  const listed = (key: string): string[] => v.parse(Globs, valueAt(workspace, key));
  return [...listed("members"), ...listed("exclude").map((glob) => `!${glob}`)];
}

function foldersMatching(folder: string, parts: readonly string[], budget: { folders: number }): string[] {
  const [part, ...rest] = parts;
  if (part === undefined) return [folder];
  if (!/[*?[{]/.test(part)) return foldersMatching(join(folder, part), rest, budget);
  if (budget.folders-- <= 0) return [];
  const glob = new Bun.Glob(part);
  const below = pathsIn(folder)
    .filter((path) => !SKIPPED.test(basename(path)) && glob.match(basename(path)) && statOf(path)?.isDirectory())
    .flatMap((path) => foldersMatching(path, part === "**" ? parts : rest, budget));
  return part === "**" ? [...foldersMatching(folder, rest, budget), ...below] : below;
}
