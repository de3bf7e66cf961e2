import type { HookSite, HookTarget } from "../target.ts";
import { GIT_TARGET } from "./hook.ts";

export const GLOBAL_GIT_TARGET: HookTarget = GIT_TARGET;
export function globalGitConfigPath(site: HookSite): string {
  return site.home.user;
}
