import { counted } from "../platform/prose.ts";
import type { Gateway } from "./gateway.ts";
import { type Grant, grantsOf, WITHOUT_USERS } from "./grants.ts";
import type { Platform } from "./platform.ts";
import { type Reception, receptionOn } from "./strangers.ts";

/** Who can reach one platform. It counts users, and names none. */
export interface PlatformAccess {
  readonly platform: string;
  /** Undefined for the default profile. */
  readonly profile: string | undefined;
  /** Whether anyone at all is admitted, if only in groups. */
  readonly isOpen: boolean;
  /** Who is admitted, in words. */
  readonly whom: string;
  /** What the others get. */
  readonly strangers: Reception["behavior"] | undefined;
}

export function accessTo(gateway: Gateway): PlatformAccess[] {
  const { platforms, profile } = gateway;
  return platforms
    .filter(({ name }) => !WITHOUT_USERS.has(name))
    .map((platform) => {
      const grants = grantsOf(platform, gateway);
      const openings = grants.filter(({ of, ids, shadowedBy }) => of !== "bots" && ids === "anyone" && !shadowedBy);
      const opening = openings.find(({ of }) => of === "users");
      const whom = (opening ? [opening] : grants).map((grant) => admittedBy(grant, platform)).join("; ");
      return {
        platform: platform.name,
        profile: profile.name,
        isOpen: openings.length > 0,
        whom: whom || (profile.isWhole ? "nobody" : "nobody that the readable files name"),
        strangers: opening ? undefined : receptionOn(platform, gateway).behavior,
      };
    });
}

function admittedBy({ of, ids, setting, shadowedBy }: Grant, { paired, isPairedWhole }: Platform): string {
  if (!setting) return isPairedWhole ? counted(paired.length, "paired user") : "an unknown number of paired users";
  const whom =
    ids === "anyone"
      ? `${of === "bots" ? "any bot" : "anyone"}, by ${setting.name}`
      : `${counted(new Set(ids).size, "id")} in ${setting.name}`;
  return shadowedBy ? `${whom}, once ${shadowedBy.name} is unset` : whom;
}

export function accessLine({ platform, profile, whom }: PlatformAccess): string {
  return `Gateway access to ${platform}${profile ? ` in profile ${profile}` : ""}: ${whom}`;
}
