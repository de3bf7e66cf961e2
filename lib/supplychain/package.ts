import { parse as parsePep440 } from "@renovatebot/pep440";

/** OSV's names for the ecosystems that hermes knows. */
export const ECOSYSTEMS = [
  "npm",
  "PyPI",
  "crates.io",
  "Go",
  "RubyGems",
  "Packagist",
  "GitHub Actions",
  "VSCode",
] as const;

export type Ecosystem = (typeof ECOSYSTEMS)[number];

/** Where a package's code comes from. Advisories speak only of `registry`, which includes any mirror. */
export type Origin = "registry" | "git" | "url" | "local";

export interface Package {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  /** Null where the file does not pin one. */
  readonly version: string | null;
  readonly origin: Origin;
}

/** The spelling that all names of one package share. For PyPI that is PEP 503's. */
export function canonicalName(ecosystem: Ecosystem, name: string): string {
  switch (ecosystem) {
    case "PyPI":
    case "crates.io":
      return name.toLowerCase().replace(/[-_.]+/g, "-");
    case "Packagist":
    case "GitHub Actions":
    case "VSCode":
      return name.toLowerCase();
    default:
      return name;
  }
}

/** The spelling that all names of one release share. Build metadata and local labels name no other release. */
export function canonicalVersion(ecosystem: Ecosystem, version: string): string {
  switch (ecosystem) {
    case "PyPI":
      return canonicalPep440(version);
    case "RubyGems":
      return version.replace(/(?:\.0){1,9}$/, "");
    case "GitHub Actions":
      return version.toLowerCase();
    default:
      return version.replace(/^[=v]+/, "").replace(/\+.*/, "");
  }
}

function canonicalPep440(version: string): string {
  const parsed = parsePep440(version.trim());
  if (!parsed) return version;
  const release = parsed.release.slice(0, Math.max(1, parsed.release.findLastIndex((part) => part !== 0) + 1));
  const suffixes = [parsed.pre, parsed.post, parsed.dev].flatMap((suffix) => (suffix ? [suffix.join("")] : []));
  return `${parsed.epoch}!${[...release, ...suffixes].join(".")}`;
}

/** Equal for two packages exactly when they are the same release, or the same name with no version. */
export function packageId({ ecosystem, name, version }: Omit<Package, "origin">): string {
  return `${ecosystem} ${canonicalName(ecosystem, name)} ${version === null ? "" : canonicalVersion(ecosystem, version)}`;
}

/** Splits `name@rest` at the first `@` that does not open a scope. */
export function splitAtVersion(spec: string): [name: string, rest: string | undefined] {
  const at = spec.indexOf("@", 1);
  return at < 0 ? [spec, undefined] : [spec.slice(0, at), spec.slice(at + 1)];
}

/** `name@version`, or the name alone. */
export function spelled({ name, version }: Pick<Package, "name" | "version">): string {
  return version === null ? name : `${name}@${version}`;
}
