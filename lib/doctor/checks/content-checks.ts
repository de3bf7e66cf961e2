import { isInScope, THREATS, type ThreatName, threatId } from "../../guards/content/threats.ts";
import { type Check, defineCheck } from "../../supplychain/advisories/advisory.ts";

/** The check for one kind of threat in an instruction file. It is a warning, which `scan context` raises to an error. */
export function contentCheck(name: ThreatName): Check {
  const { severity, does } = THREATS[name];
  return defineCheck({
    id: threatId(name),
    severity,
    title: `An instruction file ${does}`,
    summary: "Coding agents load such files unasked, and act on them with your permissions.",
    remediation: [
      "Read the line in a plain editor, and remove it unless you meant it.",
      "If you did not write it, find out who did, and what agents have done since.",
    ],
  });
}

export const CONTENT_CHECKS: readonly Check[] = (Object.keys(THREATS) as ThreatName[])
  .filter((name) => isInScope(THREATS[name], "context"))
  .map(contentCheck);
