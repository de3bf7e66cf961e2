import type { Home } from "../../config/home.ts";
import { causeOf } from "../../platform/errors.ts";
import { DAY_MS } from "../../platform/time.ts";
import { nameKey } from "../ecosystems/table.ts";
import type { Problem } from "../inventory/types.ts";
import type { OsvRecord } from "../osv/record.ts";
import type { Package } from "../package.ts";
import { type Feed, type FeedPart, feedPath, NewerFeedError, type SnapshotReceipt } from "./feed.ts";
import { openBuiltInFeed, openFeed } from "./file.ts";
import { ecosystemIn, isMalwareRow, type Row, recordOf } from "./rows.ts";

interface Place {
  readonly path: string;
  readonly open: (path: string) => Feed | undefined;
  readonly cure: string;
}

interface Layer extends Place {
  readonly feed: Feed;
}

interface Entry {
  readonly layer: Layer;
  readonly row: Row;
}

/** The user's feed, the administrator's and the built-in one, read as one: of each record, the latest revision counts. */
export class Feeds {
  /** The feeds that could not be read. The others still answer. */
  readonly problems: Problem[] = [];
  /** The one with the newest data first. */
  #layers: Layer[] = [];

  constructor(home: Home) {
    const shared = feedPath({ root: home.managed });
    const own = home.root === home.managed ? [] : [feedPath(home)];
    const places: Place[] = [
      ...own.map((path) => ({ path, open: openFeed, cure: "advisories update builds it anew" })),
      { path: shared, open: openFeed, cure: "an administrator's advisories update --shared builds it anew" },
      { path: process.execPath, open: openBuiltInFeed, cure: "install hermes again" },
    ];
    const asOf = ({ feed }: Layer): number => Math.max(0, ...feed.parts.map((part) => part.asOf));
    this.#layers = places
      .flatMap((place) =>
        this.#trying(place, () => [place.open(place.path) ?? []].flat()).map((feed) => ({ ...place, feed })),
      )
      .sort((a, b) => asOf(b) - asOf(a));
  }

  /** For each ecosystem, the part with the newest data. */
  get parts(): FeedPart[] {
    const all = this.#layers.flatMap(({ feed }) => feed.parts).sort((a, b) => b.asOf - a.asOf);
    return [...Map.groupBy(all, ({ ecosystem }) => ecosystem).values()].flatMap((parts) => parts.slice(0, 1));
  }

  /** When each ecosystem was last fetched on this machine. The built-in feed never was. */
  get fetchTimes(): number[] {
    const parts = this.#layers.flatMap(({ feed, open }) => (open === openBuiltInFeed ? [] : feed.parts));
    return [...Map.groupBy(parts, ({ ecosystem }) => ecosystem).values()].map((each) =>
      Math.max(...each.map(({ fetched }) => fetched)),
    );
  }

  get receipts(): SnapshotReceipt[] {
    return this.#layers.flatMap(({ feed }) => feed.receipts);
  }

  /** The records for these packages, whatever their versions, each with its package's `nameKey`. */
  recordsFor(packages: Iterable<Pick<Package, "ecosystem" | "name">>): [key: string, record: OsvRecord][] {
    const found = this.#fromEach((feed) => feed.rowsFor(Iterator.from(packages).map(nameKey)));
    const current = new Set(this.#latest([...found, ...this.#fromEach((feed) => otherRevisions(feed, found))]));
    return found.filter((entry) => current.has(entry)).map(({ row }) => [row[0], recordOf(row)]);
  }

  /** The records with this id or alias, in any case. It reads every feed whole. */
  recordsKnownAs(id: string): OsvRecord[] {
    const isMeant = (each: string): boolean => each.toLowerCase() === id.toLowerCase();
    const records = this.rows(id)
      .filter(isMalwareRow)
      .map(recordOf)
      .filter((record) => [record.id, ...record.aliases].some(isMeant));
    return [...Map.groupBy(records, (record) => record.id).values()].flatMap((parts) =>
      parts.slice(0, 1).map((first) => ({ ...first, affected: parts.flatMap(({ affected }) => affected) })),
    );
  }

  /** The rows that count: all of them, or at least those that mention an id. */
  rows(mentioning?: string): Row[] {
    return this.#latest(
      this.#fromEach((feed) => (mentioning === undefined ? feed.rowsOutside([]) : feed.rowsMentioning(mentioning))),
    ).map(({ row }) => row);
  }

  close(): void {
    for (const { feed } of this.#layers.splice(0)) feed.close();
  }

  /** Leaves out the entries whose record another feed has in a later revision. */
  #latest(entries: Entry[]): Entry[] {
    if (this.#layers.length < 2) return entries;
    // Snapshots keep only the day of a revision. Within one day, the feed with the newer data knows better.
    const dayOf = ({ row }: Entry): number => Math.floor(row[2] / DAY_MS);
    const isLater = (a: Entry, b: Entry): boolean =>
      (dayOf(a) - dayOf(b) || this.#layers.indexOf(b.layer) - this.#layers.indexOf(a.layer)) > 0;
    // A feed may have one of a record's ecosystems and lack another.
    const speaksOf = ({ row }: Entry, { row: [key] }: Entry): boolean =>
      !isMalwareRow(row) || [ecosystemIn(row[0]), undefined].includes(ecosystemIn(key));
    const byId = Map.groupBy(entries, ({ row: [, id] }) => id);
    return entries.filter(
      (entry) => !byId.get(entry.row[1])?.some((other) => isLater(other, entry) && speaksOf(other, entry)),
    );
  }

  #fromEach(read: (feed: Feed) => Iterable<Row>): Entry[] {
    return this.#layers.flatMap((layer) =>
      this.#trying(layer, () => [...read(layer.feed)]).map((row) => ({ layer, row })),
    );
  }

  #trying<T>({ path, cure }: Place, read: () => T[]): T[] {
    try {
      return read();
    } catch (error) {
      const message = error instanceof NewerFeedError ? error.message : `${causeOf(error)}; ${cure}`;
      if (!this.problems.some((each) => each.path === path)) this.problems.push({ path, message });
      return [];
    }
  }
}

/** What a feed says of the records that only other feeds have for a package: it may have withdrawn or corrected them. */
function otherRevisions(feed: Feed, found: readonly Entry[]): Row[] {
  const known = new Set(found.filter(({ layer }) => layer.feed === feed).map(({ row: [, id] }) => id));
  return found.flatMap(({ row: [key, id, modified] }) => {
    if (known.has(id)) return [];
    known.add(id);
    const cleared = feed.rowsFor([id]);
    // Finding a correction takes the whole feed, so it is looked for only where it can be.
    const isNewer = feed.parts.some(({ ecosystem, asOf }) => ecosystem === ecosystemIn(key) && asOf > modified);
    return cleared.length > 0 || !isNewer ? cleared : [...feed.rowsMentioning(id)];
  });
}
