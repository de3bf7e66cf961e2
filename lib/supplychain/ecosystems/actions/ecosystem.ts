import type { EcosystemDefinition } from "../definition.ts";
import { lowerCase, unchanged } from "../definition.ts";
import { SEMVER } from "../semver.ts";
import { ownedSpellings } from "../spellings.ts";
import { action, workflow } from "./workflows.ts";

/** Owners of well-known actions with capitals inside their names. */
const OWNERS: readonly string[] = [
  "AikidoSec",
  "BoldestDungeon",
  "DataDog",
  "DavidAnson",
  "DeterminateSystems",
  "EmbarkStudios",
  "EndBug",
  "EnricoMi",
  "GitGuardian",
  "GitTools",
  "GoogleCloudPlatform",
  "JamesIves",
  "JetBrains",
  "OZI-Project",
  "PyO3",
  "RageAgainstThePixel",
  "SamKirkland",
  "SonarSource",
];

/** An action's `v4` is a moving tag for the newest 4.x.y. */
function newestUnderTag(tag: string): string {
  return /^v?\d{1,4}(?:\.\d+)?$/.test(tag) ? `${tag}.999999.999999` : tag;
}

export const GITHUB_ACTIONS: EcosystemDefinition = {
  canonicalName: lowerCase,
  canonicalVersion: lowerCase,
  isRelease: () => true,
  order: SEMVER,
  newestUnderTag,
  osvNames: (name) => ownedSpellings(name, OWNERS),
  isAskedByName: true,
  purl: { types: ["github", "githubactions"], pathOf: lowerCase, nameOf: unchanged },
  formats: [workflow, action],
  managers: () => ({}),
};
