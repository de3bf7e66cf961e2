import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { findProjectPolicy, findVenvs, type Home, ignoredBy, type ProjectPolicy } from "../config/mod.ts";
import { redact } from "../guards/mod.ts";
import { causeOf, type Env, isMissing, UsageError } from "../platform/mod.ts";
import { type Inventory, takeInventory } from "../supplychain/mod.ts";

export interface Surroundings {
  readonly home: Home;
  readonly env: Env;
  readonly cwd: string;
}

/** The packages in scope, and the project policies that speak for them. */
export interface Survey extends Inventory {
  readonly policies: readonly ProjectPolicy[];
}

/** Lists the packages under `paths`; with none, those of the working tree and the Python environments in use. */
export async function survey(
  paths: readonly string[],
  { home, env, cwd }: Surroundings,
  onFolder?: (path: string) => void,
): Promise<Survey> {
  const policies = new Map<string, ProjectPolicy>();
  const trees = [];
  for (const given of paths.length > 0 ? paths : ["."]) {
    const path = resolve(cwd, given);
    const policy = await findProjectPolicy(folderOf(path, given), cwd);
    if (policy) policies.set(policy.path, policy);
    trees.push({ path, isIgnored: policy && ignoredBy(policy, path) });
  }
  const venvs = paths.length > 0 ? { folders: [], problems: [] } : findVenvs(home, env, cwd);
  const inventory = takeInventory({ trees, venvs: venvs.folders, onFolder });
  // A parser's complaint may quote the file.
  const problems = [...inventory.problems, ...venvs.problems].map(({ path, message }) => ({
    path,
    message: redact(message),
  }));
  return { ...inventory, problems, policies: [...policies.values()] };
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
