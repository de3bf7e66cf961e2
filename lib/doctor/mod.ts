/** Turns packages and advisories into findings, applies acknowledgements, and renders the report. */

export { removeAck, saveAck } from "./acknowledge.ts";
export { collectAcks } from "./acks.ts";
export * from "./audit.ts";
export { takeDueReminders } from "./banner.ts";
export { diagnose } from "./doctor.ts";
export { INSTRUCTION_FILES } from "./instruction-names.ts";
export { checkedAck, checkKnownAs, requireKnown } from "./known.ts";
export type { Repair } from "./posture/mod.ts";
export { REPORT_FORMATS, renderCycloneDx, sourceLine } from "./report/mod.ts";
export { type Survey, type SurveyOptions, survey } from "./scope.ts";
export type { Status } from "./types.ts";
