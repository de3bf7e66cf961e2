/** MCP servers: where hosts configure them, what they would run, and what is wrong with that. */

export { MCP_CHECKS } from "./checks.ts";
export { concernsOf } from "./concerns.ts";
export { type McpConfig, readMcpConfigs, type Server } from "./config.ts";
export { guardFor, type Launch, launchOf } from "./launch.ts";
export { hermesConfigs, isMcpConfig, profileConfigs, projectMcpConfigs, userMcpConfigs } from "./locations.ts";
export { environmentFor, findServer } from "./start.ts";
export { surveyMcp } from "./survey.ts";
