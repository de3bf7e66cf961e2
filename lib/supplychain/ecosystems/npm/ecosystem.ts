import type { EcosystemDefinition } from "../definition.ts";
import { unchanged } from "../definition.ts";
import { canonicalSemver, exactVersion, SEMVER } from "../semver.ts";
import { bunLock } from "./formats/bun-lock.ts";
import { denoJson } from "./formats/deno-json.ts";
import { denoLock } from "./formats/deno-lock.ts";
import { packageJson } from "./formats/package-json.ts";
import { packageLock } from "./formats/package-lock.ts";
import { pnpmLock } from "./formats/pnpm-lock.ts";
import { pnpmWorkspace } from "./formats/pnpm-workspace.ts";
import { yarnLock } from "./formats/yarn-lock.ts";

export const NPM: EcosystemDefinition = {
  canonicalName: unchanged,
  canonicalVersion: canonicalSemver,
  isRelease: (version) => exactVersion(version) !== null,
  order: SEMVER,
  osvNames: (name) => [name],
  purl: { types: ["npm"], pathOf: unchanged, nameOf: unchanged },
  formats: [packageLock, yarnLock, pnpmLock, bunLock, denoLock, packageJson, pnpmWorkspace, denoJson],
  installedFormat: "node_modules",
  managers: () => (require("./managers.ts") as typeof import("./managers.ts")).NPM_MANAGERS,
};
