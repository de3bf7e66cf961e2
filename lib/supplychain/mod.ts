/** Which packages are here, and which advisories name them. */

export * from "./advisories/mod.ts";
export * from "./inventory/mod.ts";
export {
  canonicalName,
  canonicalVersion,
  type Ecosystem,
  type Origin,
  type Package,
  packageId,
  splitAtVersion,
} from "./package.ts";
