import { FormatError } from "../../../platform/errors.ts";
import { unpinned, VARIABLE } from "../../installs/specs.ts";
import type { RequestedPackage } from "../../installs/types.ts";
import type { Package } from "../../package.ts";
import { splitAtVersion } from "../../package.ts";
import { originOf, registryTarball, requestedPackage } from "./spec.ts";

const NPM_NAME = /^(?:@[\w.~-]+\/)?[\w~-][\w.~-]*$/;

export function npmRequest(spec: string): RequestedPackage | undefined {
  const tarball = registryTarball(spec);
  if (tarball) return { ...tarball, range: "" };
  const [name, rest = ""] = spec.startsWith("npm:") ? ["alias", spec] : splitAtVersion(spec);
  if (!NPM_NAME.test(name) || (rest === "" && originOf(name) !== "registry")) return undefined;
  const found = requestedOrNamed(name, rest);
  if (found.origin !== "registry" || !NPM_NAME.test(found.name)) return undefined;
  const range = found.name === name ? rest.replace(/^npm:(?:.+@)?/, "") : (splitAtVersion(rest.slice(4))[1] ?? "");
  return { ...found, range: found.version === null ? range : "", isUnresolved: VARIABLE.test(range) };
}

/** One absurd specifier must not end the check of every other server or package. */
function requestedOrNamed(name: string, spec: string): Package {
  try {
    return requestedPackage(name, spec);
  } catch (error) {
    if (error instanceof FormatError) return unpinned("npm", name);
    throw error;
  }
}
