/** Prompt injection and hidden text in what an agent is given to read. */

export { excerptOf } from "./excerpt.ts";
export { agentRoleOf, isInstructionFile } from "./files.ts";
export { type ContentMatch, MAX_CONTENT_BYTES, scanContent } from "./scan.ts";
export { isInScope, THREATS, type ThreatName, threatId } from "./threats.ts";
