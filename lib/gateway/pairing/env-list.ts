import { parseEnv } from "node:util";
import { FormatError } from "../../platform/errors.ts";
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
  const { [name]: value = "", ...others } = parseEnv(body);
  const before = value
    .split(",")
    .map((id) => id.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, ""))
    .filter(Boolean);
  const after = change(before).join(",");
  if (after === before.join(",")) return undefined;

  const assignment = new RegExp(
    `^([ \\t]*(?:export[ \\t]+)?${name}[ \\t]*=[ \\t]*)(?:"[^"]*"|'[^']*'|(?:[ \\t]*[^ \\t\\r\\n#])*)(.*(?:\\r?\\n)?)`,
    "gm",
  );
  const last = [...body.matchAll(assignment)].at(-1)?.index;
  const edited = body.replace(assignment, (whole, head: string, tail: string, index: number) => {
    if (after === "") return "";
    const quote = /^["']/.exec(whole.slice(head.length))?.[0] ?? "";
    return index === last ? head + quote + after + quote + tail : whole;
  });
  const { [name]: written = "", ...kept } = parseEnv(edited);
  if (written !== after || !Bun.deepEquals(kept, others))
    throw new FormatError(`${name} is written in a way that cannot be edited safely; change it by hand`);
  return Buffer.from(mark + edited, "latin1");
}
