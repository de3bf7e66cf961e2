/** Turns packages and advisories into findings, applies acknowledgements, and renders the report. */

export { type AckStore, checkedAck, removeAck, requireIncidents, saveAck } from "./acknowledge.ts";
export { collectAcks, hasExpired } from "./acks.ts";
export { takeDueReminders } from "./banner.ts";
export { diagnose } from "./doctor.ts";
export { REPORT_FORMATS, type View } from "./report/mod.ts";
export { type Surroundings, type Survey, survey } from "./scope.ts";
export type { Finding, Report, Status } from "./types.ts";
