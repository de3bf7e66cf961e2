import * as v from "valibot";
import { check } from "../../platform/data.ts";
import { canonicalName, ECOSYSTEMS, type Ecosystem, type Package } from "../package.ts";

type List<S extends v.GenericSchema> = v.GenericSchema<unknown, readonly v.InferOutput<S>[]>;

function listOf<S extends v.GenericSchema>(item: S): List<S> {
  return v.nullish(v.array(item), []);
}

/** For what only describes a record: a mistake there must not cost us the record. */
function looseListOf<S extends v.GenericSchema>(item: S): List<S> {
  return v.fallback(listOf(item), []);
}

const Prose = v.fallback(v.optional(v.string()), undefined);
const Version = v.string("expected text; put it in quotes");
const Bound = v.optional(Version);
const Scores = looseListOf(v.object({ score: v.string() }));

/** Each database fills these as it likes. */
const Specific = v.fallback(
  v.optional(
    v.object({
      severity: Prose,
      cwe_ids: looseListOf(v.string()),
      cwes: looseListOf(v.object({ cweId: v.string() })),
    }),
  ),
  undefined,
);

const RangeSchema = v.object({
  type: v.optional(v.string(), "ECOSYSTEM"),
  events: listOf(v.object({ introduced: Bound, fixed: Bound, last_affected: Bound, limit: Bound })),
});

const AffectedSchema = v.object({
  package: v.nullish(v.object({ ecosystem: v.string(), name: v.string() })),
  versions: listOf(Version),
  ranges: listOf(RangeSchema),
  severity: Scores,
  database_specific: Specific,
  ecosystem_specific: Specific,
});

export const RecordId: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z\d][\w.:-]{0,199}$/, "expected an id such as ACME-2027-1"),
);

const RecordSchema = v.object({
  id: RecordId,
  modified: Prose,
  withdrawn: v.nullish(v.string()),
  aliases: listOf(v.string()),
  summary: Prose,
  details: Prose,
  severity: Scores,
  affected: listOf(AffectedSchema),
  references: looseListOf(v.object({ url: v.string() })),
  database_specific: Specific,
});

/** The part of an OSV record that hermes reads. It is stored in the same shape. */
export type OsvRecord = v.InferOutput<typeof RecordSchema>;
export type Affected = v.InferOutput<typeof AffectedSchema>;
export type Range = v.InferOutput<typeof RangeSchema>;

/** Throws a FormatError that names the field which is wrong. */
export function recordFrom(value: unknown): OsvRecord {
  return check(RecordSchema, value);
}

export function hasMalwareId(id: string): boolean {
  return id.startsWith("MAL-");
}

/** CWE-506 is "Embedded Malicious Code". */
export function isMalware({ id, database_specific, affected }: OsvRecord): boolean {
  return (
    hasMalwareId(id) ||
    [database_specific, ...affected.map((entry) => entry.database_specific)].some(
      (specific) => specific?.cwe_ids.includes("CWE-506") || specific?.cwes.some(({ cweId }) => cweId === "CWE-506"),
    )
  );
}

/** Whether an id is a public database's, as opposed to one that a team made up. */
export function isPublicId(id: string): boolean {
  return /^(?:MAL|GHSA|CVE|PYSEC|RUSTSEC|GO|OSV|GSD|BIT|DRUPAL)-/.test(id);
}

/** In milliseconds; 0 if the record does not say. */
export function modifiedAt({ modified }: Pick<OsvRecord, "modified">): number {
  return Date.parse(modified ?? "") || 0;
}

const ECOSYSTEM_BY_LOWER_CASE: ReadonlyMap<string, Ecosystem> = new Map(
  ECOSYSTEMS.map((ecosystem) => [ecosystem.toLowerCase(), ecosystem]),
);

/** In any case, and without a suffix that names a registry, as in `VSCode:https://…`. */
export function ecosystemNamed(name: string): Ecosystem | undefined {
  return ECOSYSTEM_BY_LOWER_CASE.get(name.toLowerCase().replace(/:.*/, ""));
}

/** Equal for all versions of one package. */
export function nameKey({ ecosystem, name }: Pick<Package, "ecosystem" | "name">): string {
  return `${ecosystem} ${canonicalName(ecosystem, name)}`;
}

/** A record's entries by {@link nameKey}, for the ecosystems that hermes knows. */
export function entriesByName({ affected }: OsvRecord): Map<string, Affected[]> {
  const entries = new Map<string, Affected[]>();
  for (const entry of affected) {
    const ecosystem = entry.package && ecosystemNamed(entry.package.ecosystem);
    if (!entry.package || !ecosystem) continue;
    const key = nameKey({ ecosystem, name: entry.package.name });
    entries.get(key)?.push(entry) ?? entries.set(key, [entry]);
  }
  return entries;
}

/** What a record says in its own words, as one line, without the headings that importers add. */
export function gistOf({ details = "" }: OsvRecord, maxLength: number): string {
  const text = details
    .slice(0, 20 * maxLength)
    .replace(/^(?:---|_-=.*|#+ .*|Any computer that has this package installed.*)$/gm, "")
    .replace(/\s+/g, " ")
    .trim();
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).replace(/ \S*$/, "")}…` : text;
}

/** A record with its prose cut short and its empty fields left out, to be stored. */
export function compactJson(record: OsvRecord): string {
  const short = { ...record, details: gistOf(record, 300), references: record.references.slice(0, 2) };
  return JSON.stringify(short, (_, value: unknown) =>
    value === "" || (Array.isArray(value) && value.length === 0) ? undefined : value,
  );
}
