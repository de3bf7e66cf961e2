import type { EcosystemDefinition, VersionOrder } from "../definition.ts";
import { lowerCase, unchanged } from "../definition.ts";
import { canonicalSemver } from "../semver.ts";
import { composerJson } from "./composer-json.ts";
import { composerLock } from "./composer-lock.ts";

/** Composer's stabilities in order, with a plain release between the candidates and the patches. */
const STABILITIES: readonly RegExp[] = [
  /^dev$/,
  /^a(?:lpha)?$/,
  /^b(?:eta)?$/,
  /^rc$/,
  /^(?:stable)?$/,
  /^p(?:l|atch)?$/,
];

const COMPOSER: VersionOrder = {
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

export const PACKAGIST: EcosystemDefinition = {
  canonicalName: lowerCase,
  canonicalVersion: canonicalSemver,
  isRelease: () => true,
  order: COMPOSER,
  osvNames: (name) => [name, lowerCase(name)],
  purl: { types: ["composer"], pathOf: lowerCase, nameOf: unchanged },
  formats: [composerLock, composerJson],
  managers: () => ({}),
};
