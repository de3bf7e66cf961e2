// What a dependency specifier or a tarball's address names.

import { FormatError } from "../../../platform/errors.ts";
import { percentDecoded } from "../../../platform/percent.ts";
import { type Origin, type Package, splitAtVersion } from "../../package.ts";
import { exactVersion, SEMVER_PATTERN } from "../semver.ts";

const TARBALL_NAME = new RegExp(String.raw`^-(${SEMVER_PATTERN})\.tgz$`);

export function npmPackage(name: string, version: string | null | undefined, origin: Origin): Package {
  return { ecosystem: "npm", name, version: version || null, origin };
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

const MAX_PATCH_DEPTH = 10;

/** The release behind Yarn's `patch:`, which is still that release. */
function patchedPackage(name: string, spec: string): Package {
  let [inner, innerSpec]: [string, string | undefined] = [name, spec];
  for (let depth = 0; innerSpec?.startsWith("patch:"); depth++) {
    if (depth > MAX_PATCH_DEPTH) throw new FormatError(`patches nested more than ${MAX_PATCH_DEPTH} deep`);
    [inner, innerSpec] = splitAtVersion(percentDecoded(innerSpec.slice("patch:".length).replace(/#.*/s, "")));
  }
  return requestedPackage(inner, innerSpec?.replace(/::.*/s, "") ?? "");
}
