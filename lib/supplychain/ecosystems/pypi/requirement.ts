import type { Origin, Package } from "../../package.ts";
import { pep440 } from "./_pep440.ts";

export function pythonPackage(name: string, version: string | null | undefined, origin: Origin): Package {
  return { ecosystem: "PyPI", name, version: version || null, origin };
}

const NAMED = /^([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:\[[\w\s,.-]*\]\s*)?/;
const CLAUSE = /^(===|==|~=|!=|<=|>=|<|>)\s*([\w.*+!${}-]+)$/;
const ARCHIVE = /\.(?:whl|zip|tar|tgz|tar\.(?:gz|bz2|xz))$/i;
const ADDRESS = /^(?:[a-z][\w+]*:|[./\\~]|\$\{|[\w.-]+[\\/])/i;

/** A PEP 508 requirement, or the bare address that pip also takes. Undefined if it is neither. */
export function parseRequirement(text: string): Package | undefined {
  const trimmed = text.trim();
  const [head, name] = NAMED.exec(trimmed) ?? [];
  const rest = trimmed.slice(head?.length).replace(/;.*/s, "").trim();
  if (name !== undefined && rest.startsWith("@")) return packageAt(rest.slice(1).trim(), name);
  const address = trimmed
    .replace(/\s;.*|;\s.*/s, "")
    .replace(/\[[\w\s,.-]*\]$/, "")
    .trim();
  if (
    /^(?:\w+\+\w+:|\w+:\/\/|file:|[a-z]:[\\/])/i.test(address) ||
    (ADDRESS.test(address) && !address.includes(":")) ||
    ARCHIVE.test(address)
  ) {
    return packageAt(address);
  }
  if (name === undefined) return undefined;
  const version = pinnedVersion(rest.replace(/^\((.*)\)$/s, "$1"));
  return version === undefined ? undefined : pythonPackage(name, version, "registry");
}

/** The version that specifiers such as `>=1,==1.2` pin; null if they leave a choice, undefined if they are malformed. */
export function pinnedVersion(specifiers: string): string | null | undefined {
  let pinned: string | null = null;
  for (const clause of specifiers.split(",").map((each) => each.trim())) {
    if (clause === "") continue;
    const [, operator, version] = CLAUSE.exec(clause) ?? [];
    if (version === undefined) return undefined;
    if (!operator?.startsWith("==") || /\*$|\$\{/.test(version)) continue;
    if (operator === "==" && !pep440().valid(version)) return undefined;
    pinned = version;
  }
  return pinned;
}

/** How PyPI and its mirrors file downloads: by hash, by initial, or by name and version. */
const INDEX_FILE =
  /^https?:\/\/(?:files\.pythonhosted\.org\/|.*\/packages\/(?:[\da-f]{2}\/[\da-f]{2}\/[\da-f]{60}|[\w.]+\/\w\/[^/]+|[^/]+\/(\d[^/]*)(?=\/[^/]+-\1[-.]))\/[^/]+$)/i;

/** Where a URL or a path points. */
export function addressOrigin(address: string): Origin {
  if (/^(?:git|hg|svn|bzr)[+:]/i.test(address)) return "git";
  if (INDEX_FILE.test(address)) return "registry";
  return /^(?:https?|ftp):/i.test(address) ? "url" : "local";
}

/** The package at a URL or a path. An archive's file name gives its real name and version. */
export function packageAt(address: string, statedName?: string): Package {
  const origin = addressOrigin(address);
  const path = address.replace(/[?#].*/s, "").replace(/%2B/gi, "+");
  const file = path.split(/[\\/]/).findLast(Boolean) ?? path;
  const [, fileName, version] =
    /^([^-]+)-([^-]+)-.*\.whl$/i.exec(file) ?? /^(.+)-(\d[^-]*?)\.(?:zip|tgz|tar\.\w+)$/i.exec(file) ?? [];
  const egg = /[#&]egg=([\w.-]+)/.exec(address)?.[1];
  const name =
    (origin === "registry" ? fileName : undefined) ??
    statedName ??
    egg ??
    fileName ??
    file.replace(/(?:\.git)?(?:@.*)?$/, "");
  return pythonPackage(name, origin === "git" ? null : version, origin);
}
