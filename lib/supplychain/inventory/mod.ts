/** Finds packages in dependency files and installed trees, without running anything. */

export { jsonLines, jsonPath } from "./_lines.ts";
export { hasMember } from "./_reconcile.ts";
export { inventoryOfFiles, isInstallRecord } from "./files.ts";
export { FORMATS, formatOf, readSource } from "./formats.ts";
export { locatorFor, type Place } from "./locate.ts";
export { exactVersion, originOf, percentDecoded, registryTarball, requestedPackage } from "./npm/spec.ts";
export { namedInRecord, siteFoldersOf } from "./python/installed.ts";
export { parseRequirement } from "./python/requirement.ts";
export { listedIn } from "./python/requirements.ts";
export { takeInventory } from "./scan.ts";
export type { Entry, Located, Problem, Source } from "./types.ts";
