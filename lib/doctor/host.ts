import type { AdvisorySources } from "../supplychain/mod.ts";
import { CHECKS } from "./checks.ts";
import { examineFeatures } from "./features.ts";
import { examinePosture, type Host, type Knowledge } from "./posture/mod.ts";
import { examineTools } from "./tools.ts";
import type { Examination } from "./types.ts";

/** The checks of this machine, as opposed to a project. A doctor with no PATH runs them. */
export async function examineHost(
  where: Host,
  sources: AdvisorySources,
  scan: Pick<Knowledge, "policies" | "findings">,
): Promise<Examination> {
  const tools = examineTools(where.home);
  // A venv that cannot be read is reported by the scan of its packages.
  const features = await examineFeatures(where, sources).catch(() => []);
  const posture = await examinePosture(where, { ...scan, sources, checks: CHECKS });
  return {
    faults: [...tools.faults, ...features, ...posture.faults],
    problems: [...tools.problems, ...posture.problems],
    notes: posture.notes,
  };
}
