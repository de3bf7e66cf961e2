import type { RunContext } from "../config/home.ts";
import { isWithin, landingPath, repositoryRoot } from "../platform/paths.ts";

type Start = Pick<RunContext, "cwd" | "home">;

/** The repository that a command starts in, unless that is a home full of dotfiles. */
export function projectRoot({ cwd, home }: Start): string | undefined {
  const root = repositoryRoot(cwd);
  return root === undefined || isWithin(landingPath(home.user), root) ? undefined : root;
}

/** The checkout that a sandbox works in: that repository, or else the folder. */
export function checkoutOf(start: Start): string {
  return projectRoot(start) ?? start.cwd;
}
