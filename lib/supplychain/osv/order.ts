import { compare as comparePep440, valid as validPep440 } from "@renovatebot/pep440";
import type { Ecosystem } from "../package.ts";

/** One way to order versions. */
interface Order {
  /** The version as `compare` takes it; undefined if it has no place in this order. */
  readonly read: (version: string) => string | undefined;
  readonly compare: (a: string, b: string) => number;
}

/** The release numbers that a malformed version starts with, which are the best guess at its place. */
function leadingNumbers(version: string): string | undefined {
  return /^v?(\d{1,15}(?:\.\d{1,15})*)/.exec(version)?.[1];
}

const SEMVER: Order = {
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

const PEP_440: Order = {
  read: (version) => (validPep440(version) ? version : leadingNumbers(version))?.replace(/\+.*/, ""),
  compare: comparePep440,
};

const RUBY_GEMS: Order = {
  read: (version) => (/^\d+(?:\.[\dA-Za-z]+)*$/.test(version) ? version : leadingNumbers(version)),
  compare(a, b) {
    const { gt, lt }: typeof import("@renovatebot/ruby-semver") = require("@renovatebot/ruby-semver");
    return Number(gt(a, b)) - Number(lt(a, b));
  },
};

/** Composer's stabilities in order, with a plain release between the candidates and the patches. */
const STABILITIES: readonly RegExp[] = [
  /^dev$/,
  /^a(?:lpha)?$/,
  /^b(?:eta)?$/,
  /^rc$/,
  /^(?:stable)?$/,
  /^p(?:l|atch)?$/,
];

const COMPOSER: Order = {
  read(version) {
    const [, release, word = "", count] =
      /^v?(\d+(?:\.\d+){0,3})(?:[._-]?([a-z]+)[.-]?(\d*))?/.exec(version.toLowerCase()) ?? [];
    const stability = STABILITIES.findIndex((pattern) => pattern.test(word));
    return release && [...`${release}.0.0.0`.split(".").slice(0, 4), stability, count || 0].join(".");
  },
  compare(a, b) {
    const others = b.split(".");
    return a.split(".").reduce((order, part, index) => order || Number(part) - Number(others[index]), 0);
  },
};

const ORDERS: Partial<Record<Ecosystem, Order>> = { PyPI: PEP_440, RubyGems: RUBY_GEMS, Packagist: COMPOSER };

/** The order of a range of this type. */
export function orderFor(ecosystem: Ecosystem, rangeType: string): Order {
  return (rangeType === "SEMVER" ? undefined : ORDERS[ecosystem]) ?? SEMVER;
}
