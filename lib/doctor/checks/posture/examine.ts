import { accessLine, accessTo } from "../../../gateway/access.ts";
import { type Gateway, gatewayOf } from "../../../gateway/gateway.ts";
import type { CheckResults } from "../../types.ts";
import { failedCheckOf, type PostureIssue, ProblemList } from "./_source.ts";
import { examineAccess } from "./access.ts";
import { examineAllowlist } from "./allowlist.ts";
import { CIRCUMSTANTIAL_CHECKS, POSTURE_CHECKS } from "./checks.ts";
import { examineDeployment } from "./deployment.ts";
import { examineExposure } from "./exposure.ts";
import { examineFeed } from "./feed.ts";
import { examineFiles } from "./files.ts";
import { examineHooks } from "./hooks.ts";
import { examineLoadedText } from "./loaded-text.ts";
import { examinePassthrough } from "./passthrough.ts";
import { type ExaminedHost, type Profile, readProfiles } from "./profile.ts";
import { examineSpelling } from "./spelling.ts";
import { examineProjectAcks, examineUserAcks, type ScanKnowledge } from "./stale-acks.ts";
import { examineSwitches } from "./switches.ts";
import { examineEnvFiles } from "./tracked-env.ts";

/** Checks every profile, then the machine, then the acknowledgements, which are judged by what the rest found. */
export async function examinePosture(host: ExaminedHost, known: ScanKnowledge): Promise<Required<CheckResults>> {
  const problems = new ProblemList();
  const profiles = await readProfiles(host, problems);
  const issues: PostureIssue[] = [];
  const gateways: Gateway[] = [];
  for (const profile of profiles) {
    issues.push(...(await examineProfile(profile, host, problems)));
    const gateway = gatewayOf(profile.gateway);
    if (!gateway) continue;
    issues.push(...examineAccess(gateway, profile), ...examineDeployment(gateway, profile, host));
    gateways.push(gateway);
  }
  issues.push(...examineEnvFiles(profiles, host, known.policies, problems), ...examineFeed(host, known.sources));
  issues.push(...(await examineExposure(profiles, gateways.length > 0, host, problems)));
  const injected = await examineLoadedText(profiles, host, problems);

  const checks = POSTURE_CHECKS.filter((check) => problems.all.length === 0 && !CIRCUMSTANTIAL_CHECKS.includes(check));
  for (const profile of profiles) issues.push(...(await examineUserAcks(profile, host, known, { checks, issues })));
  issues.push(...(await examineProjectAcks(host, known, problems)));
  const failedChecks = [...(await Promise.all(issues.map(failedCheckOf))), ...injected];
  const access = gateways.flatMap(accessTo);
  return { failedChecks, problems: problems.all, notes: access.map(accessLine), access };
}

async function examineProfile(profile: Profile, host: ExaminedHost, problems: ProblemList): Promise<PostureIssue[]> {
  return [
    ...examineFiles(profile, host, problems),
    ...examineSwitches(profile, host),
    ...(await examineAllowlist(profile, host)),
    ...examineSpelling(profile),
    ...examinePassthrough(profile),
    ...examineHooks(profile, problems),
  ];
}
