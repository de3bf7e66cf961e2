import * as v from "valibot";
import { check, checkRows, parseYaml, scalarText, TableSchema } from "../../../../platform/data.ts";
import { percentDecoded } from "../../../../platform/percent.ts";
import { matchLines } from "../../../inventory/lines.ts";
import { missingTail, overlooked, refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Graph, Listing } from "../../../inventory/types.ts";
import { type Package, splitAtVersion } from "../../../package.ts";
import { DependencyTable, Scalar } from "../fields.ts";
import { lockedPackages } from "../locked.ts";
import { npmPackage, requestedPackage } from "../spec.ts";

const Metadata = v.object({ version: Scalar });

const Row = v.object({
  version: v.optional(Scalar),
  resolution: v.string(),
  dependencies: DependencyTable,
  linkType: v.optional(v.string()),
});
type Rows = readonly [string, v.InferOutput<typeof Row>][];

/** Reads the lockfile of Yarn 2 and later. */
export function readYarnBerry(text: string): Listing {
  const { __metadata, ...table } = check(TableSchema, parseYaml(text));
  refuseNewerFormat(check(Metadata, __metadata, "__metadata").version, 10);
  const rows = checkRows(Row, table);
  // Yarn writes linkType last in every entry.
  const hasLinkTypes = rows[0]?.[1].linkType !== undefined || text.includes("languageName");
  const isWhole = !hasLinkTypes || /^(?:hard|soft)$/i.test(rows.at(-1)?.[1].linkType ?? "");
  const lacks = missingTail(
    rows.flatMap(([key]) => descriptorsOf(key).map((descriptor) => splitAtVersion(descriptor)[0])),
    rows.flatMap(([, row]) => Object.keys(row.dependencies)),
  );
  const resolutions = new Set(rows.map(([, row]) => row.resolution));
  return {
    entries: rows.flatMap(([key, row]) => packagesOf(row.resolution, row.version).map((each) => ({ ...each, key }))),
    problems: overlooked(text, /resolution: "@?[^"@:\n]+@.*/g, resolutions.size),
    lacks,
    cut: isWhole ? undefined : "its last entry is incomplete",
    lines: () => matchLines(text, /^(?:\? )?["']?([^\s"'#][^"'\n]*)(?:["']:?|:) *$/gm),
    graph: () => graphOf(rows),
  };
}

function descriptorsOf(key: string): string[] {
  return key.split(/, */);
}

function packagesOf(resolution: string, version: string | undefined): Package[] {
  const [locator = "", parameters = ""] = resolution.split("::");
  const [name, spec = ""] = splitAtVersion(locator);
  if (spec === "workspace:.") return [];
  const stated = requestedPackage(name, spec);
  const archive = /__archiveUrl=([^&]+)/.exec(parameters)?.[1];
  if (archive) return lockedPackages(stated.name, stated.version, percentDecoded(archive), () => "registry");
  return [npmPackage(stated.name, stated.version ?? version, stated.origin)];
}

function graphOf(rows: Rows): Graph {
  // Older lockfiles leave `npm:` out of a dependency, but not out of a key.
  const plain = (descriptor: string): string => descriptor.replace("@npm:", "@").replace(/::.*/, "");
  const keyOf = new Map(rows.flatMap(([key]) => descriptorsOf(key).map((descriptor) => [plain(descriptor), key])));
  const dependencies = new Map(
    rows.map(([key, row]) => [
      key,
      Object.entries(row.dependencies).flatMap(
        ([name, range]) => keyOf.get(plain(`${name}@${scalarText(range)}`)) ?? [],
      ),
    ]),
  );
  const members = new Set(rows.filter(([, row]) => row.resolution.includes("@workspace:")).map(([key]) => key));
  const direct = [...members].flatMap((key) => dependencies.get(key) ?? []);
  return { dependencies, direct: direct.filter((key) => !members.has(key)) };
}
