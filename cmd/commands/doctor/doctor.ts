import { UsageError } from "../../../lib/platform/errors.ts";
import { type Command, defineCommand } from "../../cli/command.ts";
import { REPORT_FLAGS, scanAndReport } from "../../cli/report.ts";
import { PATH_OPERAND } from "../../cli/survey.ts";
import { ACK_FLAGS } from "./_ack-flags.ts";

export const doctor: Command = defineCommand({
  description: "Find known-malicious packages and dangerous MCP servers",
  operands: PATH_OPERAND,
  flags: {
    staged: { description: "Scan what the next commit changes, as git's index has it" },
    machine: { description: "Also scan global installs, package caches and editor extensions" },
    history: { description: "Also find every malicious version that git's history has pinned, and when" },
    baseline: {
      valueHint: "REF",
      description: "Show what this git revision already has, but fail only on what is new",
    },
    fix: { description: "First take away other accounts' access to the Hermes home's files" },
    ...REPORT_FLAGS,
    ...ACK_FLAGS,
  },
  examples: [
    "doctor",
    "doctor web/ api/uv.lock --json",
    "doctor . --baseline origin/main --exclude test/fixtures",
    "doctor --online --policy-from origin/main --format sarif -o hermes.sarif",
    "doctor --ack chalk-debug-2025-09 --package chalk@5.6.1 --until 2027-01-31",
  ],
  async run(call, context) {
    const { staged: isStaged, machine: isMachine, history: isHistory, online } = call.flags;
    const changesAcks = Object.keys(ACK_FLAGS).some((name) => name in call.flags);
    if (call.flags.fix && (changesAcks || isStaged || call.operands.length > 0))
      throw new UsageError("--fix repairs the Hermes home, so it does not go with a PATH, --staged or --ack");
    if (changesAcks) return (await import("./_acks.ts")).changeAcks(call, context);
    if (isStaged && online) throw new UsageError("--staged uses no network, so it does not go with --online");
    if (isStaged && (isMachine || isHistory))
      throw new UsageError("--staged scans one commit, so it goes with neither --machine nor --history");
    if (isHistory && call.flags.baseline !== undefined)
      throw new UsageError("--history is about old findings, so it does not go with --baseline");
    return scanAndReport(call, context, { isStaged, isMachine, isHistory, readsInstructions: true });
  },
});
