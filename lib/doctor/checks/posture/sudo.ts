import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { textOf, variableOf } from "./_running.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { Profile } from "./profile.ts";

export const SUDO_PASSWORD: Check = defineCheck({
  id: "posture.sudo-password",
  severity: "high",
  title: "The agent has your password for sudo",
  summary: "Hermes Agent types it for every sudo command, so whoever steers the agent is root.",
  remediation: ["Remove it. If the agent needs a few commands as root, allow just those in sudoers with NOPASSWD."],
});

export function examineSudo(profile: Profile): PostureIssue[] {
  return [variableOf(profile, "SUDO_PASSWORD"), profile.setting("terminal.sudo_password")]
    .filter((each) => each !== undefined)
    .filter((each) => textOf(each, profile) !== "")
    .map((each) => issueAt(SUDO_PASSWORD, each, "is set"));
}
