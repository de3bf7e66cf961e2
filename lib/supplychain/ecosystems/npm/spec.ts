import * as v from "valibot";
import { isTable, type Table, TableSchema } from "../../../platform/data.ts";
import { FormatError } from "../../../platform/errors.ts";
import { type Origin, type Package, splitAtVersion } from "../../package.ts";

const SEMVER = String.raw`\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?`;
const EXACT_VERSION = new RegExp(String.raw`^\s*(?:=\s*)?v?(${SEMVER})\s*$`);
const TARBALL_NAME = new RegExp(String.raw`^-(${SEMVER})\.tgz$`);

export function npmPackage(name: string, version: string | null | undefined, origin: Origin): Package {
  return { ecosystem: "npm", name, version: version || null, origin };
}

/** The version that a range pins, or null. */
export function exactVersion(range: string): string | null {
  return EXACT_VERSION.exec(range)?.[1] ?? null;
}

/** The release that a registry's tarball URL names, whatever the host and path prefix. */
export function registryTarball(url: string): Package | undefined {
  if (!/^https?:\/\//i.test(url)) return undefined;
  const path = url
    .replace(/[?#].*/, "")
    .replace(/%2f/gi, "/")
    .replace(/%40/g, "@");
  const [, name, file] = /\/((?:@[^/]+\/)?[^/@]+)\/(?:-|download)\/(?:@[^/]+\/)?([^/]+)$/.exec(path) ?? [];
  if (name !== undefined && file !== undefined) {
    const bare = name.slice(name.indexOf("/") + 1);
    const version = file.startsWith(bare) ? TARBALL_NAME.exec(file.slice(bare.length))?.[1] : undefined;
    return version === undefined ? undefined : npmPackage(name, version, "registry");
  }
  // GitHub Packages
  const [, scoped, version = ""] = /\/download\/(@[^/]+\/[^/]+)\/([^/]+)\/[0-9a-f]+$/.exec(path) ?? [];
  return scoped !== undefined && exactVersion(version) ? npmPackage(scoped, version, "registry") : undefined;
}

const LOCAL = /^(?:(?:file|link|portal|workspace|exec):|\.{1,2}(?:$|[\\/])|~\/|[\\/]|[a-z]:[\\/])/i;
const GIT = /^(?:git(?:\+\w+)?|ssh|github|gitlab|bitbucket|gist):|^[\w.-]+@[\w.-]+:|^[\w.-]+\/[\w.-]+(?:#|$)/i;
const GIT_OVER_HTTP =
  /\.git(?:#|$)|#commit=|^https?:\/\/(?:[^/]*@)?(?:codeload\.github\.com\/|(?:github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/]+\/?$|(?:github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/]+#)/i;

/** Where a dependency specifier or a resolved address points. Ranges and tags mean the registry. */
export function originOf(spec: string): Origin {
  if (LOCAL.test(spec)) return "local";
  if (/^https?:/i.test(spec)) return GIT_OVER_HTTP.test(spec) ? "git" : "url";
  if (/\.(?:tgz|tar|tar\.gz)$/i.test(spec) && !spec.includes(":")) return "local";
  return GIT.test(spec) ? "git" : "registry";
}

/** The package that `"name": "spec"` asks for, with its real name behind an alias or a tarball URL. */
export function requestedPackage(name: string, spec: string): Package {
  if (spec.startsWith("patch:")) return patchedPackage(name, spec);
  if (spec.startsWith("npm:")) {
    const target = spec.slice("npm:".length);
    const [real, range] = splitAtVersion(target);
    // Yarn writes a plain range as `npm:^1.0.0`.
    const isRange = range === undefined && /^(?:[\^~<>=*\s]|v?\d+(?:\.|$)|$)/.test(target);
    return npmPackage(isRange ? name : real, exactVersion(isRange ? target : (range ?? "")), "registry");
  }
  // JSR is another registry, whose names only look like npm's.
  if (spec.startsWith("jsr:")) return npmPackage(name, null, "url");
  const origin = originOf(spec);
  return registryTarball(spec) ?? npmPackage(name, origin === "registry" ? exactVersion(spec) : null, origin);
}

/** Undoes %-escapes of ASCII, and leaves a broken one as it is. */
export function percentDecoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

const MAX_PATCH_DEPTH = 10;

/** A package that Yarn patches is still the release that it patches. */
function patchedPackage(name: string, spec: string): Package {
  let [inner, innerSpec]: [string, string | undefined] = [name, spec];
  for (let depth = 0; innerSpec?.startsWith("patch:"); depth++) {
    if (depth > MAX_PATCH_DEPTH) throw new FormatError(`patches nested more than ${MAX_PATCH_DEPTH} deep`);
    [inner, innerSpec] = splitAtVersion(percentDecoded(innerSpec.slice("patch:".length).replace(/#.*/s, "")));
  }
  return requestedPackage(inner, innerSpec?.replace(/::.*/s, "") ?? "");
}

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

/** The usual case, recognised without a regular expression. */
function isPlainTarball(address: string, name: string, version: string): boolean {
  const tail = `/${name}/-/${name.slice(name.indexOf("/") + 1)}-${version}.tgz`;
  if (!address.startsWith("http") || !address.endsWith(tail)) return false;
  return !address.includes("#") && !address.includes("?") && !address.slice(0, -tail.length).includes("/@");
}

/** The package that `name@version` or `name@address` names, as pnpm, Bun, Deno and Yarn write their keys. */
export function packageFromKey(key: string): Package | undefined {
  const [name, spec] = splitAtVersion(key);
  return spec ? requestedPackage(name, spec) : undefined;
}

/** A manifest field that npm tolerates in any shape. */
export const LenientText: v.GenericSchema<unknown, string | undefined> = v.fallback(v.optional(v.string()), undefined);

/** YAML reads a version such as `5.3` as a number. */
export const Scalar: v.GenericSchema<string | number, string> = v.pipe(
  v.union([v.string(), v.number()]),
  v.transform(String),
);

/** Not `String`, which throws on `{"toString": 1}` and writes out every YAML alias in a list. */
export function scalarText(value: unknown): string {
  return typeof value === "object" && value !== null ? "" : String(value);
}

/** A dependency table. Old packages hold `[]` or nothing there. */
export const DependencyTable: v.GenericSchema<unknown, Table> = v.fallback(TableSchema, {});

export const DEPENDENCY_SECTIONS = [
  "dependencies",
  "devDependencies",
  "optionalDependencies",
  "peerDependencies",
] as const;

/** Every dependency that a lockfile entry declares, by name. A malformed table only costs the report its "via". */
export function declaredBy(
  dependent: unknown,
  sections: readonly string[] = DEPENDENCY_SECTIONS,
): [name: string, spec: unknown][] {
  const declared: [string, unknown][] = [];
  for (const section of sections) {
    const table = isTable(dependent) ? dependent[section] : undefined;
    if (isTable(table)) for (const name of Object.keys(table)) declared.push([name, table[name]]);
  }
  return declared;
}
