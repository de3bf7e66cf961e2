// Reads version 1 of the feed, which is an SQLite database. The next update replaces it.
import type { Database } from "bun:sqlite";
import { readFileSync } from "node:fs";
import * as v from "valibot";
import { check, parseJson } from "../../platform/data.ts";
import { causeOf, FormatError, quietly } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { hasMalwareId } from "../osv/malware.ts";
import { recordFrom } from "../osv/record.ts";
import { DamagedFeedError, type Feed, type FeedPart, NewerFeedError, PartSchema } from "./feed.ts";
import { clearingRow, ecosystemIn, malwareRowsOf, type Row } from "./rows.ts";

/** It lacks RustSec's malware, so crates.io has to be read whole again. */
const PARTS = `SELECT ecosystem, iif(ecosystem = 'crates.io', NULL, origin) AS origin,
  newest, newest AS asOf, fetched, records FROM parts`;
const MALWARE = "SELECT record FROM malware WHERE";
const OTHERS = "SELECT id, modified FROM revisions WHERE id NOT IN (SELECT id FROM malware) AND";
const LISTED = "IN (SELECT value FROM json_each(?))";
/** Entries of the index by package, each with the name in the row that it points to. */
const ENTRY = "SELECT package, (SELECT package FROM malware WHERE rowid = entry.rowid) FROM malware AS entry";
const PAGE_BYTES = 4096;
const PAGE_COUNT_AT = 28;

const Malware = v.object({ record: v.string() });
const Other = v.object({ id: v.string(), modified: v.number() });

export function openVersion1(path: string): Feed {
  const { Database }: typeof import("bun:sqlite") = require("bun:sqlite");
  try {
    return feedIn(new Database(path, { readonly: true }));
  } catch (error) {
    if (error instanceof NewerFeedError) throw error;
    // SQLite refuses a file that is shorter than it says. Filled up, it may still tell what an update has to bring back.
    const parts = quietly(() => {
      const bytes = readFileSync(path);
      const size = bytes.readUInt32BE(PAGE_COUNT_AT) * PAGE_BYTES;
      return partsIn(Database.deserialize(Buffer.concat([bytes], Math.min(size, 256 * MIB))));
    });
    throw new DamagedFeedError(causeOf(error), parts && { parts, receipts: [] });
  }
}

function partsIn(database: Database): FeedPart[] {
  return check(v.array(PartSchema), database.query(PARTS).all());
}

/** This version has no checksums. A look-up that damage has led astray ends beside an entry that does not fit its row. */
function requireSoundIndex(database: Database, keys: readonly string[]): void {
  const entry = (rest: string, ...key: string[]): unknown[] | undefined =>
    database.query(`${ENTRY} ${rest} LIMIT 1`).values(...key)[0];
  const fits = (found: unknown[] | undefined): boolean => typeof found?.[0] === "string" && found[0] === found[1];
  const first = entry("ORDER BY package");
  if (!first) return;
  for (const key of keys) {
    const before = entry("WHERE package < ? ORDER BY package DESC", key);
    const after = entry("WHERE package >= ? ORDER BY package", key);
    const isSound = (before ? fits(before) : fits(first) && key <= String(first[0])) && (!after || fits(after));
    if (!isSound) throw new DamagedFeedError("its index does not fit its records");
  }
}

function feedIn(database: Database): Feed {
  const pragma = (name: string): unknown => database.query(`PRAGMA ${name}`).values()[0]?.[0];
  // Outside a transaction, SQLite would lock the file anew for every statement.
  database.run("BEGIN");
  if (Number(pragma("user_version")) > 1) throw new NewerFeedError("feed");

  function* select(ofMalware: string, ofOthers: string, parameter: string): Generator<Row> {
    for (const row of database.query(`${MALWARE} ${ofMalware}`).iterate(parameter))
      yield* malwareRowsOf(recordFrom(parseJson(check(Malware, row).record)));
    for (const row of database.query(`${OTHERS} ${ofOthers}`).iterate(parameter)) {
      const { id, modified } = check(Other, row);
      yield clearingRow(id, modified, hasMalwareId(id));
    }
  }

  const rowsMentioning = (id: string): Generator<Row> =>
    select("instr(lower(id || ' ' || aliases), ?)", "instr(lower(id), ?)", id.toLowerCase());

  return {
    parts: partsIn(database),
    receipts: [],
    rowsFor(asked) {
      const keys = [...new Set(asked)];
      requireSoundIndex(database, keys);
      return [...select(`package ${LISTED}`, `id ${LISTED}`, JSON.stringify(keys))];
    },
    rowsMentioning,
    rowsOutside: (ecosystems) =>
      rowsMentioning("").filter(([key]) => !ecosystems.some((ecosystem) => ecosystem === ecosystemIn(key))),
    verify() {
      if (pragma("integrity_check(1)") !== "ok") throw new FormatError("it is damaged");
      // SQLite does not look into the records.
      rowsMentioning("").forEach(() => {});
    },
    close: () => database.close(),
  };
}
