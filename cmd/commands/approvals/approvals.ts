import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { userConfigPath } from "../../../lib/config/load.ts";
import { Allowlist, addToAllowlist, describeAllowlist, removeFromAllowlist } from "../../../lib/gate/allowlist.ts";
import { type AuditEntry, auditLogPath, readAuditLog } from "../../../lib/gate/audit.ts";
import { approvedInLog, ranInAgent } from "../../../lib/gate/history.ts";
import { Session } from "../../../lib/gate/session.ts";
import { type Proposal, proposalsFor } from "../../../lib/gate/suggest.ts";
import { Failure, UsageError } from "../../../lib/platform/errors.ts";
import { columns, counted, didYouMean } from "../../../lib/platform/prose.ts";
import { printable, printableJson } from "../../../lib/platform/terminal.ts";
import { DAY_MS } from "../../../lib/platform/time.ts";
import { type Command, defineCommand, EXIT, type Group, JSON_FLAG } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import { commandGuardFor } from "../../cli/gate.ts";
import { print, printLines } from "../../cli/output.ts";
import { redactorFor } from "../../cli/verdict.ts";

const list: Command = defineCommand({
  description: "Show the allowlist",
  flags: JSON_FLAG,
  examples: ["approvals list"],
  async run({ flags }, { config }) {
    const { settings } = await config();
    const mask = redactorFor(settings);
    const entries = describeAllowlist(settings.command_allowlist).map(({ entry, kind }, index) => ({
      n: index + 1,
      kind,
      entry: mask(entry),
    }));
    if (flags.json) print(printableJson({ schema: 1, entries }, 2));
    else if (entries.length === 0) print("The allowlist is empty.");
    else print(columns(entries.map(({ n, kind, entry }) => [`${n}.`, kind, printable(entry)])).join("\n"));
    return EXIT.ok;
  },
});

const revoke: Command = defineCommand({
  description: "Take entries off the allowlist",
  operands: { "[ENTRY...]": "An entry, or its number in the list" },
  flags: { sessions: { description: "Forget every approval that was given for a session" } },
  examples: ["approvals revoke 2", "approvals revoke 'podman *'", "approvals revoke --sessions"],
  async run({ flags, operands }, { config, home, env }) {
    if (operands.length === 0 && !flags.sessions) throw new UsageError("ENTRY is missing");
    const { settings } = await config();
    const known = settings.command_allowlist;
    const entries = operands.map((given) => {
      const entry = known.includes(given) ? given : /^\d+$/.test(given) ? known[Number(given) - 1] : undefined;
      if (entry === undefined) throw new Failure(`"${given}" is not on the allowlist.${didYouMean(given, known)}`);
      return entry;
    });
    if (entries.length > 0) await removeFromAllowlist(home, env, entries);
    for (const entry of entries) printLines(`Revoked: ${redactorFor(settings)(entry)}`);
    if (flags.sessions) print(`Forgot the approvals of ${counted(Session.endAll(home), "session")}.`);
    return EXIT.ok;
  },
});

const log: Command = defineCommand({
  description: "Show what guard decided, oldest first",
  flags: {
    ...JSON_FLAG,
    limit: { valueHint: "N", description: "The last N decisions (50; 0 for all)" },
    refused: { description: "Only the commands that were refused" },
  },
  examples: ["approvals log", "approvals log --refused --json"],
  run({ flags }, context) {
    const limit = wholeNumber("limit", flags.limit, 50);
    const entries = logEntries(context)
      .filter(({ decision }) => !flags.refused || decision === "refused")
      .slice(-limit);
    const row = ({ time, decision, by, command, keys }: AuditEntry): string[] => {
      const shown = command.length > 200 ? `${command.slice(0, 200)}…` : command;
      const rules = keys.length > 0 ? `  [${keys.join("; ")}]` : "";
      const gate = by === "floor" ? "always-refused" : printable(by);
      return [`${time.slice(0, 19)}Z`, decision, gate, printable(shown + rules)];
    };
    if (flags.json) print(printableJson({ schema: 1, entries }, 2));
    else print(entries.length > 0 ? columns(entries.map(row)).join("\n") : "No decisions are on record.");
    return EXIT.ok;
  },
});

