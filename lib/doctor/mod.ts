/** Turns packages and advisories into findings, applies acknowledgements, and renders the report. */

export { type AckStore, removeAck, saveAck } from "./acknowledge.ts";
export { collectAcks } from "./acks.ts";
export * from "./audit.ts";
export { takeDueReminders } from "./banner.ts";
export { diagnose } from "./doctor.ts";
export { INSTRUCTION_FILES } from "./instruction-names.ts";
export { checkedAck, checkKnownAs, type Known, requireKnown } from "./known.ts";
export type { Repair } from "./posture/mod.ts";
export { REPORT_FORMATS, renderCycloneDx, sourceLine, type View } from "./report/mod.ts";
export { type Surroundings, type Survey, type SurveyOptions, survey } from "./scope.ts";
export type { Finding, Report, Status } from "./types.ts";
