import type { RunContext } from "../config/home.ts";
import { isWithin, landingPath, repositoryRoot } from "../platform/paths.ts";

/** The checkout that a sandbox works in: its repository, unless that is a home's dotfiles, or else the folder. */
export function checkoutOf({ cwd, home }: Pick<RunContext, "cwd" | "home">): string {
  const root = repositoryRoot(cwd);
  return root === undefined || isWithin(landingPath(home.user), root) ? cwd : root;
}
