import { existsSync } from "node:fs";
import { loadConfig } from "../../config/load.ts";
import { causeOf } from "../../platform/errors.ts";
import { lazy } from "../../platform/lazy.ts";
import { setupRecordPath } from "../../setup/record.ts";
import type { Check } from "../../supplychain/advisories/advisory.ts";
import { defineCheck } from "../../supplychain/advisories/advisory.ts";
import type { AdvisorySources } from "../../supplychain/sources.ts";
import type { CheckResults, FailedCheck } from "../types.ts";
import type { ExaminedHost } from "./posture/profile.ts";

export const BROKEN_PROTECTION: Check = defineCheck({
  id: "setup.broken",
  severity: "high",
  title: "A protection that was set up no longer works",
  summary: "hermes setup turned it on, and what it would have stopped now passes.",
  remediation: ["Run hermes status, which names the command that fixes it."],
});

/** Reports what `setup` turned on and is now broken. Without a setup, nothing is loaded or tried. */
export async function examineSetup(where: ExaminedHost, sources: AdvisorySources): Promise<CheckResults> {
  const { home, env } = where;
  const path = setupRecordPath(home);
  if (!existsSync(path)) return { failedChecks: [], problems: [] };
  try {
    const site = { ...where, executable: process.execPath, isProject: false, isQuick: true };
    const { examineProtections } = await import("../../setup/status.ts");
    const found = await examineProtections({
      ...site,
      config: lazy(() => loadConfig(home, env)),
      sources: async () => sources,
    });
    // The feed's age and damage have checks of their own.
    const broken = found.filter(({ name, state }) => state === "broken" && name !== "feed");
    const failedChecks = broken.map(
      ({ name, title, detail }): FailedCheck => ({
        check: BROKEN_PROTECTION,
        kind: "host",
        about: name,
        detail: `(${title}) is broken: ${detail}`,
        path,
      }),
    );
    return { failedChecks, problems: [] };
  } catch (error) {
    return { failedChecks: [], problems: [{ path, message: causeOf(error) }] };
  }
}
