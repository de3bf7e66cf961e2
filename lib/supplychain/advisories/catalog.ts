import { lazy } from "../../platform/lazy.ts";
import { canonicalName, canonicalVersion } from "../ecosystems/table.ts";
import { ECOSYSTEMS, type Ecosystem, type Package } from "../package.ts";
import { EMBEDDED } from "./_catalog.generated.ts";
import type { Advisory } from "./advisory.ts";
import type { Incident } from "./incident.ts";
import { positionsOf } from "./name-index.ts";

const incidentAt: readonly (() => Incident)[] = EMBEDDED.incidents.map((json) => lazy(() => JSON.parse(json)));

/** The day of the newest incident, and how many there are. */
export const CATALOG: { readonly updated: string; readonly size: number } = {
  updated: EMBEDDED.updated,
  size: EMBEDDED.incidents.length,
};

/** Every incident, oldest first. */
export function allIncidents(): Incident[] {
  return incidentAt.map((incident) => incident());
}

/** The incident with this id, or those with this alias, oldest first. Case does not matter. */
export function incidentsKnownAs(id: string): Incident[] {
  const wanted = id.toLowerCase();
  return allIncidents().filter((incident) => idsOf(incident).some((known) => known.toLowerCase() === wanted));
}

/** An incident's id and aliases. */
export function idsOf(incident: Incident): string[] {
  return [incident.id, ...Object.keys(incident.aliases)];
}

/** Every release that an incident lists. A null version stands for all versions. */
export function packagesOf(incident: Incident): Package[] {
  return ECOSYSTEMS.flatMap((ecosystem) =>
    Object.entries(incident.packages[ecosystem] ?? {}).flatMap(([name, versions]) =>
      (versions === "all" ? [null] : versions).map(
        (version): Package => ({ ecosystem, name, version, origin: "registry" }),
      ),
    ),
  );
}

/** The incidents that list some version of a package. */
export function incidentsNaming(ecosystem: Ecosystem, name: string): Incident[] {
  return positionsOf(EMBEDDED.index, ecosystem, name).flatMap((position) => incidentAt[position]?.() ?? []);
}

/** The catalog's advisories for a package. Without a version, only a wholly malicious package matches. */
export function catalogAdvisories({ ecosystem, name, version, origin }: Package): Advisory[] {
  const incidents = origin === "registry" ? incidentsNaming(ecosystem, name) : [];
  if (incidents.length === 0) return [];
  const key = canonicalName(ecosystem, name);
  const release = version === null ? null : canonicalVersion(ecosystem, version);
  const isThisPackage = (listed: string): boolean => canonicalName(ecosystem, listed) === key;
  const listsRelease = (incident: Incident): boolean =>
    Object.entries(incident.packages[ecosystem] ?? {}).some(
      ([listed, versions]) =>
        isThisPackage(listed) &&
        (versions === "all" || versions.some((each) => canonicalVersion(ecosystem, each) === release)),
    );
  return incidents.filter(listsRelease).map(({ id, title, severity, summary, remediation, references, aliases }) => ({
    id,
    aliases: Object.keys(aliases).filter((alias) => aliases[alias]?.some(isThisPackage)),
    title,
    severity,
    summary,
    remediation,
    references,
    sources: ["catalog"],
  }));
}
