import type { AdvisorySources } from "../../supplychain/sources.ts";
import type { ScanScope, Survey } from "../collect/types.ts";
import type { CheckResults, ReportFinding } from "../types.ts";
import { examineFeatures } from "./features.ts";
import { findingsOf } from "./findings.ts";
import { examinePosture } from "./posture/examine.ts";
import type { ExaminedHost } from "./posture/profile.ts";
import { examineSetup } from "./protections.ts";
import { CHECKS } from "./table.ts";
import { examineTools } from "./tools.ts";

/** The scan that came first, whose findings tell which acknowledgements are stale. */
interface Scan extends Pick<ScanScope, "policyFrom"> {
  readonly sources: AdvisorySources;
  readonly survey: Survey;
  readonly matches: readonly ReportFinding[];
}

/** Runs the checks of this machine, as opposed to a project: its tools, optional features and settings. */
export async function examineHost(where: ExaminedHost, scan: Scan): Promise<CheckResults> {
  const { sources, survey, matches, policyFrom } = scan;
  const tools = examineTools(where.home);
  // A venv that cannot be read is reported by the scan of its packages.
  const features = await examineFeatures(where, sources).catch(() => []);
  // Another revision's acknowledgements are not this checkout's to tidy.
  const policies = policyFrom === undefined ? survey.policies : [];
  const isPartial = survey.problems.length + (survey.excluded?.length ?? 0) > 0;
  const findings = isPartial ? undefined : [...matches, ...findingsOf(survey.failedChecks)];
  const posture = await examinePosture(where, { policies, findings, sources, checks: CHECKS });
  const setup = await examineSetup(where, sources);
  return {
    failedChecks: [...tools.failedChecks, ...setup.failedChecks, ...features, ...posture.failedChecks],
    problems: [...tools.problems, ...setup.problems, ...posture.problems],
    notes: posture.notes,
    access: posture.access,
  };
}
