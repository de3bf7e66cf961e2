/** Which packages are here, and which advisories name them. */

export * from "./advisories/mod.ts";
export * from "./installs/mod.ts";
export * from "./inventory/mod.ts";
export * from "./mcp/mod.ts";
export * from "./osv/mod.ts";
export {
  canonicalName,
  canonicalVersion,
  ECOSYSTEMS,
  type Ecosystem,
  type Package,
  packageId,
  spelled,
  splitAtVersion,
} from "./package.ts";
export { packageFromPurl, purlOf } from "./purl.ts";
export * from "./sigstore/mod.ts";
export * from "./skills/mod.ts";
export { AdvisorySources, type Answers, countsAsMalware, SOURCE_TITLES, type SourceAge } from "./sources.ts";
export * from "./tools/mod.ts";
