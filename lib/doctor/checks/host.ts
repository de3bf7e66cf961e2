import type { AdvisorySources } from "../../supplychain/sources.ts";
import type { CheckResults } from "../types.ts";
import { examineFeatures } from "./features.ts";
import { examinePosture } from "./posture/examine.ts";
import type { ExaminedHost } from "./posture/profile.ts";
import type { ScanKnowledge } from "./posture/stale-acks.ts";
import { CHECKS } from "./table.ts";
import { examineTools } from "./tools.ts";

/** Runs the checks of this machine, as opposed to a project: its tools, optional features and settings. */
export async function examineHost(
  where: ExaminedHost,
  sources: AdvisorySources,
  scan: Pick<ScanKnowledge, "policies" | "findings">,
): Promise<CheckResults> {
  const tools = examineTools(where.home);
  // A venv that cannot be read is reported by the scan of its packages.
  const features = await examineFeatures(where, sources).catch(() => []);
  const posture = await examinePosture(where, { ...scan, sources, checks: CHECKS });
  return {
    failedChecks: [...tools.failedChecks, ...features, ...posture.failedChecks],
    problems: [...tools.problems, ...posture.problems],
    notes: posture.notes,
  };
}
