// What a feed is, and where it lies.
import { join } from "node:path";
import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import { FormatError } from "../../platform/errors.ts";
import { RecordSchema } from "../osv/record.ts";
import { ECOSYSTEMS, type Ecosystem } from "../package.ts";
import { type Row, Time } from "./rows.ts";

export const PartSchema = v.object({
  ecosystem: v.picklist(ECOSYSTEMS),
  /** A digest of the mirror's address, if it can be asked for changes since `newest`. */
  origin: v.nullable(v.string()),
  /** When its newest record was modified. */
  newest: Time,
  /** The age of its data: up to when it has all that OSV had. */
  asOf: Time,
  /** When it was last updated. */
  fetched: Time,
  records: v.number(),
});

/** A list of parts, without those of ecosystems that only a later hermes knows. */
export function partsOf<S extends v.GenericSchema>(part: S): v.GenericSchema<unknown, v.InferOutput<S>[]> {
  const isKnown = (each: { ecosystem: string }): boolean => ECOSYSTEMS.some((known) => known === each.ecosystem);
  const known = v.pipe(v.array(v.looseObject({ ecosystem: v.string() })), v.filterItems(isKnown));
  return v.pipe(
    known,
    v.transform((parts): unknown[] => parts),
    v.array(part),
  );
}

/** One ecosystem's share of a feed. */
export type FeedPart = v.InferOutput<typeof PartSchema>;

export const ReceiptSchema = v.object({
  /** A digest of its URL, or `file`. */
  origin: v.string(),
  created: Time,
  /** The age of its newest part; 0 if it had none. */
  asOf: Time,
  team: v.array(RecordSchema),
});

/** The last snapshot that was taken in from one place, with the team advisories that came in it. */
export type SnapshotReceipt = v.InferOutput<typeof ReceiptSchema>;

export interface FeedContents {
  readonly parts: readonly FeedPart[];
  readonly receipts: readonly SnapshotReceipt[];
}

/** A copy of OSV's malware records. It is never changed, only replaced, so reading needs no lock. Damage throws. */
export interface Feed extends FeedContents {
  readonly rowsFor: (keys: Iterable<string>) => Row[];
  /** These three read the whole feed. This one gives at least the rows that mention an id, in any case. */
  readonly rowsMentioning: (id: string) => Iterable<Row>;
  readonly rowsOutside: (ecosystems: readonly Ecosystem[]) => Iterable<Row>;
  readonly verify: () => void;
  readonly close: () => void;
}

export class NewerFeedError extends FormatError {
  constructor(what: "feed" | "snapshot") {
    super(`a newer hermes wrote this ${what}; upgrade hermes`);
  }
}

export class DamagedFeedError extends FormatError {
  /** What the feed held, if that much can still be read. */
  readonly contents: FeedContents | undefined;

  constructor(how: string, contents?: FeedContents) {
    super(`it is damaged (${how})`);
    this.contents = contents;
  }
}

/** The folder of the feed and the cache, which all profiles share. */
export function osvFolder({ root }: Pick<Home, "root">): string {
  return join(root, "osv");
}

export function feedPath(home: Pick<Home, "root">): string {
  return join(osvFolder(home), "feed.db");
}

/** The name under which a release's executable holds a feed. */
export const BUILT_IN_FEED = "built-in-feed.db";

/** A Linux release ends with this word, and the offset and the length of that feed within the file. */
export const BUILT_IN_SIGNPOST = "hermes-feed-at";

/** The age at which a feed is out of date: long enough for a weekly job to miss one run. */
export const MAX_FEED_DAYS = 14;
