import type { Ecosystem, Package } from "../package.ts";
import { GITHUB_ACTIONS } from "./actions/ecosystem.ts";
import { CRATES_IO } from "./cargo/ecosystem.ts";
import type { EcosystemDefinition, VersionOrder } from "./definition.ts";
import { GO } from "./go/ecosystem.ts";
import { MAVEN } from "./maven/ecosystem.ts";
import { NPM } from "./npm/ecosystem.ts";
import { NUGET } from "./nuget/ecosystem.ts";
import { PACKAGIST } from "./packagist/ecosystem.ts";
import { PYPI } from "./pypi/ecosystem.ts";
import { RUBYGEMS } from "./rubygems/ecosystem.ts";
import { SEMVER } from "./semver.ts";
import { VSCODE } from "./vscode/ecosystem.ts";

/** Every ecosystem, under OSV's name for it. */
export const DEFINITIONS: Readonly<Record<Ecosystem, EcosystemDefinition>> = {
  npm: NPM,
  PyPI: PYPI,
  "crates.io": CRATES_IO,
  Go: GO,
  RubyGems: RUBYGEMS,
  Packagist: PACKAGIST,
  "GitHub Actions": GITHUB_ACTIONS,
  VSCode: VSCODE,
  Maven: MAVEN,
  NuGet: NUGET,
};

/** Whether text is one package's name, and not a pattern, a list or a name with its version. */
export function isPackageName(ecosystem: Ecosystem, name: string): boolean {
  return (DEFINITIONS[ecosystem].nameRule?.pattern ?? /^@?[\w.~-]+(?:\/[\w.~-]+)*$/).test(name);
}

export function canonicalName(ecosystem: Ecosystem, name: string): string {
  return DEFINITIONS[ecosystem].canonicalName(name);
}

export function canonicalVersion(ecosystem: Ecosystem, version: string): string {
  return DEFINITIONS[ecosystem].canonicalVersion(version);
}

/** A key that is equal for two packages exactly when they are the same release, or the same name with no version. */
export function packageId({ ecosystem, name, version }: Omit<Package, "origin">): string {
  return `${ecosystem} ${canonicalName(ecosystem, name)} ${version === null ? "" : canonicalVersion(ecosystem, version)}`;
}

/** A key that is equal for all versions of one package. */
export function nameKey({ ecosystem, name }: Pick<Package, "ecosystem" | "name">): string {
  return `${ecosystem} ${canonicalName(ecosystem, name)}`;
}

/** The order of versions in an OSV range of this type. */
export function orderFor(ecosystem: Ecosystem, rangeType: string): VersionOrder {
  return rangeType === "SEMVER" ? SEMVER : DEFINITIONS[ecosystem].order;
}
