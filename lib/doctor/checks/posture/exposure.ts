import type { Check } from "../../../supplychain/advisories/advisory.ts";
import type { PostureIssue, ProblemList } from "./_source.ts";
import { CONTAINER_CHECKS, examineContainers } from "./containers.ts";
import { DENIED_SENDERS, examineDenials } from "./denials.ts";
import { examineListeners, hasListener, LISTENER_CHECKS } from "./listeners.ts";
import type { ExaminedHost, Profile } from "./profile.ts";
import { examineShellHooks, SHELL_HOOK_CHECKS } from "./shell-hooks.ts";
import { examineSshd, SSHD_CHECKS } from "./sshd.ts";
import { examineSudo, SUDO_PASSWORD } from "./sudo.ts";

export const EXPOSURE_CHECKS: readonly Check[] = [
  ...Object.values(LISTENER_CHECKS),
  ...Object.values(SSHD_CHECKS),
  DENIED_SENDERS,
  ...Object.values(CONTAINER_CHECKS),
  ...Object.values(SHELL_HOOK_CHECKS),
  SUDO_PASSWORD,
];

/** Looks for ways in that pass by the gateway's lists, and ways out that pass by the guard. */
export async function examineExposure(
  profiles: readonly Profile[],
  hasGateway: boolean,
  host: ExaminedHost,
  problems: ProblemList,
): Promise<PostureIssue[]> {
  const issues: PostureIssue[] = [];
  for (const profile of profiles) {
    issues.push(
      ...examineListeners(profile, problems),
      ...examineDenials(profile, host.now, problems),
      ...examineContainers(profile),
      ...(await examineShellHooks(profile, host)),
      ...examineSudo(profile),
    );
  }
  const isGatewayHost = hasGateway || profiles.some(hasListener);
  return isGatewayHost ? [...issues, ...examineSshd(host)] : issues;
}
