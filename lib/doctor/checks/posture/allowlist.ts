import { expandedText } from "../../../config/tree.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import type { AllowlistFault } from "./_allowlist-judge.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

export const ALLOWLIST_CHECKS: Readonly<Record<AllowlistFault["kind"], Check>> = {
  broad: defineCheck({
    id: "posture.allowlist-broad",
    severity: "high",
    title: "An allowlist entry approves more than it seems to",
    summary: "Dangerous commands that it does not name run unasked too.",
    remediation: ["Replace it with the exact commands that you need. hermes approvals revoke removes an entry."],
  }),
  destructive: defineCheck({
    id: "posture.allowlist-destructive",
    severity: "high",
    title: "An allowlist entry approves a whole class of destructive commands",
    summary: "One mistaken or injected command of that class runs unasked, and cannot be undone.",
    remediation: ["Replace it with the exact commands that you need. hermes approvals revoke removes an entry."],
  }),
  ineffective: defineCheck({
    id: "posture.allowlist-ineffective",
    severity: "low",
    title: "An allowlist entry has no effect",
    summary: "It approves nothing, so the list does not say what its author believes.",
    remediation: ["Remove it with hermes approvals revoke, or write a rule's key, an exact command or a glob."],
  }),
};

export async function examineAllowlist(profile: Profile, host: ExaminedHost): Promise<PostureIssue[]> {
  const entries = profile.items("command_allowlist");
  if (entries.length === 0) return [];
  // The shell parser and the command rules take longer to load than all the other checks take to run.
  const judge = new (await import("./_allowlist-judge.ts")).AllowlistJudge(profile, host);
  return entries.flatMap((entry) => {
    const fault = judge.faultOf(expandedText(entry.value, host.env));
    return fault ? [issueAt(ALLOWLIST_CHECKS[fault.kind], entry, fault.detail)] : [];
  });
}
