import { ACK_FLAGS, changeAcks } from "./_acks.ts";
import { type Command, defineCommand } from "./_command.ts";
import { REPORT_FLAGS, scanAndReport } from "./_report.ts";
import { PATH_OPERAND } from "./_survey.ts";

export const doctor: Command = defineCommand({
  description: "Find known-malicious packages and dangerous MCP servers",
  operands: PATH_OPERAND,
  flags: { ...REPORT_FLAGS, ...ACK_FLAGS },
  examples: [
    "doctor",
    "doctor web/ api/uv.lock --json",
    "doctor --ack chalk-debug-2025-09 --package chalk@5.6.1 --until 2027-01-31",
  ],
  run: (call, context) =>
    Object.keys(ACK_FLAGS).some((name) => name in call.flags)
      ? changeAcks(call, context)
      : scanAndReport(call, context),
});
