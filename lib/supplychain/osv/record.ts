import * as v from "valibot";
import { check, LenientText } from "../../platform/data.ts";

type List<S extends v.GenericSchema> = v.GenericSchema<unknown, readonly v.InferOutput<S>[]>;

function listOf<S extends v.GenericSchema>(item: S): List<S> {
  return v.nullish(v.array(item), []);
}

/** A list that is empty if it is malformed, for what only describes a record: a mistake must not cost the record. */
function looseListOf<S extends v.GenericSchema>(item: S): List<S> {
  return v.fallback(listOf(item), []);
}

const Version = v.string("expected text; put it in quotes");
const Bound = v.optional(Version);
const Scores = looseListOf(v.object({ score: v.string() }));

const Indicators = listOf(
  v.pipe(
    v.string(),
    v.regex(/^(?!\.\.?\/)[^*?\s](?:[^*?\n]*[^*?\s/\\])?$/, "expected one file's name or path, without wildcards"),
  ),
);

/** A team's own steps and indicator files, named as in the catalog. They stand in `database_specific.hermes`. */
export const GuidanceSchema = v.strictObject({
  remediation: listOf(v.pipe(v.string(), v.regex(/\S/, "expected some text"))),
  indicators: Indicators,
  /** The indicators that innocent software may use too. */
  ambiguous: Indicators,
});

export type Guidance = v.InferOutput<typeof GuidanceSchema>;

/** The `database_specific` and `ecosystem_specific` fields, which each database fills as it likes. */
const Specific = v.fallback(
  v.optional(
    v.object({
      severity: LenientText,
      cwe_ids: looseListOf(v.string()),
      cwes: looseListOf(v.object({ cweId: v.string() })),
      categories: looseListOf(v.string()),
      hermes: v.fallback(v.optional(v.object(GuidanceSchema.entries)), undefined),
    }),
  ),
  undefined,
);

export const RangeSchema = v.object({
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

export const RECORD_ID = /^[A-Za-z\d][\w.:-]{0,199}$/;

export const RecordId: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.regex(RECORD_ID, "expected an id such as ACME-2027-1"),
);

export const RecordSchema = v.object({
  id: RecordId,
  modified: LenientText,
  withdrawn: v.nullish(v.string()),
  aliases: listOf(v.string()),
  summary: LenientText,
  details: LenientText,
  severity: Scores,
  affected: listOf(AffectedSchema),
  references: looseListOf(v.object({ url: v.string() })),
  database_specific: Specific,
});

/** The part of an OSV record that hermes reads. It is stored in the same shape. */
export type OsvRecord = v.InferOutput<typeof RecordSchema>;
export type Affected = v.InferOutput<typeof AffectedSchema>;
export type Range = v.InferOutput<typeof RangeSchema>;

/** Checks parsed JSON as an OSV record. Throws a FormatError that names the field which is wrong. */
export function recordFrom(value: unknown): OsvRecord {
  return check(RecordSchema, value);
}

/** When a record was modified, in milliseconds; 0 if it does not say. */
export function modifiedAt({ modified }: Pick<OsvRecord, "modified">): number {
  return Math.max(0, Date.parse(modified ?? "") || 0);
}

/** The steps and indicator files that these records carry, each once. */
export function guidanceOf(...records: readonly OsvRecord[]): Guidance {
  const all = (key: keyof Guidance): string[] => [
    ...new Set(records.flatMap(({ database_specific }) => database_specific?.hermes?.[key] ?? [])),
  ];
  const ambiguous = all("ambiguous");
  return { remediation: all("remediation"), indicators: [...new Set([...all("indicators"), ...ambiguous])], ambiguous };
}
