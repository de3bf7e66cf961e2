import type { Examination } from "../../types.ts";
import { gatewayOf } from "./_gateway.ts";
import { faultOf, type Lapse, Problems } from "./_source.ts";
import { describeAccess, examineAccess } from "./access.ts";
import { examineAllowlist } from "./allowlist.ts";
import { CIRCUMSTANTIAL_CHECKS, POSTURE_CHECKS } from "./checks.ts";
import { examineDeployment } from "./deployment.ts";
import { examineFeed } from "./feed.ts";
import { examineFiles } from "./files.ts";
import { examineHooks } from "./hooks.ts";
import { examinePassthrough } from "./passthrough.ts";
import { type ExaminedHost, type Profile, readProfiles } from "./profile.ts";
import { examineSpelling } from "./spelling.ts";
import { examineProjectAcks, examineUserAcks, type Knowledge } from "./stale-acks.ts";
import { examineSwitches } from "./switches.ts";
import { examineEnvFiles } from "./tracked-env.ts";

/** Every profile, then the machine, then the acknowledgements, which are judged by what the rest found. */
export async function examinePosture(host: ExaminedHost, known: Knowledge): Promise<Required<Examination>> {
  const problems = new Problems();
  const profiles = await readProfiles(host, problems);
  const lapses: Lapse[] = [];
  const notes: string[] = [];
  for (const profile of profiles) {
    lapses.push(...(await examineProfile(profile, host, problems)));
    const gateway = gatewayOf(profile, profiles[0] ?? profile, problems);
    if (!gateway) continue;
    lapses.push(...examineAccess(gateway, profile), ...examineDeployment(gateway, profile, host));
    notes.push(...describeAccess(gateway, profile));
  }
  lapses.push(...examineEnvFiles(profiles, host, known.policies, problems), ...examineFeed(host, known.sources));

  const checks = POSTURE_CHECKS.filter((check) => problems.all.length === 0 && !CIRCUMSTANTIAL_CHECKS.includes(check));
  for (const profile of profiles) lapses.push(...(await examineUserAcks(profile, host, known, { checks, lapses })));
  lapses.push(...(await examineProjectAcks(host, known, problems)));
  return { faults: await Promise.all(lapses.map(faultOf)), problems: problems.all, notes };
}

async function examineProfile(profile: Profile, host: ExaminedHost, problems: Problems): Promise<Lapse[]> {
  return [
    ...examineFiles(profile, host, problems),
    ...examineSwitches(profile, host),
    ...(await examineAllowlist(profile, host)),
    ...examineSpelling(profile),
    ...examinePassthrough(profile),
    ...examineHooks(profile, problems),
  ];
}
