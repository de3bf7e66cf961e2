import { lazy } from "../../platform/lazy.ts";
import { canonicalName, canonicalVersion } from "../ecosystems/table.ts";
import { ECOSYSTEMS, type Ecosystem, type Package } from "../package.ts";
import type { Advisory } from "./advisory.ts";
import type { EmbeddedCatalog, Incident } from "./incident.ts";
import { type NameLookUp, openIndex } from "./name-index.ts";

/** The known supply-chain incidents. Each is parsed when it is first needed. */
export class Catalog {
  /** The day of the newest incident. */
  readonly updated: string;
  /** The files that the incidents' payloads leave behind. */
  readonly indicators: () => readonly Indicator[];
  readonly #incidentAt: readonly (() => Incident)[];
  readonly #listedUnder: NameLookUp;

  constructor({ updated, incidents, indicators, index }: EmbeddedCatalog) {
    this.updated = updated;
    this.indicators = lazy(() => JSON.parse(indicators));
    this.#incidentAt = incidents.map((json) => lazy(() => JSON.parse(json)));
    this.#listedUnder = openIndex(index);
  }

  /** Every incident, oldest first. */
  incidents(): Incident[] {
    return this.#incidentAt.map((incident) => incident());
  }

  /** The incident with this id, or those with this alias, oldest first. Case does not matter. */
  incidentsKnownAs(id: string): Incident[] {
    const wanted = id.toLowerCase();
    return this.incidents().filter((incident) => idsOf(incident).some((known) => known.toLowerCase() === wanted));
  }

  /** The incidents that list some version of a package. */
  incidentsNaming(ecosystem: Ecosystem, name: string): Incident[] {
    return this.#incidentsOf(this.#listedUnder(ecosystem, name));
  }

  #incidentsOf(listed: readonly { position: number }[]): Incident[] {
    return [...new Set(listed.map(({ position }) => position))].flatMap((at) => this.#incidentAt[at]?.() ?? []);
  }

  /** The advisories that name a package. Without a version, only a wholly malicious package matches. */
  advisoriesFor({ ecosystem, name, version, origin }: Package): Advisory[] {
    const named = this.#listedUnder(ecosystem, name);
    if (named.length === 0 || origin !== "registry") return [];
    const release = version === null ? null : canonicalVersion(ecosystem, version);
    const listed = named.filter(({ versions }) => versions === "all" || versions.some((each) => each === release));
    const isThisPackage = (other: string): boolean =>
      canonicalName(ecosystem, other) === canonicalName(ecosystem, name);
    return this.#incidentsOf(listed).map(({ id, title, severity, summary, remediation, references, aliases }) => {
      const own = Object.keys(aliases).filter((alias) => aliases[alias]?.some(isThisPackage));
      return { id, aliases: own, title, severity, summary, remediation, references, sources: ["catalog"] };
    });
  }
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

/** A file that an incident's payload leaves behind. */
export interface Indicator {
  /** A place on the host if it starts with `~`, `/` or `%`; otherwise a file's name, or the end of its path. */
  readonly path: string;
  readonly incident: string;
  /** Innocent software may use the name too. */
  readonly isAmbiguous: boolean;
}

/** Whether an indicator is a fixed place on the host, and not a name to look for in a project. */
export function isOnHost({ path }: Indicator): boolean {
  return /^[~/%]/.test(path);
}

/** The file names that a scan looks out for. */
export function indicatorNames(indicators: readonly Indicator[]): Set<string> {
  return new Set(indicators.flatMap((indicator) => (isOnHost(indicator) ? [] : indicator.path.replace(/.*\//, ""))));
}
