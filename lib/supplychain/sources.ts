import type { Home } from "../config/home.ts";
import type { Settings } from "../config/schema.ts";
import { redact } from "../redact/redact.ts";
import type { Advisory } from "./advisories/advisory.ts";
import type { Catalog } from "./advisories/catalog.ts";
import { canonicalName, nameKey, packageId } from "./ecosystems/table.ts";
import { Feeds } from "./feed/feeds.ts";
import { ecosystemIn } from "./feed/rows.ts";
import type { Problem } from "./inventory/types.ts";
import { affects, entriesByName } from "./osv/affects.ts";
import type { LiveSetting } from "./osv/live.ts";
import { isMalware, isPublicId } from "./osv/malware.ts";
import { mergedAdvisories, type SourcedRecord } from "./osv/merge.ts";
import type { OsvRecord } from "./osv/record.ts";
import { readTeamAdvisories, type TeamAdvisories } from "./osv/team.ts";
import { type Ecosystem, EVERY_VERSION, type Package, spelled } from "./package.ts";

/** Where advisories came from, and how old they are. */
export interface SourceAge {
  readonly name: "catalog" | "osv-feed" | "team" | "osv";
  /** The day of its newest advisory. */
  readonly updated: string;
  /** The day on which the feed was last updated, and the ecosystems that it covers. */
  readonly fetched?: string | undefined;
  readonly ecosystems?: readonly string[];
  readonly records?: number;
  /** How many packages were private, and so were not sent. */
  readonly withheld?: number;
}

/** What people call each source. */
export const SOURCE_TITLES: Readonly<Record<string, string>> = {
  catalog: "catalog",
  "osv-feed": "OSV feed",
  team: "team advisories",
  osv: "live OSV",
} satisfies Record<SourceAge["name"], string>;

/** What the sources say about some packages. */
export interface Answers {
  /** The malware advisories that name a package, one for each event. */
  readonly advisoriesFor: (subject: Package) => Advisory[];
  /** Every OSV record that names it, ordinary vulnerabilities too. */
  readonly recordsNaming: (subject: Package) => SourcedRecord[];
  readonly sources: readonly SourceAge[];
  /** Local sources that could not be read. */
  readonly problems: readonly Problem[];
  /** What live OSV left unanswered. */
  readonly outages: readonly Problem[];
  /** Warnings about team records that name a package but do not count as malware. */
  readonly notes: readonly string[];
}

/** Whether a record reports malware. A team's own always does; one copied from a public database counts as it does there. */
export function countsAsMalware({ record, source }: SourcedRecord): boolean {
  return isMalware(record) || source === "osv-feed" || (source === "team" && !isPublicId(record.id));
}

/** Every source of advisories, behind one question: which of them name this package version? */
export class AdvisorySources {
  readonly catalog: Catalog;
  readonly feeds: Feeds;
  readonly #home: Home;
  readonly #team: TeamAdvisories;
  readonly #teamByName = new Map<string, OsvRecord[]>();

  constructor(home: Home, settings: Settings, catalog: Catalog) {
    this.catalog = catalog;
    this.#home = home;
    this.feeds = new Feeds(home);
    this.#team = readTeamAdvisories(home, settings, this.feeds.receipts);
    for (const record of this.teamRecords) {
      for (const key of entriesByName(record).keys())
        this.#teamByName.get(key)?.push(record) ?? this.#teamByName.set(key, [record]);
    }
  }

  /** The newest revision of each team advisory, withdrawn or not. */
  get teamRevisions(): readonly OsvRecord[] {
    return this.#team.records;
  }

  get teamRecords(): OsvRecord[] {
    return this.#team.records.filter(({ withdrawn }) => !withdrawn);
  }

  get problems(): Problem[] {
    // A parser's complaint may quote the file.
    const own = this.#team.problems.map(({ path, message }) => ({ path, message: redact(message) }));
    return [...own, ...this.feeds.problems];
  }

