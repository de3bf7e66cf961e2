import { type Assignment, assignmentsIn } from "../../config/dotenv.ts";
import { decodeText } from "../../platform/read.ts";

/** What an id may hold if it is to stay one entry of one variable. Strangers choose theirs on some platforms. */
export const PLAIN_ID: RegExp = /^[\w@.+:=/|!-]+$/;

/**
 * A `.env` file with one comma-separated variable changed, and every other byte kept; undefined if nothing changes.
 * A variable that is left empty is removed, with any earlier assignment, which would otherwise come into force.
 */
export function withListChanged(file: Buffer, name: string, change: (ids: string[]) => string[]): Buffer | undefined {
  // Latin-1 carries any byte through. UTF-16 becomes UTF-8, which is what the gateway reads.
  const text = (file.includes(0) ? Buffer.from(decodeText(file)) : file).toString("latin1");
  const [, mark = "", body = ""] = /^(\xEF\xBB\xBF)?(.*)$/s.exec(text) ?? [];
  const assignments = assignmentsIn(body).filter((each) => each.name === name);
  const last = assignments.at(-1);
  // An id after the bracket of a JSON list would spoil it, and shut its users out.
  if (!last || last.raw.trimStart().startsWith("[")) return undefined;
  const before = last.raw
    .split(",")
    .map((id) => id.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, ""))
    .filter(Boolean);
  const after = change(before).join(",");
  if (after === before.join(",")) return undefined;

  const replaced = (whole: string, old: Assignment, next: string): string =>
    whole.slice(0, old.index) + next + whole.slice(old.index + spelled(old).length);
  const edited = after
    ? replaced(body, last, spelled({ ...last, raw: after }))
    : assignments.reduceRight((rest, each) => replaced(rest, each, ""), body);
  return Buffer.from(mark + edited, "latin1");
}

function spelled({ head, quote, raw, tail }: Assignment): string {
  return head + quote + raw + quote + tail;
}
