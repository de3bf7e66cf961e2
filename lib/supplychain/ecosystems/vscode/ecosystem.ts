import type { EcosystemDefinition } from "../definition.ts";
import { lowerCase, unchanged } from "../definition.ts";
import { canonicalSemver, SEMVER } from "../semver.ts";

export const VSCODE: EcosystemDefinition = {
  canonicalName: lowerCase,
  canonicalVersion: canonicalSemver,
  isRelease: () => true,
  order: SEMVER,
  osvName: unchanged,
  purl: {
    types: ["vscode-extension"],
    pathOf: (name) => name.replace(".", "/"),
    nameOf: (path) => path.replace("/", "."),
  },
  formats: [],
  installedFormat: "extensions",
  managers: {},
};
