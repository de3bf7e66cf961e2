import type { Advisory } from "../../supplychain/advisories/advisory.ts";
import { SEVERITIES } from "../../supplychain/advisories/advisory.ts";
import { packageId } from "../../supplychain/ecosystems/table.ts";
import { locatorFor } from "../../supplychain/inventory/locate.ts";
import type { Located } from "../../supplychain/inventory/types.ts";
import type { Package } from "../../supplychain/package.ts";
import type { Answers } from "../../supplychain/sources.ts";
import type { Survey } from "../collect/types.ts";
import type { Location, ReportFinding } from "../types.ts";

export type PackageFinding = ReportFinding & { readonly package: NonNullable<ReportFinding["package"]> };
type GrowingFinding = PackageFinding & { readonly locations: Location[] };

/** One finding for each advisory and package version, the gravest first. */
export function findMaliciousPackages(
  sources: readonly Located[],
  advisoriesFor: Answers["advisoriesFor"],
): PackageFinding[] {
  const findings = new Map<string, GrowingFinding>();
  for (const source of sources) {
    const locator = locatorFor(source);
    for (const entry of source.entries) {
      for (const advisory of advisoriesFor(entry)) {
        const key = `${advisory.id} ${packageId(entry)}`;
        const finding = findings.get(key) ?? newFinding(advisory, entry);
        findings.set(key, finding);
        finding.locations.push({ ...locator.place(entry), via: locator.via(entry), server: entry.server });
        if (entry.pinnedAt) finding.locations.push({ ...entry.pinnedAt, via: [] });
      }
    }
  }
  const rank = ({ severity }: ReportFinding): number => SEVERITIES.indexOf(severity);
  return [...findings]
    .sort(([a, first], [b, second]) => rank(first) - rank(second) || (a < b ? -1 : 1))
    .map(([, each]) => ({ ...each, locations: distinct(each.locations) }))
    .map((each) => (each.locations.every(({ server }) => server !== undefined) ? { ...each, kind: "mcp" } : each));
}

/** Each place once, since many modules may take their version from one line. */
function distinct(locations: readonly Location[]): Location[] {
  return [
    ...new Map(locations.map((each) => [JSON.stringify([each.path, each.line, each.via, each.server]), each])).values(),
  ];
}

/** Adds to the findings when their versions were pinned, and a finding for each version that only history has. */
export function withHistory(present: PackageFinding[], { histories = [] }: Survey, answers: Answers): PackageFinding[] {
  const findings = new Map(present.map((finding) => [`${finding.id} ${packageId(finding.package)}`, finding]));
  for (const history of histories) {
    const malicious = history.packages.filter((each) => answers.advisoriesFor(each).length > 0);
    for (const [subject, windows] of history.windowsFor(malicious)) {
      for (const advisory of answers.advisoriesFor(subject)) {
        const key = `${advisory.id} ${packageId(subject)}`;
        const known: PackageFinding = findings.get(key) ?? newFinding(advisory, subject);
        const listed = new Set(known.locations.map(({ path }) => path));
        const paths = new Set(windows.map(({ path }) => path)).difference(listed);
        findings.set(key, {
          ...known,
          locations: [...known.locations, ...[...paths].map((path) => ({ path, line: null, via: [], isPast: true }))],
          windows: [...(known.windows ?? []), ...windows],
        });
      }
    }
  }
  return [...findings.values()];
}

function newFinding(advisory: Advisory, { ecosystem, name, version }: Package): GrowingFinding {
  const subject = { ecosystem, name, version };
  return { ...advisory, kind: "package", level: "error", package: subject, locations: [], acknowledged: false };
}
