import { SEVERITIES, type Severity } from "../advisories/advisory.ts";
import type { OsvRecord } from "./record.ts";

/** The severity that a record's database states in words. */
export function statedSeverity({ database_specific, affected }: OsvRecord): Severity | undefined {
  const labels = [
    database_specific,
    ...affected.flatMap((entry) => [entry.ecosystem_specific, entry.database_specific]),
  ];
  const words = labels.map((specific) => specific?.severity?.toLowerCase().replace("medium", "moderate"));
  return words.flatMap((word) => SEVERITIES.filter((known) => known === word))[0];
}

/** The stated severity, or else that of the record's highest CVSS score. */
export async function severityOf(record: OsvRecord): Promise<Severity | undefined> {
  const stated = statedSeverity(record);
  const vectors = [record, ...record.affected].flatMap(({ severity }) => severity.map(({ score }) => score));
  if (stated || vectors.length === 0) return stated;
  const { fromVector } = await import("ae-cvss-calculator");
  const scores = vectors.flatMap((text) => {
    const vector = fromVector(text);
    if (!vector?.isBaseFullyDefined()) return [];
    const { base, overall } = vector.calculateScores();
    return [base ?? overall];
  });
  if (scores.length === 0) return undefined;
  const score = Math.max(...scores);
  return score >= 9 ? "critical" : score >= 7 ? "high" : score >= 4 ? "moderate" : "low";
}
