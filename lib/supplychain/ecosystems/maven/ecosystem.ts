import type { EcosystemDefinition } from "../definition.ts";
import { unchanged } from "../definition.ts";
import { canonicalMavenVersion, MAVEN_ORDER } from "./version.ts";

export const MAVEN: EcosystemDefinition = {
  nameRule: { pattern: /^[\w.-]+:[\w.+-]+$/, form: "group:artifact" },
  canonicalName: unchanged,
  canonicalVersion: canonicalMavenVersion,
  isRelease: (version) =>
    MAVEN_ORDER.read(version) !== undefined && !/^(?:latest|release)(?:\.[a-z]+)?$/i.test(version),
  order: MAVEN_ORDER,
  osvNames: (name) => [name],
  isAskedByName: true,
  purl: {
    types: ["maven"],
    pathOf: (name) => name.replace(":", "/"),
    nameOf: (path) => path.replace("/", ":"),
  },
  formats: [],
  managers: {},
};