  /** The age of each local source that exists. */
  get ages(): SourceAge[] {
    const ages: SourceAge[] = [{ name: "catalog", updated: this.catalog.updated }];
    const { parts, fetchTimes } = this.feeds;
    if (parts.length > 0) {
      ages.push({
        name: "osv-feed",
        updated: dayOf(Math.max(...parts.map(({ newest }) => newest))),
        fetched: fetchTimes.length > 0 ? dayOf(Math.min(...fetchTimes)) : undefined,
        ecosystems: parts.map(({ ecosystem }) => ecosystem),
        records: parts.reduce((sum, { records }) => sum + records, 0),
      });
    }
    const records = this.teamRecords.length;
    return records > 0 ? [...ages, { name: "team", updated: dayOf(this.#team.updated), records }] : ages;
  }

  /** The time up to which OSV's records for an ecosystem are on this machine, in milliseconds. Undefined if none are. */
  knownUpTo(ecosystem: Ecosystem): number | undefined {
    return this.feeds.parts.find((part) => part.ecosystem === ecosystem)?.asOf || undefined;
  }

  /** Asks the local sources, and with `live` OSV's API as well. */
  async lookUp(packages: Iterable<Package>, live?: LiveSetting): Promise<Answers> {
    const inFeed = Map.groupBy(this.feeds.recordsFor(packages), ([key]) => key);
    const online = live && (await (await import("./osv/live.ts")).askOsv([...packages], live));
    const keys = [...inFeed.keys(), ...this.#teamByName.keys()];
    const named = new Set(keys.map((key) => key.slice(`${ecosystemIn(key)} `.length)));
    // Nearly every package has no record, and that is told without building its key.
    const mayHaveRecords = ({ ecosystem, name }: Package): boolean =>
      online !== undefined || (named.size > 0 && named.has(canonicalName(ecosystem, name)));

    const recordsNaming = (subject: Package): SourcedRecord[] => {
      if (subject.origin !== "registry") return [];
      const key = nameKey(subject);
      const local = [
        ...(this.#teamByName.get(key) ?? []).map((record) => ({ record, source: "team" })),
        ...(inFeed.get(key) ?? []).map(([, record]) => ({ record, source: "osv-feed" })),
      ];
      const answered =
        online?.records.get(packageId(subject)) ??
        online?.records
          .get(packageId({ ...subject, version: EVERY_VERSION }))
          ?.filter((each) => affects(each, subject)) ??
        [];
      return [
        ...answered.map((record) => ({ record, source: "osv" })),
        ...local.filter(({ record }) => affects(record, subject)),
      ];
    };
    const advisoriesFor = (subject: Package): Advisory[] => {
      const incidents = this.catalog.advisoriesFor(subject);
      if (!mayHaveRecords(subject)) return incidents;
      const sourced = recordsNaming(subject).filter(countsAsMalware);
      return sourced.length === 0 ? incidents : mergedAdvisories(subject, incidents, sourced);
    };
    const hasUncounted = this.teamRecords.some((record) => !countsAsMalware({ record, source: "team" }));
    const notes = (hasUncounted ? [...packages] : []).flatMap((subject) =>
      recordsNaming(subject)
        .filter((each) => each.source === "team" && !countsAsMalware(each) && advisoriesFor(subject).length === 0)
        .map(
          ({ record }) =>
            `${record.id} names ${spelled(subject)}, but not as malware. To make it count, give it an id of your own`,
        ),
    );
    const outages = online?.outages ?? [];
    const asked: SourceAge[] =
      live && outages.length === 0
        ? [{ name: "osv", updated: dayOf(live.now.getTime()), withheld: online?.withheld }]
        : [];
    return { advisoriesFor, recordsNaming, sources: [...this.ages, ...asked], problems: this.problems, outages, notes };
  }

  /** The OSV records on this machine with this id or alias, in any case. One with the id itself comes first. */
  async recordsKnownAs(id: string): Promise<SourcedRecord[]> {
    const isMeant = (each: string): boolean => each.toLowerCase() === id.toLowerCase();
    const { recordsSeenLive } = await import("./osv/live.ts");
    const bySource = {
      team: this.teamRecords.filter((record) => [record.id, ...record.aliases].some(isMeant)),
      "osv-feed": this.feeds.recordsKnownAs(id),
      osv: recordsSeenLive(this.#home, id).filter(({ withdrawn }) => !withdrawn),
    };
    return Object.entries(bySource)
      .flatMap(([source, records]) => records.map((record) => ({ record, source })))
      .filter(({ record }, index, all) => all.findIndex((other) => other.record.id === record.id) === index)
      .sort((a, b) => Number(isMeant(b.record.id)) - Number(isMeant(a.record.id)));
  }

  close(): void {
    this.feeds.close();
  }
}

function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
