import type { Home } from "../../config/home.ts";
import { noting } from "../../platform/errors.ts";
import { type Check, defineCheck } from "../../supplychain/advisories/advisory.ts";
import type { Problem } from "../../supplychain/inventory/types.ts";
import { inspectTool, installedNames } from "../../supplychain/tools/receipts.ts";
import type { CheckResults, FailedCheck } from "../types.ts";

export const TOOL_CHANGED: Check = defineCheck({
  id: "tool.changed",
  level: "error",
  severity: "high",
  title: "A verified tool has changed since it was installed",
  summary: "Its SHA-256 is no longer the one on its receipt, so nobody vouches for what it is now.",
  remediation: [
    "If you did not replace it, keep a copy and find out what did.",
    "Put the verified one back with hermes tools install.",
  ],
});

/** Reports each installed tool whose hash differs from its receipt. */
export function examineTools(home: Home): CheckResults {
  const problems: Problem[] = [];
  const names = noting(problems, home.profile, () => installedNames(home)) ?? [];
  const failedChecks = names.flatMap((name): FailedCheck[] => {
    const tool = noting(problems, home.profile, () => inspectTool(home, name));
    if (tool?.state !== "changed") return [];
    const detail = `is not the ${tool.receipt.version} that was installed`;
    return [{ check: TOOL_CHANGED, kind: "host", about: name, detail, path: tool.path }];
  });
  return { failedChecks, problems };
}
