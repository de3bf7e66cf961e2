import type { EcosystemDefinition } from "../definition.ts";
import { lowerCase, unchanged } from "../definition.ts";
import { capitalised } from "../spellings.ts";
import { NUGET_ORDER, normalisedVersion } from "./version.ts";

export const NUGET: EcosystemDefinition = {
  // Any script's letters, since malware has imitated names with look-alikes.
  nameRule: { pattern: /^[\p{L}\p{M}\p{N}_.-]+$/u, form: "letters, digits, dots, hyphens and underscores" },
  canonicalName: lowerCase,
  canonicalVersion: (version) => normalisedVersion(version) ?? lowerCase(version),
  isRelease: (version) => normalisedVersion(version) !== undefined,
  order: NUGET_ORDER,
  osvNames: (name) => [name, lowerCase(name), capitalised(name)],
  isAskedByName: true,
  purl: { types: ["nuget"], pathOf: unchanged, nameOf: unchanged },
  formats: [],
  managers: {},
};
