import { counted } from "../../platform/prose.ts";
import { daysSince } from "../../platform/time.ts";
import { MAX_FEED_DAYS } from "../../supplychain/feed/feed.ts";
import { SOURCE_TITLES, type SourceAge } from "../../supplychain/sources.ts";
import { INSTRUCTION_FILES } from "../collect/instruction-names.ts";
import type { Report } from "../types.ts";
import type { View } from "./view.ts";

/** Describes a source: "OSV feed of 2026-12-01, 3 days old (12,000 records for npm, PyPI)". */
export function sourceLine({ name, updated, fetched, records, ecosystems, withheld }: SourceAge, now: Date): string {
  const age = name === "osv" ? ", asked just now" : ` of ${updated}, ${counted(daysSince(updated, now), "day")} old`;
  const notes = [
    ...(name === "osv-feed" && !fetched ? ["the built-in snapshot"] : []),
    ...(records === undefined
      ? []
      : [counted(records, "record") + (ecosystems ? ` for ${ecosystems.join(", ")}` : "")]),
    ...(withheld ? [`${counted(withheld, "private package")} not sent`] : []),
  ];
  return SOURCE_TITLES[name] + age + notes.map((note) => ` (${note})`).join("");
}

/** One line on what the sources lack, ending in the command that adds it; or none. `asCode` marks that command up. */
export function gapLines(report: Report, view: View, asCode: (command: string) => string = String): string[] {
  const gap = view.subject === INSTRUCTION_FILES ? undefined : gapIn(report, view.now);
  return gap ? [`${gap}. To add all that OSV knows: ${asCode(`${view.program} advisories update`)}`] : [];
}

function gapIn({ sources, coverage }: Report, now: Date): string | undefined {
  const [live, feed, team] = ["osv", "osv-feed", "team"].map((wanted) => sources.find(({ name }) => name === wanted));
  if (live) return undefined;
  const checked = `the famous incidents${team ? " and your team's advisories" : ""} were checked`;
  if (!feed) return `Only ${checked}`;
  const lacking = coverage.flatMap(({ source, ecosystem }) => (source === "catalog" ? ecosystem : []));
  if (lacking.length > 0) return `For ${lacking.join(", ")}, only ${checked}`;
  const isOldSnapshot = !feed.fetched && daysSince(feed.updated, now) > MAX_FEED_DAYS;
  return isOldSnapshot ? `Malware reported after ${feed.updated} was not checked` : undefined;
}
