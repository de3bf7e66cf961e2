import { type Answers, locatorFor, packageId, SEVERITIES, type Source } from "../supplychain/mod.ts";
import type { Finding, Location } from "./types.ts";

/** One finding for each advisory and package version, the gravest first. */
export function findMaliciousPackages(sources: readonly Source[], advisoriesFor: Answers["advisoriesFor"]): Finding[] {
  const findings = new Map<string, Finding & { locations: Location[] }>();
  for (const source of sources) {
    const locator = locatorFor(source);
    for (const entry of source.entries) {
      for (const advisory of advisoriesFor(entry)) {
        const key = `${advisory.id} ${packageId(entry)}`;
        const { ecosystem, name, version } = entry;
        const finding = findings.get(key) ?? {
          ...advisory,
          kind: "package",
          level: "error",
          package: { ecosystem, name, version },
          locations: [],
          acknowledged: false,
        };
        findings.set(key, finding);
        finding.locations.push({ ...locator.place(entry), via: locator.via(entry) });
      }
    }
  }
  const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
  return [...findings]
    .sort(([a, first], [b, second]) => rank(first) - rank(second) || (a < b ? -1 : 1))
    .map(([, finding]) => finding);
}
