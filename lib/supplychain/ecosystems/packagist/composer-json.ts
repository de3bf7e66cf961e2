import * as v from "valibot";
import { check, checkRows, LenientText, mapped, parseJson, TableSchema } from "../../../platform/data.ts";
import { quietly } from "../../../platform/errors.ts";
import { jsonLines, jsonPath } from "../../inventory/lines.ts";
import type { Entry, Format, Listing } from "../../inventory/types.ts";
import { SHIPPED, unlessTemplate } from "../../inventory/written.ts";

/** PHP writes an empty mapping as a list. */
const Links = v.nullish(v.union([TableSchema, mapped(v.strictTuple([]), () => ({}))], "expected a mapping"), {});
const Repository = v.fallback(v.object({ type: LenientText, url: LenientText }), {});
const Repositories = v.union([v.array(Repository), mapped(v.record(v.string(), Repository), Object.values)]);

const Manifest = v.object({
  name: LenientText,
  version: LenientText,
  require: Links,
  "require-dev": Links,
  repositories: v.fallback(Repositories, []),
});

/** One version, with or without `=`, a stability flag and an alias. */
const EXACT =
  /^(?:==?\s*)?v?(\d+(?:\.\d+){0,3})([.-]?(?:alpha|beta|rc|patch|pl|[abp])(?:[.-]?\d+)?)?(?:\+[\w.-]+)?(?:@\w+)?(?:\s+as\s+\S+)?$/i;
const VENDOR = /^(.*[\\/]vendor[\\/])[^\\/]+[\\/][^\\/]+[\\/]/;

export const composerJson: Format = {
  name: "composer-json",
  ecosystem: "Packagist",
  role: "manifest",
  endings: ["composer.json"],
  read(text, path, related) {
    const vendor = VENDOR.exec(path)?.[1];
    if (vendor && quietly(() => related(`${vendor}autoload.php`)) !== undefined) return SHIPPED;
    return unlessTemplate(text, () => readManifest(text));
  },
};

function readManifest(text: string): Listing {
  const manifest = check(Manifest, check(TableSchema, parseJson(text)));
  const entries = (["require", "require-dev"] as const).flatMap((section) =>
    checkRows(v.string(), manifest[section])
      // A name without a vendor is PHP itself or an extension.
      .filter(([name]) => /^[^/]+\/[^/]/.test(name))
      .map(
        ([name, constraint]): Entry => ({
          ecosystem: "Packagist",
          name,
          version: pinnedBy(constraint),
          origin: "registry",
          key: jsonPath(section, name),
        }),
      ),
  );
  return {
    entries,
    lines: () => jsonLines(text, 2),
    project: { name: manifest.name, version: manifest.version },
    members: manifest.repositories.flatMap(({ type, url }) => (type === "path" && url ? [url] : [])),
  };
}

/** To Composer, `1.2` is exactly 1.2.0. */
function pinnedBy(constraint: string): string | null {
  const [, release, stability = ""] = EXACT.exec(constraint.trim()) ?? [];
  if (release === undefined) return null;
  return release + ".0".repeat(Math.max(3 - release.split(".").length, 0)) + stability;
}
