import type { WrittenValue } from "../../../config/written.ts";
import type { Gateway } from "../../../gateway/gateway.ts";
import { grantsOf, WITHOUT_USERS } from "../../../gateway/grants.ts";
import { isWildcard, openPoliciesOf, type Platform } from "../../../gateway/platform.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { Profile } from "./profile.ts";

export const ACCESS_CHECKS: Readonly<Record<"allowAll" | "openPolicy" | "bots" | "nobody", Check>> = {
  allowAll: defineCheck({
    id: "gateway.allow-all",
    severity: "critical",
    title: "Anyone can give the agent orders",
    summary: "Whoever finds the bot can use its terminal, its files and its keys, and approve their own commands.",
    remediation: ["Remove it. List your users in PLATFORM_ALLOWED_USERS, or approve them by pairing."],
  }),
  openPolicy: defineCheck({
    id: "gateway.open-policy",
    severity: "high",
    title: "A platform's own policy is open",
    summary: "Its adapter passes on every sender, and the gateway starts only if an allow-all flag confirms that.",
    remediation: ["Set the policy to allowlist, pairing or disabled."],
  }),
  bots: defineCheck({
    id: "gateway.bots",
    severity: "moderate",
    title: "Bots bypass the allowlists",
    summary: "Whoever can add a bot or a webhook to a shared chat can give the agent orders through it.",
    remediation: ["Set it to none."],
  }),
  nobody: defineCheck({
    id: "gateway.no-allowlist",
    severity: "low",
    title: "A connected platform admits nobody",
    summary: "Every message is denied, which often means that an allowlist is misspelt or in another profile.",
    remediation: ["List your users in PLATFORM_ALLOWED_USERS, or approve them by pairing."],
  }),
};

export function examineAccess(gateway: Gateway, profile: Profile): PostureIssue[] {
  const { globalList, globalAllowAll, platforms } = gateway;
  return [
    ...openings(globalAllowAll, globalList ? [globalList] : [], "every platform"),
    ...platforms.flatMap((platform) => examinePlatform(platform, gateway, profile)),
  ];
}

function openings(flag: WrittenValue | undefined, lists: readonly WrittenValue[], where: string): PostureIssue[] {
  return [
    ...(flag ? [issueAt(ACCESS_CHECKS.allowAll, flag, `lets anyone in on ${where}`)] : []),
    ...lists
      .filter(isWildcard)
      .map((list) => issueAt(ACCESS_CHECKS.allowAll, list, `holds *, which lets anyone in on ${where}`)),
  ];
}

function examinePlatform(platform: Platform, gateway: Gateway, profile: Profile): PostureIssue[] {
  const { name, connection, allowAll, lists, allowBots: bots } = platform;
  const consequence =
    (allowAll ?? gateway.globalAllowAll)
      ? `${name} takes every sender`
      : "the gateway will not start without an allow-all flag";
  const admitsNobody = profile.isWhole && !WITHOUT_USERS.has(name) && grantsOf(platform, gateway).length === 0;
  return [
    ...openings(allowAll, lists, name),
    ...openPoliciesOf(platform).map((policy) =>
      issueAt(ACCESS_CHECKS.openPolicy, policy, `is open, so ${consequence}`),
    ),
    ...(bots ? [issueAt(ACCESS_CHECKS.bots, bots, `lets any bot in on ${name}`)] : []),
    ...(connection && admitsNobody
      ? [issueAt(ACCESS_CHECKS.nobody, { ...connection, name }, "has no listed or paired user")]
      : []),
  ];
}
