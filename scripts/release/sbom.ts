import { CYCLONEDX_HEADER } from "../../lib/doctor/report/cyclonedx.ts";
import { purlOf } from "../../lib/supplychain/purl.ts";
import { license, name, version } from "../../package.json";
import type { Locked } from "./materials.ts";

/** A CycloneDX 1.6 bill of materials for a release. It has no time or serial number, so that it is reproducible. */
export function renderSbom(libraries: readonly Locked[], runtimes: readonly Locked[]): string {
  const components = [
    ...libraries.map((library) => component("library", library)),
    ...runtimes.map((runtime) => component("platform", runtime)),
  ];
  const bom = {
    ...CYCLONEDX_HEADER,
    metadata: {
      component: { type: "application", "bom-ref": name, name, version, licenses: [{ expression: license }] },
    },
    components,
    dependencies: [{ ref: name, dependsOn: components.map((each) => each["bom-ref"]) }],
    // The libraries inside Bun are not itemised.
    compositions: [{ aggregate: "incomplete", assemblies: runtimes.map(referenceOf) }],
  };
  return `${JSON.stringify(bom, null, 2)}\n`;
}

function referenceOf({ name, version }: Locked): string {
  return purlOf({ ecosystem: "npm", name, version, origin: "registry" });
}

function component(type: string, locked: Locked): Record<string, unknown> {
  return {
    type,
    "bom-ref": referenceOf(locked),
    name: locked.name,
    version: locked.version,
    purl: referenceOf(locked),
    licenses: [{ expression: locked.licence }],
    hashes: [{ alg: "SHA-512", content: locked.sha512 }],
  };
}
