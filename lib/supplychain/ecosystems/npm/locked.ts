// Which package a lockfile entry installs.
import type { Origin, Package } from "../../package.ts";
import { npmPackage, originOf, registryTarball } from "./spec.ts";

/**
 * What a lockfile entry installs. The tarball's address decides, since that is what gets fetched, and a tampered
 * entry can state anything beside it. If the two disagree on the version, both are reported.
 * `otherwise` may correct the origin of an address that is not shaped like a registry's.
 */
export function lockedPackages(
  name: string,
  version: string | null | undefined,
  address: string | undefined,
  otherwise: (origin: Origin) => Origin = (origin) => origin,
): Package[] {
  if (!address || (version && isPlainTarball(address, name, version))) return [npmPackage(name, version, "registry")];
  const fetched = registryTarball(address);
  if (!fetched) return [npmPackage(name, version, otherwise(originOf(address)))];
  // A mirror's path prefix can look like a scope.
  if (fetched.name.endsWith(`/${name}`)) return [fetched, npmPackage(name, fetched.version, "registry")];
  // Some proxies drop the scope from the path.
  if (name !== fetched.name && !name.endsWith(`/${fetched.name}`)) return [fetched];
  const agrees = version?.replace(/\+.*/, "") === fetched.version?.replace(/\+.*/, "");
  const versions = agrees ? [version] : [fetched.version, ...(version ? [version] : [])];
  return versions.map((each) => npmPackage(name, each, "registry"));
}

/** Whether an address is the registry's usual one for this release, told without a regular expression. */
export function isPlainTarball(address: string, name: string, version: string): boolean {
  const tail = `/${name}/-/${name.slice(name.indexOf("/") + 1)}-${version}.tgz`;
  if (!address.startsWith("http") || !address.endsWith(tail)) return false;
  return !address.includes("#") && !address.includes("?") && !address.slice(0, -tail.length).includes("/@");
}
