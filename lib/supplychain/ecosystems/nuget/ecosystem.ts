import type { EcosystemDefinition } from "../definition.ts";
import { lowerCase, unchanged } from "../definition.ts";
import { capitalised } from "../spellings.ts";
import { PACKAGE_ID } from "./_request.ts";
import { nugetLock, packagesConfig } from "./locks.ts";
import { msbuildProject } from "./project.ts";
import { NUGET_ORDER, normalisedVersion } from "./version.ts";

export const NUGET: EcosystemDefinition = {
  nameRule: { pattern: PACKAGE_ID, form: "letters, digits, dots, hyphens and underscores" },
  canonicalName: lowerCase,
  canonicalVersion: (version) => normalisedVersion(version) ?? lowerCase(version),
  isRelease: (version) => normalisedVersion(version) !== undefined,
  order: NUGET_ORDER,
  osvNames: (name) => [name, lowerCase(name), capitalised(name)],
  isAskedByName: true,
  purl: { types: ["nuget"], pathOf: unchanged, nameOf: unchanged },
  formats: [nugetLock, packagesConfig, msbuildProject],
  managers: () => ({}),
};
