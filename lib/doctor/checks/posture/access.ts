import { type WrittenValue, wordOf } from "../../../config/written.ts";
import { counted } from "../../../platform/prose.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { type Gateway, idsIn, isOpenPolicy, type Platform } from "./_gateway.ts";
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

/** The platforms that have no users to list: their callers prove themselves with a key or a signature. */
const WITHOUT_USERS: ReadonlySet<string> = new Set(["api_server", "homeassistant", "relay", "webhook"]);

/** One step of the authorization order that lets someone in. */
interface Grant {
  readonly whom: string;
  /** The setting, if it lets in anyone at all. */
  readonly opening?: WrittenValue;
}

/** The ways onto a platform, in the gateway's order: its allow-all flag, pairing, its lists, the global list, the global flag. */
function grantsOf({ allowAll, paired, lists }: Platform, { globalList, globalAllowAll }: Gateway): Grant[] {
  const anyone = (opening: WrittenValue): Grant => ({ whom: `anyone, by ${opening.name}`, opening });
  const listed = (list: WrittenValue): Grant =>
    isWildcard(list) ? anyone(list) : { whom: `${counted(new Set(idsIn(list)).size, "id")} in ${list.name}` };
  return [
    ...(allowAll ? [anyone(allowAll)] : []),
    ...(paired === 0 ? [] : [{ whom: paired ? counted(paired, "paired user") : "an unknown number of paired users" }]),
    ...[...lists, ...(globalList ? [globalList] : [])].map(listed),
    ...(globalAllowAll ? [anyone(globalAllowAll)] : []),
  ];
}

function isWildcard(list: WrittenValue): boolean {
  return idsIn(list).includes("*");
}

function admitsBots({ allowBots }: Platform): WrittenValue | undefined {
  return ["all", "mentions"].includes(wordOf(allowBots)) ? allowBots : undefined;
}

/** A line for each platform, which says who can reach it. It counts users, and names none. */
export function describeAccess(gateway: Gateway, profile: Profile): string[] {
  return gateway.platforms
    .filter(({ name }) => !WITHOUT_USERS.has(name))
    .map((platform) => {
      const grants = grantsOf(platform, gateway);
      const opening = grants.find((grant) => grant.opening);
      const bots = admitsBots(platform);
      const some = [...grants.map(({ whom }) => whom), ...(bots ? [`any bot, by ${bots.name}`] : [])].join("; ");
      const whom = opening?.whom ?? (some || (profile.isWhole ? "nobody" : "nobody that the readable files name"));
      return `Gateway access to ${platform.name}${profile.name ? ` in profile ${profile.name}` : ""}: ${whom}`;
    });
}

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
  const { name, connection, allowAll, lists, policies } = platform;
  const bots = admitsBots(platform);
  const consequence =
    (allowAll ?? gateway.globalAllowAll)
      ? `${name} takes every sender`
      : "the gateway will not start without an allow-all flag";
  const admitsNobody = profile.isWhole && !WITHOUT_USERS.has(name) && !bots && grantsOf(platform, gateway).length === 0;
  return [
    ...openings(allowAll, lists, name),
    ...policies
      .filter(isOpenPolicy)
      .map((policy) => issueAt(ACCESS_CHECKS.openPolicy, policy, `is open, so ${consequence}`)),
    ...(bots ? [issueAt(ACCESS_CHECKS.bots, bots, `lets any bot in on ${name}`)] : []),
    ...(connection && admitsNobody
      ? [issueAt(ACCESS_CHECKS.nobody, { ...connection, name }, "has no listed or paired user")]
      : []),
  ];
}
