import { type WrittenValue, wordOf } from "../config/written.ts";
import { type Allowlist, type GatewayFiles, idsIn, isWildcard, type Platform } from "./platform.ts";

export type Step =
  "bots" | "platform-allow-all" | "pairing" | "platform-allowlist" | "global-allowlist" | "global-allow-all";

/** One step of the gateway's order that lets someone in. */
export interface Grant {
  readonly step: Step;
  readonly of: Allowlist["of"] | "bots";
  readonly ids: readonly string[] | "anyone";
  /** Undefined for pairing. */
  readonly setting?: WrittenValue;
  /** The setting that keeps the gateway from reaching this step. */
  readonly shadowedBy?: WrittenValue | undefined;
}

/** The platforms that have no users to list: their callers prove themselves with a key or a signature. */
export const WITHOUT_USERS: ReadonlySet<string> = new Set(["api_server", "homeassistant", "relay", "webhook"]);

/** The ways onto a platform, in the gateway's order. Any one of them admits. */
export function grantsOf(platform: Platform, { globalList, globalAllowAll }: GatewayFiles): Grant[] {
  const { allowAll, allowBots, paired, isPairedWhole, lists, dmPolicies } = platform;
  const ownVariable = lists.find(({ of, isVariable }) => of === "users" && isVariable);
  const ownPolicy = dmPolicies.slice(0, 1).find((policy) => wordOf(policy) === "allowlist");
  const listed = (step: Step, of: Grant["of"], setting: WrittenValue): Grant => ({
    step,
    of,
    setting,
    ids: isWildcard(setting) ? "anyone" : idsIn(setting),
  });
  const grants: (Grant | undefined)[] = [
    allowAll && { step: "platform-allow-all", of: "users", ids: "anyone", setting: allowAll },
    paired.length > 0 || !isPairedWhole ? { step: "pairing", of: "users", ids: paired } : undefined,
    ...lists.map((list) => ({
      ...listed("platform-allowlist", list.of, list),
      shadowedBy: list.of === "users" && !list.isVariable ? ownVariable : undefined,
    })),
    globalList && listed("global-allowlist", "users", globalList),
    globalAllowAll && {
      step: "global-allow-all",
      of: "users",
      ids: "anyone",
      setting: globalAllowAll,
      shadowedBy: ownVariable ?? globalList ?? ownPolicy,
    },
    allowBots && { step: "bots", of: "bots", ids: "anyone", setting: allowBots },
  ];
  return grants.filter((grant) => grant !== undefined);
}
