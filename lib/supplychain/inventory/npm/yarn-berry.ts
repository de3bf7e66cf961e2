import * as v from "valibot";
import { check, checkRows, FormatError, parseYaml, TableSchema } from "../../../platform/mod.ts";
import { type Package, splitAtVersion } from "../../package.ts";
import { matchLines } from "../_lines.ts";
import { refuseMissingTail, refuseNewerFormat, truncated } from "../_soundness.ts";
import type { Graph, Listing } from "../types.ts";
import { DependencyTable, lockedPackages, npmPackage, requestedPackage, Scalar } from "./spec.ts";

const Metadata = v.object({ version: Scalar });

const Row = v.object({
  version: v.optional(Scalar),
  resolution: v.string(),
  dependencies: DependencyTable,
  linkType: v.optional(v.string()),
});
type Rows = readonly [string, v.InferOutput<typeof Row>][];

/** Yarn 2 and later. */
export function readYarnBerry(text: string): Listing {
  const { __metadata, ...table } = check(TableSchema, parseYaml(text));
  refuseNewerFormat(check(Metadata, __metadata, "__metadata").version, 10);
  const rows = checkRows(Row, table);
  // Yarn writes linkType last in every entry.
  const lastLink = rows.at(-1)?.[1].linkType;
  if (rows[0]?.[1].linkType !== undefined || /languageName/.test(text)) {
    if (!/^(?:hard|soft)$/i.test(lastLink ?? "")) throw truncated("its last entry is incomplete");
  }
  refuseMissingTail(
    rows.flatMap(([key]) => descriptorsOf(key).map((descriptor) => splitAtVersion(descriptor)[0])),
    rows.flatMap(([, row]) => Object.keys(row.dependencies)),
  );
  return {
    entries: rows.flatMap(([key, row]) => packagesOf(row.resolution, row.version).map((each) => ({ ...each, key }))),
    lines: () => matchLines(text, /^(?:\? )?["']?([^\s"'#][^"'\n]*)(?:["']:?|:) *$/gm),
    graph: () => graphOf(rows),
  };
}

function descriptorsOf(key: string): string[] {
  return key.split(/, */);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new FormatError("a resolution holds a broken %-escape");
  }
}

const MAX_PATCH_DEPTH = 10;

function packagesOf(resolution: string, version: string | undefined, depth = 0): Package[] {
  const [locator = "", parameters = ""] = resolution.split("::");
  const [name, spec = ""] = splitAtVersion(locator);
  if (spec === "workspace:.") return [];
  if (spec.startsWith("patch:")) {
    if (depth > MAX_PATCH_DEPTH) throw new FormatError(`patches nested more than ${MAX_PATCH_DEPTH} deep`);
    // A patched package is still the release that it patches.
    return packagesOf(decoded(spec.slice("patch:".length).replace(/#.*/, "")), version, depth + 1);
  }
  const stated = requestedPackage(name, spec);
  const archive = /__archiveUrl=([^&]+)/.exec(parameters)?.[1];
  if (archive) return lockedPackages(stated.name, stated.version, decoded(archive), () => "registry");
  return [npmPackage(stated.name, stated.version ?? version, stated.origin)];
}

function graphOf(rows: Rows): Graph {
  // Older lockfiles leave `npm:` out of a dependency, but not out of a key.
  const plain = (descriptor: string): string => descriptor.replace("@npm:", "@").replace(/::.*/, "");
  const keyOf = new Map(rows.flatMap(([key]) => descriptorsOf(key).map((descriptor) => [plain(descriptor), key])));
  const dependencies = new Map(
    rows.map(([key, row]) => [
      key,
      Object.entries(row.dependencies).flatMap(([name, range]) => keyOf.get(plain(`${name}@${range}`)) ?? []),
    ]),
  );
  const members = rows.filter(([, row]) => row.resolution.includes("@workspace:")).map(([key]) => key);
  const direct = members.flatMap((key) => dependencies.get(key) ?? []);
  return { dependencies, direct: direct.filter((key) => !members.includes(key)) };
}
