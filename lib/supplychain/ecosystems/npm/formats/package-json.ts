import * as v from "valibot";
import { check, LenientText, mapped, parseJson, parseJsonc, TableSchema } from "../../../../platform/data.ts";
import { quietly } from "../../../../platform/errors.ts";
import { jsonLines, jsonPath } from "../../../inventory/lines.ts";
import type { Entry, Format } from "../../../inventory/types.ts";
import { DEPENDENCY_SECTIONS } from "../fields.ts";
import { requestedPackage } from "../spec.ts";
import { forcedVersions, MAX_DEPTH } from "./overrides.ts";

const Globs = v.array(v.string());
const Dependencies = v.nullish(v.union([TableSchema, v.strictTuple([])], "expected a mapping"), {});

const Manifest = v.object({
  name: LenientText,
  version: LenientText,
  workspaces: v.fallback(v.union([Globs, mapped(v.object({ packages: Globs }), ({ packages }) => packages)]), []),
  dependencies: Dependencies,
  devDependencies: Dependencies,
  optionalDependencies: Dependencies,
  peerDependencies: Dependencies,
});

/** Where npm, Yarn, pnpm and Bun keep overrides and catalogs. */
const FORCING_TABLES =
  "overrides resolutions pnpm.overrides catalog catalogs workspaces.catalog workspaces.catalogs".split(" ");

export const packageJson: Format = {
  name: "package-json",
  ecosystem: "npm",
  role: "manifest",
  endings: ["package.json"],
  read(text) {
    const table = check(TableSchema, parseManifest(text));
    const manifest = check(Manifest, table);
    const declared = DEPENDENCY_SECTIONS.flatMap((section) =>
      Object.entries(manifest[section]).flatMap(([name, spec]): Entry[] =>
        // People keep comments under the key "//".
        typeof spec === "string" && !name.startsWith("/")
          ? [{ ...requestedPackage(name, spec), key: jsonPath(section, name) }]
          : [],
      ),
    );
    return {
      entries: [...declared, ...FORCING_TABLES.flatMap((path) => forcedVersions(table, path.split(".")))],
      lines: () => jsonLines(text, MAX_DEPTH),
      project: { name: manifest.name, version: manifest.version },
      members: manifest.workspaces,
    };
  },
};

/** Bun allows comments and trailing commas. What is wrong with any other text is said in JSON's terms. */
function parseManifest(text: string): unknown {
  return quietly(() => parseJson(text)) ?? quietly(() => parseJsonc(text)) ?? parseJson(text);
}
