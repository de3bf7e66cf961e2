// An OSV record as feeds and snapshots hold it: a row for each package, without what nearly all records share.
import * as v from "valibot";
import { coversEverything, entriesByName, versionRanges } from "../osv/affects.ts";
import { gistOf } from "../osv/compact.ts";
import { isMalware } from "../osv/malware.ts";
import { modifiedAt, type OsvRecord, RangeSchema, RecordId, recordFrom } from "../osv/record.ts";
import { statedSeverity } from "../osv/severity.ts";
import { ECOSYSTEMS, type Ecosystem } from "../package.ts";

/** Whether a value is a time in milliseconds. */
export function isTime(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 8.64e15;
}

export const Time: v.GenericSchema<number> = v.custom<number>(isTime, "expected a time");

const Text = v.optional(v.string());
const Texts = v.optional(v.array(v.string()));

export const FactsSchema = v.object({
  /** Absent if the key spells it. */
  name: Text,
  /** Both are absent if every version is malware. */
  versions: Texts,
  ranges: v.optional(v.array(RangeSchema)),
  aliases: Texts,
  /** Absent if it is the usual one. */
  summary: Text,
  details: Text,
  links: Texts,
  severity: Text,
  vectors: Texts,
  isWithdrawn: v.optional(v.boolean()),
});

export const RowSchema = v.tuple([v.string(), RecordId, Time, FactsSchema]);

/** The key is a package's `nameKey`; or the id, for a record that is not malware or no longer is. */
export type Row = readonly [key: string, id: string, modified: number, facts: v.InferOutput<typeof FactsSchema>];

export function isMalwareRow([key, id]: Row): boolean {
  return key !== id;
}

export function clearingRow(id: string, modified: number, isWithdrawn: boolean): Row {
  return [id, id, modified, isWithdrawn ? { isWithdrawn } : {}];
}

/** The ecosystem in a package's key. Undefined for an id, and for one that only a later hermes knows. */
export function ecosystemIn(key: string): Ecosystem | undefined {
  return ECOSYSTEMS.find((ecosystem) => key[ecosystem.length] === " " && key.startsWith(ecosystem));
}

export function rowsOf(record: OsvRecord): Row[] {
  const rows = record.withdrawn || !isMalware(record) ? [] : malwareRowsOf(record);
  return rows.length > 0 ? rows : [clearingRow(record.id, modifiedAt(record), Boolean(record.withdrawn))];
}

/** The rows of a record that is known to be malware. */
export function malwareRowsOf(record: OsvRecord): Row[] {
  const shared = {
    aliases: unlessEmpty(record.aliases),
    details: gistOf(record, 300) || undefined,
    links: unlessEmpty(record.references.slice(0, 2).map(({ url }) => url)),
    severity: statedSeverity(record),
    vectors: unlessEmpty(record.severity.map(({ score }) => score)),
  };
  return [...entriesByName(record)].map(([key, entries]): Row => {
    const [ecosystem, name] = [ecosystemIn(key) ?? "", entries[0]?.package?.name ?? ""];
    const ranges = entries.flatMap(versionRanges);
    const extent = !ranges.some(coversEverything) && {
      versions: entries.flatMap(({ versions }) => versions),
      ranges: unlessEmpty(ranges),
    };
    const own = {
      name: key === `${ecosystem} ${name}` ? undefined : name,
      summary: record.summary === usualSummary(ecosystem, name) ? undefined : (record.summary ?? "").slice(0, 200),
    };
    return [key, record.id, modifiedAt(record), { ...own, ...extent, ...shared }];
  });
}

const EVERY_VERSION: readonly object[] = [{ type: "SEMVER", events: [{ introduced: "0" }] }];

/** The record that a row came from, as far as it concerns that row's package. */
export function recordOf([key, id, modified, facts]: Row): OsvRecord {
  const ecosystem = ecosystemIn(key) ?? "";
  const { name = key.slice(ecosystem.length + 1), summary = usualSummary(ecosystem, name), versions, ranges } = facts;
  return recordFrom({
    id,
    modified: modified > 0 ? new Date(modified).toISOString() : undefined,
    aliases: facts.aliases,
    summary: summary || undefined,
    details: facts.details,
    severity: facts.vectors?.map((score) => ({ score })),
    affected: [{ package: { ecosystem, name }, versions, ranges: versions || ranges ? ranges : EVERY_VERSION }],
    references: facts.links?.map((url) => ({ url })),
    database_specific: { severity: facts.severity },
  });
}

function usualSummary(ecosystem: string, name: string): string {
  return `Malicious code in ${name} (${ecosystem})`;
}

function unlessEmpty<T>(items: readonly T[]): T[] | undefined {
  return items.length > 0 ? [...items] : undefined;
}
