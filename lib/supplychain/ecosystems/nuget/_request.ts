import type { Package } from "../../package.ts";
import { normalisedVersion } from "./version.ts";

/** Any script's letters, since malware has imitated names with look-alikes. */
export const PACKAGE_ID = /^[\p{L}\p{M}\p{N}_.-]+$/u;

/** What NuGet restores for a requirement: the lowest version that it admits, so 1.0 for `1.0`, `[1.0]` and `[1.0,2)`. */
export function restored(name: string, requirement = ""): Package {
  const lowest = (/^\s*\[([^,\]]*)(?:,[^,]*[\])]|\])\s*$/.exec(requirement)?.[1] ?? requirement).trim();
  return { ecosystem: "NuGet", name, version: normalisedVersion(lowest) ? lowest : null, origin: "registry" };
}
