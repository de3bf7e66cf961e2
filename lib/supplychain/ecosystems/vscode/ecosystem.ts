import type { EcosystemDefinition } from "../definition.ts";
import { lowerCase } from "../definition.ts";
import { canonicalSemver, SEMVER } from "../semver.ts";
import { ownedSpellings } from "../spellings.ts";
import { installedExtension } from "./installed.ts";

/** Publishers of well-known extensions with capitals inside their names. */
const PUBLISHERS: readonly string[] = [
  "AmazonWebServices",
  "AquaSecurityOfficial",
  "GitHub",
  "GitLab",
  "HashiCorp",
  "SonarSource",
];

export const VSCODE: EcosystemDefinition = {
  canonicalName: lowerCase,
  canonicalVersion: canonicalSemver,
  isRelease: () => true,
  order: SEMVER,
  osvNames: (name) => ownedSpellings(name, PUBLISHERS),
  purl: {
    types: ["vscode-extension"],
    pathOf: (name) => name.replace(".", "/"),
    nameOf: (path) => path.replace("/", "."),
  },
  formats: [installedExtension],
  installedFormat: "extensions",
  managers: () => ({}),
};
