/** How exposed this machine's Hermes homes are. A file for each group of checks. */

export type { Host } from "./_profile.ts";
export { POSTURE_CHECKS } from "./checks.ts";
export { examinePosture } from "./examine.ts";
export type { Repair } from "./repair.ts";
export type { Knowledge } from "./stale-acks.ts";
