// Semantic versions, which several ecosystems share.
import type { VersionOrder } from "./definition.ts";

export const SEMVER_PATTERN: string = String.raw`\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?`;
const EXACT_VERSION = new RegExp(String.raw`^\s*(?:=\s*)?v?(${SEMVER_PATTERN})\s*$`);

/** The version that a range pins, or null. */
export function exactVersion(range: string): string | null {
  return EXACT_VERSION.exec(range)?.[1] ?? null;
}

/** A version without its `v` and its build metadata. */
export function canonicalSemver(version: string): string {
  return version.replace(/^[=v]+/, "").replace(/\+.*/, "");
}

export const SEMVER: VersionOrder = {
  // Bun.semver guesses at anything but three numbers, so they are made up to three.
  read(version) {
    const [, major, minor = 0, patch = 0, prerelease = ""] =
      /^[=v]*(\d{1,15})(?:\.(\d{1,15}))?(?:\.(\d{1,15}))?(?:$|[+.]|(-[\dA-Za-z][\dA-Za-z.-]*)|(?<=\.\d+)\D)/.exec(
        version,
      ) ?? [];
    return major && `${Number(major)}.${Number(minor)}.${Number(patch)}${prerelease}`;
  },
  compare: (a, b) => Bun.semver.order(a, b),
};
