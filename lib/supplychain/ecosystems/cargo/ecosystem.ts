import type { EcosystemDefinition } from "../definition.ts";
import { foldedName, unchanged } from "../definition.ts";
import { canonicalSemver, exactVersion, SEMVER } from "../semver.ts";
import { cargoLock } from "./cargo-lock.ts";
import { cargoToml } from "./cargo-toml.ts";

export const CRATES_IO: EcosystemDefinition = {
  canonicalName: foldedName,
  canonicalVersion: canonicalSemver,
  isRelease: (version) => exactVersion(version) !== null,
  order: SEMVER,
  osvNames: (name) => [name],
  purl: { types: ["cargo"], pathOf: unchanged, nameOf: unchanged },
  formats: [cargoLock, cargoToml],
  managers: () => (require("./managers.ts") as typeof import("./managers.ts")).CARGO_MANAGERS,
};
