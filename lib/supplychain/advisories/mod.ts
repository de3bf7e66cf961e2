/** Advisories, and the built-in catalog of incidents. */

export { type Advisory, SEVERITIES, type Severity } from "./advisory.ts";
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
