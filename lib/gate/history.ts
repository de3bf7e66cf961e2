import * as v from "valibot";
import { jsonAs, valueAt } from "../platform/data.ts";
import { openDatabase } from "../platform/database.ts";
import { causeOf, Failure } from "../platform/errors.ts";
import type { AuditEntry } from "./audit.ts";

/** The commands in the audit log that a person approved. Yolo and a model are nobody's consent. */
export function approvedInLog(entries: readonly AuditEntry[], since: Date): string[] {
  return entries
    .filter(({ by, time }) => (by === "once" || by === "for-session" || by === "session") && new Date(time) >= since)
    .map(({ command }) => command);
}

const TerminalCall = v.object({
  id: v.string(),
  function: v.object({ name: v.literal("terminal"), arguments: v.string() }),
});
const Arguments = v.object({ command: v.string() });
const ResultRow = v.object({ tool_call_id: v.string(), content: v.nullable(v.string()) });

/** How Hermes Agent's tool results say that a command did not run. */
const DID_NOT_RUN =
  /BLOCKED \(hardline\)|BLOCKED by user deny rule|BLOCKED: (?:User denied|Action |Command flagged as dangerous|approval required|Failed to send approval request)|The user has NOT consented|Asking the user for approval|approval_required/;

/** The terminal commands in Hermes Agent's session database that it went on to run. */
export function ranInAgent(path: string, since: Date): string[] {
  try {
    using database = openDatabase(path, "read");
    const rows = (columns: string, role: string): Iterable<unknown> =>
      database
        .query(`SELECT ${columns} FROM messages WHERE role = ? AND timestamp >= ?`)
        .iterate(role, since.getTime() / 1000);
    const calls = Iterator.from(rows("tool_calls", "assistant"))
      .flatMap((row) => jsonAs(v.array(v.unknown()), valueAt(row, "tool_calls")) ?? [])
      .filter((call) => v.is(TerminalCall, call))
      .toArray();
    const refused = new Set<string>();
    for (const row of rows("tool_call_id, content", "tool")) {
      if (v.is(ResultRow, row) && DID_NOT_RUN.test(row.content ?? "")) refused.add(row.tool_call_id);
    }
    return calls
      .filter(({ id }) => !refused.has(id))
      .flatMap((call) => jsonAs(Arguments, call.function.arguments)?.command ?? []);
  } catch (error) {
    throw new Failure(`${path}: not a session database that can be read (${causeOf(error)})`);
  }
}
