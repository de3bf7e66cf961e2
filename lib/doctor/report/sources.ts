import { counted } from "../../platform/prose.ts";
import { DAY_MS } from "../../platform/time.ts";
import { SOURCE_TITLES, type SourceAge } from "../../supplychain/sources.ts";

/** Describes a source: "OSV feed of 2026-12-01, 3 days old (12,000 records for npm, PyPI)". */
export function sourceLine({ name, updated, records, ecosystems, withheld }: SourceAge, now: Date): string {
  const days = Math.max(0, Math.floor((now.getTime() - Date.parse(updated)) / DAY_MS));
  const age = name === "osv" ? ", asked just now" : ` of ${updated}, ${counted(days, "day")} old`;
  const notes = [
    ...(records === undefined
      ? []
      : [counted(records, "record") + (ecosystems ? ` for ${ecosystems.join(", ")}` : "")]),
    ...(withheld ? [`${counted(withheld, "private package")} not sent`] : []),
  ];
  return SOURCE_TITLES[name] + age + notes.map((note) => ` (${note})`).join("");
}
