/** Advisories, and the built-in catalog of incidents. */

export { hasExpired, isSameId, liftingAcks, namesAdvisory, namesPackage, unlifted } from "./acks.ts";
export { type Advisory, type Check, defineCheck, SEVERITIES, type Severity } from "./advisory.ts";
export {
  allIncidents,
  CATALOG,
  catalogAdvisories,
  idsOf,
  incidentsKnownAs,
  incidentsNaming,
  packagesOf,
} from "./catalog.ts";
export type { Incident } from "./incident.ts";
export { allIndicators, type Indicator, indicatorNames, isOnHost } from "./indicators.ts";
