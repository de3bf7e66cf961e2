// A snapshot: what a machine knows, small enough to pass around.
//
//   hermes-snapshot VERSION SHA-256\n   of the rest, which is Zstandard-compressed lines of JSON:
//   the header
//   rows in the order of their keys, some thousand a line, as four lists: keys, ids, times and facts
import { statSync } from "node:fs";
import { zstdDecompressSync } from "node:zlib";
import * as v from "valibot";
import { check, parseJson } from "../../platform/data.ts";
import { errorCode, FormatError } from "../../platform/errors.ts";
import { byteSize } from "../../platform/prose.ts";
import { MIB } from "../../platform/read.ts";
import { DAY_MS } from "../../platform/time.ts";
import { RECORD_ID, RecordSchema } from "../osv/record.ts";
import { NewerFeedError, PartSchema, partsOf } from "./feed.ts";
import { FactsSchema, isMalwareRow, isTime, type Row, Time } from "./rows.ts";

const SNAPSHOT_MARK = "hermes-snapshot ";
const VERSION = 1;
/** The limit of a snapshot's size, packed or not. */
export const MAX_SNAPSHOT_BYTES: number = 256 * MIB;
/** How many of the newest records keep their description and links. For all of them, those would triple the size. */
const DESCRIBED = 2000;
const ROWS_IN_A_LINE = 2048;

const HeaderSchema = v.object({
  created: Time,
  parts: partsOf(v.pick(PartSchema, ["ecosystem", "newest", "asOf"])),
  team: v.array(RecordSchema),
});
/** Most rows have no facts of their own, and an object is slow to check. */
const NO_FACTS = 0;

/** A list that is checked where it is. `v.array` would copy it, and make an object for each item. */
function columnOf<T>(isItem: (item: unknown) => item is T): v.GenericSchema<T[]> {
  return v.custom<T[]>((list) => Array.isArray(list) && list.every(isItem), "a row is malformed");
}

const Columns = v.pipe(
  v.tuple([
    columnOf((key): key is string => typeof key === "string"),
    columnOf((id): id is string => typeof id === "string" && RECORD_ID.test(id)),
    columnOf(isTime),
    columnOf((facts): facts is typeof NO_FACTS | Row[3] => facts === NO_FACTS || v.is(FactsSchema, facts)),
  ]),
  v.check((columns) => columns.every(({ length }) => length === columns[0].length), "its lists differ in length"),
);

export type Snapshot = v.InferOutput<typeof HeaderSchema> & { readonly rows: Iterable<Row> };

export function packSnapshot({ rows, parts, created, team }: Snapshot): Buffer {
  const kept = [...rows]
    .filter((row) => isMalwareRow(row) || row[3].isWithdrawn)
    .sort((a, b) => b[2] - a[2])
    .map((row, position) => (position < DESCRIBED ? row : withoutProse(row)))
    .sort(([a], [b]) => Number(a > b) - Number(a < b));
  const lines = [JSON.stringify(check(HeaderSchema, { created, parts, team }))];
  for (let start = 0; start < kept.length; start += ROWS_IN_A_LINE) {
    const some = kept.slice(start, start + ROWS_IN_A_LINE);
    const facts = some.map((row) => (JSON.stringify(row[3]) === "{}" ? NO_FACTS : row[3]));
    lines.push(JSON.stringify([...[0, 1, 2].map((column) => some.map((row) => row[column])), facts]));
  }
  const packed = Bun.zstdCompressSync(`${lines.join("\n")}\n`, { level: 19 });
  return Buffer.concat([Buffer.from(`${SNAPSHOT_MARK}${VERSION} ${Bun.SHA256.hash(packed, "hex")}\n`), packed]);
}

function withoutProse([key, id, modified, facts]: Row): Row {
  return [key, id, modified - (modified % DAY_MS), { ...facts, details: undefined, links: undefined }];
}

/** Whether the file at `path` begins as a snapshot does. */
export async function isSnapshot(path: string): Promise<boolean> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return (
    (await Bun.file(path)
      .slice(0, SNAPSHOT_MARK.length)
      .text()
      .catch(() => "")) === SNAPSHOT_MARK
  );
}

/** Throws a FormatError for anything but a whole snapshot, at the latest when its rows are read. */
export function unpackSnapshot(bytes: Buffer): Snapshot {
  const [line, mark, version, digest] = /^(\S+ )(\d+) (\S*)\n?/.exec(bytes.toString("latin1", 0, 100)) ?? [""];
  if (mark !== SNAPSHOT_MARK) throw new FormatError("not a snapshot of advisories");
  if (Number(version) > VERSION) throw new NewerFeedError("snapshot");
  const packed = bytes.subarray(line.length);
  if (Bun.SHA256.hash(packed, "hex") !== digest) throw new FormatError("the snapshot is cut short or damaged");
  const lines = linesOf(unpacked(packed));
  const header = check(HeaderSchema, parseJson(lines.next().value ?? ""));
  const rows = lines.flatMap((each) => {
    const [keys, ids, times, facts] = check(Columns, parseJson(each));
    return keys.map((key, at): Row => [key, ids[at] ?? "", times[at] ?? 0, facts[at] || {}]);
  });
  return { ...header, rows };
}

function unpacked(packed: Buffer): Buffer {
  try {
    return zstdDecompressSync(packed, { maxOutputLength: MAX_SNAPSHOT_BYTES });
  } catch (error) {
    const isTooLarge = errorCode(error) === "ERR_BUFFER_TOO_LARGE";
    throw new FormatError(isTooLarge ? `it unpacks to over ${byteSize(MAX_SNAPSHOT_BYTES)}` : "it cannot be unpacked");
  }
}

function* linesOf(text: Buffer): Generator<string, undefined> {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    yield text.toString("utf8", start, end);
    start = end;
  }
}
