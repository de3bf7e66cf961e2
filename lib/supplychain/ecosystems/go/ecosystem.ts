import type { EcosystemDefinition } from "../definition.ts";
import { unchanged } from "../definition.ts";
import { canonicalSemver, SEMVER } from "../semver.ts";
import { goMod } from "./go-mod.ts";

export const GO: EcosystemDefinition = {
  canonicalName: unchanged,
  canonicalVersion: canonicalSemver,
  isRelease: () => true,
  order: SEMVER,
  osvNames: (name) => [name],
  purl: { types: ["golang"], pathOf: unchanged, nameOf: unchanged },
  formats: [goMod],
  managers: () => ({}),
};
