import * as v from "valibot";
import { checkRows, mapped, OptionalText, type Table } from "../../../../platform/data.ts";
import type { Entry } from "../../../inventory/types.ts";
import type { Package } from "../../../package.ts";
import { packageAt, pinnedVersion, pythonPackage } from "../requirement.ts";

/** How Poetry, Pipenv and `[tool.uv.sources]` say where a package comes from. */
const Detail = v.object({
  version: OptionalText,
  git: OptionalText,
  url: OptionalText,
  path: OptionalText,
  file: OptionalText,
  marker: OptionalText,
  workspace: v.optional(v.unknown()),
});
type Detail = v.InferOutput<typeof Detail>;
export const Details = v.union([
  mapped(v.string(), (version): Detail[] => [{ version }]),
  v.array(Detail),
  mapped(Detail, (detail) => [detail]),
]);

/** The packages of a `name = "version"` or `name = { … }` table. */
export function tableEntries(table: Table): Entry[] {
  return checkRows(Details, table).flatMap(([name, details]) =>
    name === "python" ? [] : details.map((detail) => ({ ...detailedPackage(name, detail), key: `${name}=` })),
  );
}

function elsewhere(name: string, { git, file, url = file, path, workspace }: Detail): Package | undefined {
  if (git !== undefined) return pythonPackage(name, null, "git");
  if (url !== undefined) return packageAt(url, name);
  return path !== undefined || workspace ? pythonPackage(name, null, "local") : undefined;
}

/** A requirement as its `[tool.uv.sources]` redirect it. One for some platforms only leaves the registry in use. */
export function redirected(found: Package, details: readonly Detail[] = []): Package {
  const targets = details.map((detail) => (detail.marker ? undefined : elsewhere(found.name, detail)));
  return (targets.every(Boolean) && targets[0]) || found;
}

/** The package that a table's entry names. To Poetry a bare version is exact. */
function detailedPackage(name: string, detail: Detail): Package {
  const specifiers = detail.version?.trim().replace(/^=?(?=\s*v?\d)/, "==") ?? "";
  return elsewhere(name, detail) ?? pythonPackage(name, pinnedVersion(specifiers), "registry");
}

/** The first line of each string, and of each key as `key=`. */
export function tomlLines(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  for (const [index, line] of text.split("\n").entries()) {
    const key = /^\s*["']?([\w.-]+)["']?\s*=/.exec(line)?.[1];
    const strings = [...line.matchAll(/#.*|"((?:[^"\\]|\\.)*)"|'([^']*)'/g)].map(
      ([, basic, literal]) => basic?.replaceAll('\\"', '"') ?? literal,
    );
    for (const each of [key && `${key}=`, ...strings]) if (each && !lines.has(each)) lines.set(each, index + 1);
  }
  return lines;
}
