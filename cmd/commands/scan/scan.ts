import { type Command, defineCommand, type Group } from "../../cli/command.ts";
import { REPORT_FLAGS, scanAndReport } from "../../cli/report.ts";

const { online: _online, "max-age": _maxAge, ...OFFLINE_FLAGS } = REPORT_FLAGS;

const context: Command = defineCommand({
  description: "Find prompt injection in agent instruction files",
  operands: { "[PATH...]": "Files of any name, or folders to search. Default: this project's files and your own" },
  flags: OFFLINE_FLAGS,
  examples: ["scan context", "scan context AGENTS.md docs/prompt.txt --json"],
  run: (call, world) => scanAndReport(call, world, { onlyInstructions: true }),
});

export const scan: Group = {
  description: "Check instruction files and skills before an agent reads them",
  commands: { context: () => context, skill: async () => (await import("./_skill.ts")).skill },
  examples: [...context.examples, "scan skill ./pdf --source anthropics/skills"],
};
