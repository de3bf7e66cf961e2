import type { Check } from "../../supplychain/advisories/advisory.ts";
import { MCP_CHECKS } from "../../supplychain/mcp/checks.ts";
import { AUTORUN_CHECKS } from "./autorun/checks.ts";
import { CONTENT_CHECKS } from "./content-checks.ts";
import { FEATURE_CHECKS } from "./features.ts";
import { POSTURE_CHECKS } from "./posture/checks.ts";
import { BROKEN_PROTECTION } from "./protections.ts";
import { TOOL_CHANGED } from "./tools.ts";

/** Every check of hermes' own. Each id can be acknowledged. */
export const CHECKS: readonly Check[] = [
  ...Object.values(MCP_CHECKS),
  TOOL_CHANGED,
  BROKEN_PROTECTION,
  ...Object.values(FEATURE_CHECKS),
  ...POSTURE_CHECKS,
  ...CONTENT_CHECKS,
  ...Object.values(AUTORUN_CHECKS),
];
