import type { EcosystemDefinition } from "../definition.ts";
import { unchanged } from "../definition.ts";
import { ARTIFACT_NAME } from "./_artifact.ts";
import { gradleCatalog } from "./gradle-catalog.ts";
import { gradleLockfile, gradleVerification } from "./gradle-locks.ts";
import { mavenExtensions, pomXml } from "./pom.ts";
import { canonicalMavenVersion, isMavenRelease, MAVEN_ORDER } from "./version.ts";

export const MAVEN: EcosystemDefinition = {
  nameRule: { pattern: ARTIFACT_NAME, form: "group:artifact" },
  canonicalName: unchanged,
  canonicalVersion: canonicalMavenVersion,
  isRelease: isMavenRelease,
  order: MAVEN_ORDER,
  osvNames: (name) => [name],
  isAskedByName: true,
  purl: {
    types: ["maven"],
    pathOf: (name) => name.replace(":", "/"),
    nameOf: (path) => path.replace("/", ":"),
  },
  formats: [pomXml, mavenExtensions, gradleLockfile, gradleVerification, gradleCatalog],
  managers: () => ({}),
};
