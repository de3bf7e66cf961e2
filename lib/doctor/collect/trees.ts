import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { asAllowed, findProjectPolicy, ignoredBy, type ProjectPolicy } from "../../config/project.ts";
import type { Settings } from "../../config/schema.ts";
import { causeOf, isMissing, quietly, UsageError } from "../../platform/errors.ts";
import type { Exclusions } from "./exclusions.ts";

/** A PATH to scan, with the `.hermes.yaml` that applies to it. */
export interface Tree {
  readonly path: string;
  /** The path itself, or a file's folder. */
  readonly folder: string;
  readonly isFile: boolean;
  readonly policy: ProjectPolicy | undefined;
  readonly isIgnored: ((path: string) => boolean) | undefined;
}

interface TreeOptions {
  readonly policyFrom?: string | undefined;
  readonly settings: Settings;
  readonly exclusions?: Exclusions | undefined;
}

/** The PATHs that were named, or else this folder. `policyFrom` is a git revision to take `.hermes.yaml` from. */
export async function treesAt(
  paths: readonly string[],
  { env, cwd }: RunContext,
  { policyFrom, settings, exclusions }: TreeOptions,
): Promise<Tree[]> {
  const trees: Tree[] = [];
  for (const given of paths.length === 0 ? ["."] : paths) {
    const path = resolve(cwd, given);
    const folder = folderOf(path, given);
    const read =
      policyFrom === undefined ? undefined : (await import("./git-files.ts")).policyAt(policyFrom, folder, env, cwd);
    const policy = asAllowed(await findProjectPolicy(folder, cwd, read), settings);
    const byPolicy = policy && ignoredBy(policy, path);
    const isIgnored = exclusions?.besides(byPolicy, path) ?? byPolicy;
    trees.push({ path, folder, isFile: folder !== path, policy, isIgnored });
  }
  return trees;
}

export function policiesOf(trees: readonly Pick<Tree, "policy">[]): ProjectPolicy[] {
  return [...new Map(trees.flatMap(({ policy }) => (policy ? [[policy.path, policy] as const] : []))).values()];
}

export function isIgnoredIn(trees: readonly Tree[], path: string): boolean {
  return trees.some(({ isIgnored }) => isIgnored?.(path));
}

export function isFolder(path: string): boolean {
  return quietly(() => statSync(path).isDirectory()) ?? false;
}

function folderOf(path: string, given: string): string {
  if (given === "") throw new UsageError("an empty PATH names nothing to scan");
  try {
    return statSync(path).isDirectory() ? path : dirname(path);
  } catch (error) {
    if (isMissing(error)) throw new UsageError(`${given}: ${causeOf(error)}`);
    // The scan itself reports a path that is there but cannot be read.
    return dirname(path);
  }
}
