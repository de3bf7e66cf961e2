import type { EcosystemDefinition, VersionOrder } from "../definition.ts";
import { leadingNumbers, unchanged } from "../definition.ts";
import { gemfile } from "./gemfile.ts";
import { gemfileLock } from "./gemfile-lock.ts";

const GEM_ORDER: VersionOrder = {
  read: (version) => (/^\d+(?:\.[\dA-Za-z]+)*$/.test(version) ? version : leadingNumbers(version)),
  compare(a, b) {
    const { gt, lt }: typeof import("@renovatebot/ruby-semver") = require("@renovatebot/ruby-semver");
    return Number(gt(a, b)) - Number(lt(a, b));
  },
};

export const RUBYGEMS: EcosystemDefinition = {
  canonicalName: unchanged,
  canonicalVersion: (version) => version.replace(/(?:\.0){1,9}$/, ""),
  isRelease: (version) => /^v?\d/.test(version),
  order: GEM_ORDER,
  osvNames: (name) => [name],
  purl: { types: ["gem"], pathOf: unchanged, nameOf: unchanged },
  formats: [gemfileLock, gemfile],
  managers: () => (require("./managers.ts") as typeof import("./managers.ts")).RUBY_MANAGERS,
};
