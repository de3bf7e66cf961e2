// OSV records cut short, for reports and for storage.
import type { OsvRecord } from "./record.ts";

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
