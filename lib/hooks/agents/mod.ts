/** Coding agents' tool calls: each agent's protocol and settings, and the one judgement behind them all. */

export { type Agent, type Answer, DEADLINE_SECONDS, type Protocol } from "./agent.ts";
export { answerFor, answerForFailure, NO_OBJECTION } from "./answer.ts";
export { type Guards, judgeActions, missedDeadline } from "./judge.ts";
export { readPayload } from "./payload.ts";
export { AGENT_TARGETS, AGENTS, readCall, senderOf } from "./table.ts";
