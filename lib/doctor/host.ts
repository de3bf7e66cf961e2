import type { AdvisorySources } from "../supplychain/mod.ts";
import { examineFeatures } from "./features.ts";
import type { Surroundings } from "./scope.ts";
import { examineTools } from "./tools.ts";
import type { Examination } from "./types.ts";

/** The checks of this machine, as opposed to a project. A doctor with no PATH runs them. */
export async function examineHost(where: Surroundings, sources: AdvisorySources): Promise<Examination> {
  const tools = examineTools(where.home);
  // A venv that cannot be read is reported by the scan of its packages.
  const features = await examineFeatures(where, sources).catch(() => []);
  return { faults: [...tools.faults, ...features], problems: tools.problems };
}
