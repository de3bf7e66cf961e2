import { SEVERITIES } from "../../supplychain/advisories/advisory.ts";
import { packageId } from "../../supplychain/ecosystems/table.ts";
import { locatorFor } from "../../supplychain/inventory/locate.ts";
import type { Located } from "../../supplychain/inventory/types.ts";
import type { Answers } from "../../supplychain/sources.ts";
import type { Location, ReportFinding } from "../types.ts";

export type PackageFinding = ReportFinding & { readonly package: NonNullable<ReportFinding["package"]> };

/** One finding for each advisory and package version, the gravest first. */
export function findMaliciousPackages(
  sources: readonly Located[],
  advisoriesFor: Answers["advisoriesFor"],
): PackageFinding[] {
  const findings = new Map<string, Omit<PackageFinding, "kind"> & { locations: Location[] }>();
  for (const source of sources) {
    const locator = locatorFor(source);
    for (const entry of source.entries) {
      for (const advisory of advisoriesFor(entry)) {
        const key = `${advisory.id} ${packageId(entry)}`;
        const { ecosystem, name, version, server } = entry;
        const finding = findings.get(key) ?? {
          ...advisory,
          level: "error",
          package: { ecosystem, name, version },
          locations: [],
          acknowledged: false,
        };
        findings.set(key, finding);
        finding.locations.push({ ...locator.place(entry), via: locator.via(entry), server });
      }
    }
  }
  const rank = ({ severity }: Pick<ReportFinding, "severity">): number => SEVERITIES.indexOf(severity);
  return [...findings]
    .sort(([a, first], [b, second]) => rank(first) - rank(second) || (a < b ? -1 : 1))
    .map(([, finding]) => ({
      ...finding,
      kind: finding.locations.every(({ server }) => server !== undefined) ? "mcp" : "package",
    }));
}