const suggest: Command = defineCommand({
  description: "Propose allowlist entries for what you keep approving; nothing destructive is proposed",
  flags: {
    ...JSON_FLAG,
    apply: { valueHint: "N[,M...]", description: "Add these proposals to the allowlist" },
    days: { valueHint: "N", description: "Look back N days (90; 0 for all)" },
    "min-count": { valueHint: "N", description: "Propose what was approved at least N times (2)" },
    limit: { valueHint: "N", description: "At most N proposals (20; 0 for all)" },
    db: { valueHint: "PATH", description: "Hermes Agent's session database (state.db in the Hermes home)" },
  },
  examples: ["approvals suggest", "approvals suggest --apply 1,3"],
  async run({ flags }, context) {
    const { home, env, cwd, now } = context;
    const days = wholeNumber("days", flags.days, 90);
    const least = wholeNumber("min-count", flags["min-count"], 2);
    const limit = wholeNumber("limit", flags.limit, 20);
    const db = resolve(cwd, flags.db ?? join(home.profile, "state.db"));
    if (!existsSync(db) && flags.db !== undefined) throw new Failure(`${db}: no such file`);
    if (!existsSync(db) && !existsSync(auditLogPath(home)) && !existsSync(`${auditLogPath(home)}.1`))
      throw new Failure(`there is no history yet: neither ${auditLogPath(home)} nor ${db} exists`);

    const since = new Date(days === 0 ? 0 : Math.max(0, now.getTime() - days * DAY_MS));
    const commands = [...approvedInLog(logEntries(context), since), ...(existsSync(db) ? ranInAgent(db, since) : [])];
    const guard = await commandGuardFor(context);
    const allowlist = new Allowlist((await context.config()).settings.command_allowlist);
    const proposals = proposalsFor(commands, (text) => guard.inspect(text, cwd), allowlist)
      .filter(({ count }) => count >= least)
      .slice(0, limit || undefined)
      .map((proposal, index) => ({ n: index + 1, ...proposal }));

    const applied = flags.apply === undefined ? undefined : picked(flags.apply, proposals);
    if (applied) await addToAllowlist(home, env, applied);
    if (flags.json) print(printableJson({ db, days, proposals, applied }, 2));
    else if (applied)
      printLines([`Added to command_allowlist in ${userConfigPath(home)}:`, ...applied.map((each) => `  ${each}`)]);
    else printLines(proposalLines(proposals, days, context.program));
    return EXIT.ok;
  },
});

function picked(numbers: string, proposals: readonly Proposal[]): string[] {
  const patterns = numbers.split(",").map((number) => {
    const proposal = /^\s*\d+\s*$/.test(number) ? proposals[Number(number) - 1] : undefined;
    if (!proposal)
      throw new Failure(
        `--apply: "${number}" is not the number of one of the ${counted(proposals.length, "proposal")}`,
      );
    return proposal.pattern;
  });
  return [...new Set(patterns)];
}

function proposalLines(proposals: readonly Proposal[], days: number, program: string): string[] {
  const period = days === 0 ? "all time" : `the last ${counted(days, "day")}`;
  if (proposals.length === 0) return [`Nothing to propose from the approvals of ${period}.`];
  const rows = proposals.flatMap(({ pattern, kind, count, examples }, index) => [
    `  ${index + 1}. ${pattern}    approved ${count}x${kind === "class" ? " (rule key)" : ""}`,
    ...examples.map((example) => `       e.g. ${example}`),
  ]);
  return [
    `Proposed for command_allowlist, from the approvals of ${period}:`,
    "",
    ...rows,
    "",
    `To add some: ${program} approvals suggest --apply N[,M...]`,
  ];
}

function logEntries({ home, messages }: Context): AuditEntry[] {
  const { entries, problems } = readAuditLog(home);
  for (const problem of problems) messages.warn(problem);
  return entries;
}

function wholeNumber(flag: string, text: string | undefined, byDefault: number): number {
  if (text !== undefined && !/^\d+$/.test(text)) throw new UsageError(`--${flag} takes a whole number`);
  return Number(text ?? byDefault);
}

export const approvals: Group = {
  description: "Allow an agent's stopped call, and review what was approved and decided",
  commands: {
    allow: async () => (await import("./_allow.ts")).allow,
    list: () => list,
    revoke: () => revoke,
    log: () => log,
    suggest: () => suggest,
  },
  examples: ["approvals allow", "approvals list", "approvals log --refused", "approvals suggest"],
};
