// Reads version 1 of the feed, which is an SQLite database. The next update replaces it.
import * as v from "valibot";
import { check, parseJson } from "../../platform/data.ts";
import { FormatError } from "../../platform/errors.ts";
import { hasMalwareId } from "../osv/malware.ts";
import { recordFrom } from "../osv/record.ts";
import { type Feed, NewerFeedError, PartSchema } from "./feed.ts";
import { clearingRow, ecosystemIn, malwareRowsOf, type Row } from "./rows.ts";

/** It lacks RustSec's malware, so crates.io has to be read whole again. */
const PARTS = `SELECT ecosystem, iif(ecosystem = 'crates.io', NULL, origin) AS origin,
  newest, newest AS asOf, fetched, records FROM parts`;
const MALWARE = "SELECT record FROM malware WHERE";
const OTHERS = "SELECT id, modified FROM revisions WHERE id NOT IN (SELECT id FROM malware) AND";
const LISTED = "IN (SELECT value FROM json_each(?))";

const Malware = v.object({ record: v.string() });
const Other = v.object({ id: v.string(), modified: v.number() });

export function openVersion1(path: string): Feed {
  const sqlite: typeof import("bun:sqlite") = require("bun:sqlite");
  const database = new sqlite.Database(path, { readonly: true });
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
    parts: check(v.array(PartSchema), database.query(PARTS).all()),
    receipts: [],
    rowsFor: (keys) => [...select(`package ${LISTED}`, `id ${LISTED}`, JSON.stringify([...keys]))],
    rowsMentioning,
    rowsOutside: (ecosystems) =>
      rowsMentioning("").filter(([key]) => !ecosystems.some((ecosystem) => ecosystem === ecosystemIn(key))),
    verify() {
      if (pragma("integrity_check(1)") !== "ok") throw new FormatError("it is damaged");
    },
    close: () => database.close(),
  };
}
