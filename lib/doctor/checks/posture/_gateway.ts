import { idsIn, isOn, type Platform, platformsOf } from "./_platforms.ts";
import type { ProblemList, SettingSource, WrittenValue } from "./_source.ts";
import type { Profile } from "./profile.ts";

/** A profile's messaging gateway. */
export interface Gateway {
  /** A setting that shows that the profile has a gateway. */
  readonly evidence: SettingSource;
  /** The platforms that are connected, or that let someone in. */
  readonly platforms: readonly Platform[];
  readonly globalList: WrittenValue | undefined;
  readonly globalAllowAll: WrittenValue | undefined;
}

/** A profile's gateway, if it has one. Hermes Agent's defaults do not count: they name every platform, but connect none. */
export function gatewayOf(profile: Profile, root: Profile, problems: ProblemList): Gateway | undefined {
  const evidenceOf = ({ connection, allowAll, lists, policies }: Platform): SettingSource | undefined =>
    connection ?? allowAll ?? lists[0] ?? policies.find(isOpenPolicy);
  const platforms = platformsOf(profile, problems).filter(evidenceOf);
  const globalList = profile.variables("GATEWAY_ALLOWED_USERS").find((list) => idsIn(list).length > 0);
  const globalAllowAll = globalAllowAllOf(profile, root);
  const evidence = platforms.map(evidenceOf)[0] ?? globalList ?? globalAllowAll;
  return evidence && { evidence, platforms, globalList, globalAllowAll };
}

export function isOpenPolicy({ value }: WrittenValue): boolean {
  return typeof value === "string" && value.trim().toLowerCase() === "open";
}

/** The setting that lets everyone in on every platform. The variable wins over config.yaml, even when it says no. */
function globalAllowAllOf(profile: Profile, root: Profile): WrittenValue | undefined {
  const [variable] = profile.variables("GATEWAY_ALLOW_ALL_USERS");
  if (variable) return isOn(variable) ? variable : undefined;
  // A gateway that serves several profiles takes this key from the default profile's config.yaml alone.
  if (profile !== root && switchedOn(root, "multiplex_profiles")) return undefined;
  return switchedOn(profile, "allow_all_users");
}

function switchedOn({ setting }: Profile, key: string): WrittenValue | undefined {
  return [`gateway.${key}`, key].flatMap((each) => setting(each) ?? []).find(isOn);
}
