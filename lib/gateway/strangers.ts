import { type WrittenValue, wordOf } from "../config/written.ts";
import type { GatewayFiles, Platform } from "./platform.ts";

const BEHAVIORS = ["pair", "decline", "ignore"] as const;
type Behavior = (typeof BEHAVIORS)[number];

/** What the gateway does with a direct message from someone whom it does not admit. */
export interface Reception {
  readonly behavior: Behavior;
  /** The setting that decides, unless a default does. */
  readonly setting?: WrittenValue;
}

export const REPLIES: Readonly<Record<Behavior, string>> = {
  pair: "a pairing code",
  decline: "a refusal",
  ignore: "silence",
};

const BEHAVIOR_UNDER_POLICY: ReadonlyMap<string, Behavior> = new Map([
  ["pairing", "pair"],
  ["allowlist", "ignore"],
  ["disabled", "ignore"],
]);

export function receptionOn(platform: Platform, { profile, globalList }: GatewayFiles): Reception {
  const own = chosenBy(platform.dmBehavior);
  if (own) return own;
  if (platform.name === "email") return { behavior: "ignore" };
  const global = chosenBy(
    profile.setting("unauthorized_dm_behavior") ?? profile.setting("gateway.unauthorized_dm_behavior"),
  );
  // The gateway cannot tell a global `pair` from its default, so a list outweighs that.
  if (global && global.behavior !== "pair") return global;
  const [policy] = platform.dmPolicies;
  const behavior = BEHAVIOR_UNDER_POLICY.get(wordOf(policy));
  if (policy && behavior) return { behavior, setting: policy };
  const list = platform.lists.find(({ of, isVariable }) => isVariable && of !== "roles") ?? globalList;
  return list ? { behavior: "ignore", setting: list } : { behavior: "pair" };
}

function chosenBy(setting: WrittenValue | undefined): Reception | undefined {
  const behavior = BEHAVIORS.find((each) => each === wordOf(setting));
  return setting && behavior && { behavior, setting };
}
