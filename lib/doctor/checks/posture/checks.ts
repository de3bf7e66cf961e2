import type { Check } from "../../../supplychain/advisories/advisory.ts";
import { ACCESS_CHECKS } from "./access.ts";
import { ALLOWLIST_CHECKS } from "./allowlist.ts";
import { DENIED_SENDERS } from "./denials.ts";
import { DEPLOYMENT_CHECKS } from "./deployment.ts";
import { EXPOSURE_CHECKS } from "./exposure.ts";
import { STALE_FEED } from "./feed.ts";
import { FILE_CHECKS } from "./files.ts";
import { GATEWAY_HOOK } from "./hooks.ts";
import { PASSTHROUGH_CHECKS } from "./passthrough.ts";
import { MISSPELT_KEY } from "./spelling.ts";
import { SSHD_CHECKS } from "./sshd.ts";
import { STALE_ACK } from "./stale-acks.ts";
import { SWITCH_CHECKS } from "./switches.ts";
import { TRACKED_ENV } from "./tracked-env.ts";

export const POSTURE_CHECKS: readonly Check[] = [
  ...Object.values(FILE_CHECKS),
  TRACKED_ENV,
  ...Object.values(SWITCH_CHECKS),
  ...Object.values(ALLOWLIST_CHECKS),
  MISSPELT_KEY,
  ...Object.values(PASSTHROUGH_CHECKS),
  STALE_ACK,
  STALE_FEED,
  ...Object.values(ACCESS_CHECKS),
  ...Object.values(DEPLOYMENT_CHECKS),
  GATEWAY_HOOK,
  ...EXPOSURE_CHECKS,
];

/** The checks that also depend on the folder, shell, account or day, so that one quiet run does not show them mended. */
export const CIRCUMSTANTIAL_CHECKS: readonly Check[] = [
  TRACKED_ENV,
  SWITCH_CHECKS.yolo,
  DEPLOYMENT_CHECKS.root,
  ...Object.values(SSHD_CHECKS),
  DENIED_SENDERS,
  STALE_ACK,
  STALE_FEED,
];
