import { type Command, defineCommand, type Group } from "../../cli/command.ts";
import { REPORT_FLAGS, scanAndReport } from "../../cli/report.ts";

const check: Command = defineCommand({
  description: "Vet the configured MCP servers, without starting any",
  operands: {
    "[CONFIG...]": "Config files, or folders to search. Default: those of every agent and editor, and this project's",
  },
  flags: REPORT_FLAGS,
  examples: ["mcp check", "mcp check .mcp.json --online --json"],
  run: (call, context) => scanAndReport(call, context, { onlyMcp: true }),
});

export const mcp: Group = {
  description: "Vet MCP servers, and start them without your secrets",
  commands: { check: () => check, run: async () => (await import("./_run.ts")).run },
  examples: [...check.examples, "mcp run github", "mcp run -- npx -y @modelcontextprotocol/server-memory"],
};
