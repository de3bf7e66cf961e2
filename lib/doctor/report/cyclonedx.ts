import { printableJson } from "../../platform/terminal.ts";
import type { Place } from "../../supplychain/inventory/locate.ts";
import type { Problem } from "../../supplychain/inventory/types.ts";
import type { Package } from "../../supplychain/package.ts";
import { purlOf } from "../../supplychain/purl.ts";

export const CYCLONEDX_HEADER = {
  $schema: "http://cyclonedx.org/schema/bom-1.6.schema.json",
  bomFormat: "CycloneDX",
  specVersion: "1.6",
  version: 1,
} as const;

/** A CycloneDX 1.6 bill of materials. It has no time or serial number, so the same tree gives the same bytes. */
export function renderCycloneDx(
  packages: readonly (Package & Place)[],
  problems: readonly Problem[],
  version: string,
  ignored: readonly string[] = [],
): string {
  // A purl says that a package is the registry's, so a fork or a local package has none.
  const referenceOf = (each: Package): string =>
    each.origin === "registry" ? purlOf(each) : `${each.origin}:${purlOf(each).slice("pkg:".length)}`;
  const components = [...Map.groupBy(packages, referenceOf)].flatMap(([reference, same]) =>
    same.slice(0, 1).map(({ ecosystem, name, version, origin }) => ({
      type: "library",
      "bom-ref": reference,
      name,
      version: version?.slice(0, 1024),
      purl: origin === "registry" ? reference : undefined,
      evidence: { occurrences: same.map(({ path, line }) => ({ location: path, line: line ?? undefined })) },
      properties: [
        { name: "hermes:ecosystem", value: ecosystem },
        { name: "hermes:origin", value: origin },
      ],
    })),
  );
  const bom = {
    ...CYCLONEDX_HEADER,
    metadata: {
      tools: { components: [{ type: "application", name: "hermes", version }] },
      properties: [
        ...problems.map(({ path, message }) => ({ name: "hermes:problem", value: `${path}: ${message}` })),
        ...ignored.map((path) => ({ name: "hermes:ignored", value: path })),
      ],
    },
    components,
    compositions: problems.length > 0 ? [{ aggregate: "incomplete" }] : undefined,
  };
  return printableJson(bom, 2);
}
