import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readEnvFile } from "../../../config/env-file.ts";
import { ignoredBy, type ProjectPolicy } from "../../../config/project.ts";
import type { Env } from "../../../platform/env.ts";
import { quietly } from "../../../platform/errors.ts";
import { Git } from "../../../platform/git.ts";
import { displayPath, isWithin, pathBelow, repositoryRoot, upwards } from "../../../platform/paths.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { holdsSecret } from "./_env-file.ts";
import { statIfPresent } from "./_private-files.ts";
import { issueAt, type PostureIssue, type ProblemList } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

export const TRACKED_ENV: Check = defineCheck({
  id: "posture.tracked-env",
  severity: "high",
  title: "A .env file is tracked by git",
  summary: "Its secrets go to every clone, and stay in the history after the file is removed.",
  remediation: ["Run git rm --cached on it and add it to .gitignore.", "Rotate every secret that was committed."],
});

/** The names of `.env` files that should not be committed, unlike `.env.example` or `.env.test`. */
const PRIVATE_NAMES: readonly string[] = [".env", ".env.local", ".env.*.local", ".env.prod", ".env.production"];

/** Reports `.env` files that git tracks: each profile's, and those below or above the working directory in its repository. */
export function examineEnvFiles(
  profiles: readonly Profile[],
  { cwd, env, home }: ExaminedHost,
  policies: readonly ProjectPolicy[],
  problems: ProblemList,
): PostureIssue[] {
  const top = repositoryRoot(cwd);
  const ofProfiles = profiles.map((profile) => join(profile.home.profile, ".env"));
  const above = [...upwards(cwd)]
    .filter((folder) => top !== undefined && isWithin(folder, top))
    .map((folder) => join(folder, ".env"));
  const ignores = policies.map((policy) => ignoredBy(policy, cwd));
  const ofProject = [...above, ...(top === undefined ? [] : trackedBelow(cwd, env))].filter(
    (path) => !ignores.some((isIgnored) => upwards(path).some(isIgnored)),
  );

  return [...new Set([...ofProfiles, ...ofProject])].flatMap((path) => {
    const isOfProfile = ofProfiles.includes(path);
    const isExposed = problems.attempt(path, () => {
      // A Python venv is often called .env, and some frameworks commit one that holds only defaults.
      if (!statIfPresent(path)?.isFile()) return false;
      return (isOfProfile || readEnvFile(path, {})?.some(holdsSecret)) && isTracked(path, env);
    });
    const name = isOfProfile ? pathBelow(path, home.root) : `project:${displayPath(path, top ?? cwd)}`;
    return isExposed ? [issueAt(TRACKED_ENV, { path, name }, "is in git's index")] : [];
  });
}

function trackedBelow(folder: string, env: Env): string[] {
  const pathspecs = PRIVATE_NAMES.map((name) => `:(glob)**/${name}`);
  // Without a working git there may be no .env at all. If one is at hand, asking about it reports the failure.
  const names = quietly(() => gitIn(folder, env).records("ls-files", "-z", "--", ...pathspecs)) ?? [];
  return names.map((name) => join(folder, name));
}

/** Whether git tracks a file or, for a link, its target: a dotfile manager keeps the content in its own repository. */
function isTracked(path: string, env: Env): boolean {
  const real = realpathSync(path);
  if (repositoryRoot(dirname(real)) === undefined) return false;
  return gitIn(dirname(real), env).records("--literal-pathspecs", "ls-files", "-z", "--", basename(real)).length > 0;
}

function gitIn(folder: string, env: Env): Git {
  // Inside a git hook, these name the repository that is being committed to.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...others } = env;
  return new Git(folder, others);
}
