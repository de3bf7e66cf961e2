/** OSV's records, and the three places that they come from: its API, the local feed and a team's own files. */

export { affects, extentOf, fixedVersions } from "./affects.ts";
export { Feed, feedPath } from "./feed.ts";
export type { LiveSetting } from "./live.ts";
export { groupsOf, idsOfGroup, mergedAdvisories, pageOf, type Sighting } from "./merge.ts";
export { orderFor } from "./order.ts";
export {
  ecosystemNamed,
  entriesByName,
  gistOf,
  isMalware,
  isPublicId,
  nameKey,
  type OsvRecord,
} from "./record.ts";
export { severityOf } from "./severity.ts";
export { readTeamAdvisories, type TeamAdvisories } from "./team.ts";
export type { Updated } from "./update.ts";
