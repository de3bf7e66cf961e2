import * as v from "valibot";
import { isDay } from "../../config/values.ts";
import { ECOSYSTEMS } from "../package.ts";
import { SEVERITIES } from "./advisory.ts";
import type { NameIndex } from "./name-index.ts";

const Prose = v.pipe(v.string(), v.regex(/^\S.*\S$/, "expected one paragraph of text"));
const Word = v.pipe(
  v.string("expected text; put it in quotes"),
  v.regex(/^[\w@][\w@/.+!~-]*$/, "expected one exact name or version"),
);

/** One file of catalog/. */
export const IncidentSchema = v.strictObject({
  id: v.pipe(v.string(), v.regex(/^[a-z0-9-]+-\d{4}-\d{2}$/, "expected name-YYYY-MM")),
  title: v.pipe(Prose, v.maxLength(80, "expected at most 80 characters")),
  date: v.pipe(v.string(), v.check(isDay, "expected YYYY-MM-DD")),
  severity: v.picklist(SEVERITIES),
  summary: Prose,
  remediation: v.pipe(v.array(Prose), v.minLength(2, "expected 2 to 4 steps"), v.maxLength(4, "expected 2 to 4 steps")),
  /** Each other id, with the packages that its own record names; none if that is not known. */
  aliases: v.record(v.pipe(v.string(), v.regex(/^(?:MAL|GHSA|CVE|PYSEC|RUSTSEC|GO)-[\w-]+$/)), v.array(Word)),
  references: v.pipe(v.array(v.pipe(v.string(), v.regex(/^https:\/\/\S+$/, "expected an https URL"))), v.nonEmpty()),
  indicators: v.array(Prose),
  /** The indicators that innocent software may use too. */
  ambiguous: v.optional(v.array(Prose), []),
  packages: v.record(
    v.picklist(ECOSYSTEMS),
    v.record(
      Word,
      v.union([v.literal("all"), v.pipe(v.array(Word), v.nonEmpty())], 'expected "all" or a list of quoted versions'),
    ),
  ),
});

export type Incident = v.InferOutput<typeof IncidentSchema>;

/** The catalog as the binary holds it: JSON strings, which cost nothing until one is parsed. */
export interface EmbeddedCatalog {
  readonly updated: string;
  /** Oldest first. */
  readonly incidents: readonly string[];
  /** The indicators of all incidents, as one JSON list. */
  readonly indicators: string;
  /** Maps a package's name to positions in `incidents`. */
  readonly index: NameIndex;
}
