import * as v from "valibot";
import { check, isTable, parseJson, TableSchema } from "../../../platform/mod.ts";
import { splitAtVersion } from "../../package.ts";
import { jsonLines, jsonPath } from "../_lines.ts";
import type { Entry, Format } from "../types.ts";
import { DEPENDENCY_SECTIONS, LenientText, requestedPackage } from "./spec.ts";

const Globs = v.array(v.string());
const Dependencies = v.nullish(v.union([TableSchema, v.strictTuple([])], "expected a mapping"), {});

const Manifest = v.object({
  name: LenientText,
  version: LenientText,
  workspaces: v.fallback(
    v.union([
      Globs,
      v.pipe(
        v.object({ packages: Globs }),
        v.transform(({ packages }) => packages),
      ),
    ]),
    [],
  ),
  dependencies: Dependencies,
  devDependencies: Dependencies,
  optionalDependencies: Dependencies,
  peerDependencies: Dependencies,
  overrides: v.optional(v.unknown()),
  resolutions: v.optional(v.unknown()),
  pnpm: v.optional(v.unknown()),
});

const MAX_DEPTH = 10;

export const packageJson: Format = {
  name: "package-json",
  ecosystem: "npm",
  role: "manifest",
  fileName: /^package\.json$/,
  read(text) {
    const manifest = check(Manifest, check(TableSchema, parseJson(text)));
    const declared = DEPENDENCY_SECTIONS.flatMap((section) =>
      Object.entries(manifest[section]).map(([name, spec]): Entry => {
        const range = check(v.string(), spec, `${section}.${name}`);
        return { ...requestedPackage(name, range), key: jsonPath(section, name) };
      }),
    );
    const overridden = [
      ...overridesIn(manifest.overrides, ["overrides"]),
      ...overridesIn(manifest.resolutions, ["resolutions"]),
      ...overridesIn(isTable(manifest.pnpm) ? manifest.pnpm.overrides : null, ["pnpm", "overrides"]),
    ];
    return {
      entries: [...declared, ...overridden],
      lines: () => jsonLines(text, MAX_DEPTH),
      project: { name: manifest.name, version: manifest.version },
      members: manifest.workspaces,
    };
  },
};

/** The exact versions that an override table forces. Its keys are selectors, such as `a>b@1` or `a/@s/b`. */
function overridesIn(table: unknown, path: readonly string[]): Entry[] {
  if (!isTable(table) || path.length >= MAX_DEPTH) return [];
  return Object.entries(table).flatMap(([selector, spec]) => {
    if (typeof spec !== "string") return overridesIn(spec, [...path, selector]);
    const steps =
      (selector === "." ? (path.at(-1) ?? "") : selector)
        .split(/>(?=[@a-z])/i)
        .at(-1)
        ?.split("/") ?? [];
    const [name] = splitAtVersion(steps.slice(steps.at(-2)?.startsWith("@") ? -2 : -1).join("/"));
    const forced = requestedPackage(name, spec);
    return forced.version === null ? [] : [{ ...forced, key: jsonPath(...path, selector) }];
  });
}
