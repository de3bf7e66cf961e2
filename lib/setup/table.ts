import { FEED } from "./_feed.ts";
import { AGENT_HOOKS, COMMIT_HOOK, SHIMS } from "./_hooks.ts";
import { MINIMUM_AGE, REFRESH } from "./_settings.ts";
import type { Protection } from "./protection.ts";

/** Every protection, in the order in which it is turned on. The feed is last, since it takes minutes. */
export const PROTECTIONS: readonly Protection[] = [SHIMS, MINIMUM_AGE, ...AGENT_HOOKS, COMMIT_HOOK, REFRESH, FEED];
