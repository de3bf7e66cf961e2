import { FormatError } from "../../platform/errors.ts";
import { UNKNOWN } from "../../shell/types.ts";
import { exactVersion, originOf, registryTarball, requestedPackage } from "../ecosystems/npm/spec.ts";
import { parseRequirement } from "../ecosystems/pypi/requirement.ts";
import { type Ecosystem, type Package, splitAtVersion } from "../package.ts";
import type { RequestedPackage } from "./types.ts";

/** The shell's, an MCP host's, or cmd's. */
const VARIABLE = new RegExp(String.raw`${UNKNOWN}|\$\{|\$[A-Za-z_]|\{env:|%[A-Za-z_]\w+%`);
const PATH_FROM_VARIABLE = new RegExp(
  String.raw`^(?:${UNKNOWN}|\$\{[^}]*\}|\$\w+|%\w+%)[\\/]|^(?:[.~/\\]|\w+(?:\+\w+)?://)`,
);

const FOLDER_VARIABLE = /^\$\{[\w:]*(?:folder|root|dir|home|path|[cp]wd)\}(?:\[[\w,-]*\])?$/i;

/** Whether a variable hides which package or version a specifier means. */
export function isUnresolved(spec: string): boolean {
  return VARIABLE.test(spec) && !PATH_FROM_VARIABLE.test(spec) && !FOLDER_VARIABLE.test(spec);
}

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

/** PEP 508, or the `name@1.0` and `name@^1` of uvx and Poetry. */
export function pythonRequest(spec: string): RequestedPackage | undefined {
  const [, name, rest = ""] = /^\s*([A-Za-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=!~@(].*)?$/s.exec(spec) ?? [];
  if (name !== undefined && VARIABLE.test(rest) && !/^@.*[:/]/s.test(rest))
    return { ...unpinned("PyPI", name), isUnresolved: true };
  const tag = /^@\s*([^:/\\]*)$/.exec(rest)?.[1];
  const clauses = tag === undefined ? rest : /^v?\d/.test(tag) ? `==${tag}` : /^[<>=!]/.test(tag) ? tag : "";
  const found = parseRequirement(
    name !== undefined && (tag !== undefined || !rest.startsWith("@")) ? name + clauses : spec,
  );
  // A malformed range still names the package.
  if (!found) return name === undefined ? undefined : unpinned("PyPI", name);
  const range = found.version === null ? clauses.replace(/;.*/s, "") || (tag ?? "") : "";
  return found.origin === "registry" ? { ...found, range } : undefined;
}

/** `name@1.2.3` for Cargo, `name:1.2.3` for RubyGems. */
export function versionedRequest(ecosystem: "crates.io" | "RubyGems", spec: string): RequestedPackage | undefined {
  const [, name, range = ""] = /^(\w[\w.-]*)(?:[@:](.*))?$/s.exec(spec) ?? [];
  if (name === undefined || name.endsWith(".gem")) return undefined;
  const version = ecosystem === "crates.io" ? exactVersion(range) : /^\s*=?\s*(\d[\w.]*)\s*$/.exec(range)?.[1];
  return version ? { ...unpinned(ecosystem, name), version } : { ...unpinned(ecosystem, name), range };
}

function unpinned(ecosystem: Ecosystem, name: string): RequestedPackage {
  return { ecosystem, name, version: null, origin: "registry", range: "" };
}
