import type { SkillScan } from "./scan.ts";

type Trust = "builtin" | "trusted" | "community" | "agent-created";
type SkillVerdict = "safe" | "caution" | "dangerous";
type Action = "allow" | "ask" | "block";

export interface SkillDecision {
  readonly trust: Trust;
  readonly verdict: SkillVerdict;
  readonly decision: Action;
  /** Whether only `--force` let it through. */
  readonly isForced: boolean;
  /** Whether only what could not be read holds it back. */
  readonly isIncomplete: boolean;
  readonly reason: string;
}

const POLICY: Readonly<Record<Trust, Readonly<Record<SkillVerdict, Action>>>> = {
  builtin: { safe: "allow", caution: "allow", dangerous: "allow" },
  trusted: { safe: "allow", caution: "allow", dangerous: "block" },
  community: { safe: "allow", caution: "block", dangerous: "block" },
  "agent-created": { safe: "allow", caution: "allow", dangerous: "ask" },
};

const TRUSTED =
  /^(?:https:\/\/github\.com\/|git@github\.com:)?(?:openai|anthropics|huggingface|nvidia)\/skills(?:\.git)?(?:\/[\w-][\w.-]*)*\/?$/i;

function trustOf(source: string | undefined): Trust {
  if (source === "official") return "builtin";
  if (source === "agent-created") return source;
  return TRUSTED.test(source ?? "") ? "trusted" : "community";
}

function verdictOn({ findings }: SkillScan): SkillVerdict {
  const severities = new Set(findings.map(({ severity }) => severity));
  if (severities.has("critical")) return "dangerous";
  return severities.has("high") ? "caution" : "safe";
}

/** Whether a skill from `source` may be installed. */
export function decideOnSkill(scan: SkillScan, source: string | undefined, force: boolean): SkillDecision {
  const trust = trustOf(source);
  const found = verdictOn(scan);
  const isUnread = scan.problems.length > 0;
  const verdict = found === "safe" && isUnread ? "caution" : found;
  const action = POLICY[trust][found];
  const outcome = { trust, verdict, decision: action, isForced: false, isIncomplete: false };
  if (action !== "allow" && found === "dangerous")
    return { ...outcome, reason: "--force does not override a dangerous verdict." };
  // Otherwise, making a file unreadable would turn a dangerous skill into one that can be forced.
  if (isUnread) {
    const reason = "What could not be read may be dangerous, so neither trust nor --force lets it pass.";
    return { ...outcome, decision: "block", isIncomplete: found === "safe", reason };
  }
  if (action === "allow")
    return { ...outcome, reason: found === "safe" ? "Nothing grave was found." : "Its source is trusted that far." };
  if (force) return { ...outcome, decision: "allow", isForced: true, reason: "--force accepts the findings above." };
  return { ...outcome, reason: "Read the findings, and add --force if you accept them." };
}
