import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { type Home, lockFolder } from "../config/home.ts";
import type { Finding } from "../guards/verdict.ts";
import { causeOf, Failure, failingAs } from "../platform/errors.ts";
import { withLock } from "../platform/lock.ts";
import { MIB } from "../platform/read.ts";
import { appendRecord, readRecords } from "../platform/records.ts";
import { redact } from "../redact/redact.ts";
import type { Decision } from "./decide.ts";
import type { StoppedCall } from "./stopped-call.ts";

const Entry = v.object({
  v: v.literal(1),
  time: v.pipe(v.string(), v.isoTimestamp()),
  /** "asked" was left to a coding agent's own prompt, whose answer hermes never learns. */
  decision: v.picklist(["allowed", "refused", "asked"]),
  by: v.string(),
  command: v.string(),
  /** Whether the command was cut short, or a secret in it was masked. */
  altered: v.optional(v.boolean()),
  cwd: v.string(),
  keys: v.array(v.string()),
});

export type AuditEntry = v.InferOutput<typeof Entry>;

/** The size past which the log replaces the one before it, so that two are kept. */
const MAX_BYTES = 4 * MIB;
const MAX_COMMAND = 4000;

export function auditLogPath(home: Home): string {
  return join(home.profile, "approvals", "audit.jsonl");
}

/** Adds a decision to the audit log. Secrets are masked whatever the settings say, because the log outlives the run. */
export function recordDecision(
  home: Home,
  text: string,
  cwd: string,
  {
    isAllowed,
    by,
    findings,
  }: Pick<Decision, "isAllowed"> & {
    readonly by: Decision["by"] | "firewall";
    readonly findings: readonly Pick<Finding, "key">[];
  },
): Promise<void> {
  const command = redact(text).slice(0, MAX_COMMAND);
  return record(home, {
    decision: isAllowed ? "allowed" : by === "agent-prompt" ? "asked" : "refused",
    by,
    command,
    altered: command !== text || undefined,
    cwd: redact(cwd),
    keys: [...new Set(findings.map(({ key }) => key))],
  });
}

/** Adds to the audit log that a person gave a call its pass, or that the call used it. */
export function recordPass(home: Home, call: StoppedCall, by: "pass-given" | "pass-used"): Promise<void> {
  return record(home, {
    decision: "allowed",
    by,
    command: call.text.slice(0, MAX_COMMAND),
    altered: call.isMasked || call.text.length > MAX_COMMAND || undefined,
    cwd: call.folder,
    keys: [...new Set(call.reasons.map(({ key }) => key))],
  });
}

async function record(home: Home, fields: Omit<AuditEntry, "v" | "time">): Promise<void> {
  const path = auditLogPath(home);
  const entry: AuditEntry = { v: 1, time: new Date().toISOString(), ...fields };
  try {
    if (appendRecord(path, entry) <= MAX_BYTES) return;
    // A writer that has the file open meanwhile adds its line to the renamed one, so none is lost.
    await withLock(path, lockFolder(home), () => {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, `${path}.1`);
    });
  } catch (error) {
    throw new Failure(`could not write ${path}: ${causeOf(error)}`);
  }
}

/** Every entry that is kept, oldest first, and a message for each file with lines that could not be read. */
export function readAuditLog(home: Home): { entries: AuditEntry[]; problems: string[] } {
  const files = [`${auditLogPath(home)}.1`, auditLogPath(home)].map((path) =>
    failingAs(Failure, path, () => ({ path, ...readRecords(path, Entry) })),
  );
  return {
    entries: files.flatMap(({ records }) => records),
    problems: files.flatMap(({ path, badLines: [first, ...others] }) =>
      first
        ? `${path}:${first}: skipped ${others.length > 0 ? `this and ${others.length} more lines that are` : "a line that is"} damaged or from a newer hermes`
        : [],
    ),
  };
}
