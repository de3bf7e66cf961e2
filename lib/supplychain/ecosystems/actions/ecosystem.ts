import type { EcosystemDefinition } from "../definition.ts";
import { lowerCase, unchanged } from "../definition.ts";
import { SEMVER } from "../semver.ts";
import { action, workflow } from "./workflows.ts";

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
  osvName: unchanged,
  purl: { types: ["github", "githubactions"], pathOf: lowerCase, nameOf: unchanged },
  formats: [workflow, action],
  managers: {},
};
