/** Decides whether a command runs: the order of the gates, approvals and their record. */

export { Allowlist, addToAllowlist, describeAllowlist, removeFromAllowlist } from "./allowlist.ts";
export { type AuditEntry, auditLogPath, readAuditLog, recordDecision } from "./audit.ts";
export { type Approvers, type Decision, decide } from "./decide.ts";
export { approvedInLog, ranInAgent } from "./history.ts";
export { modelFor } from "./model.ts";
export { Policy, type Ruling } from "./policy.ts";
export type { Preflight } from "./preflight.ts";
export { type Answer, askPerson, type Question } from "./prompt.ts";
export { vetServer } from "./servers.ts";
export { Session } from "./session.ts";
export { type Proposal, proposalsFor } from "./suggest.ts";
export { type Scanner, type TirithSetting, tirithFor } from "./tirith.ts";
