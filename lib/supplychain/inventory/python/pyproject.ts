import * as v from "valibot";
import { check, checkRows, parseToml, TableSchema } from "../../../platform/mod.ts";
import { canonicalName, type Package } from "../../package.ts";
import type { Entry, Format } from "../types.ts";
import { packageAt, parseRequirement, pinnedVersion, pythonPackage } from "./requirement.ts";

/** A group may also hold `{ include-group = "…" }`, which adds nothing of its own. */
const Requirements = v.optional(
  v.pipe(
    v.array(v.union([v.string(), TableSchema])),
    v.transform((items) => items.filter((item) => typeof item === "string")),
  ),
  [],
);
const Section = v.optional(TableSchema, {});
const Text = v.optional(v.string());

const Pyproject = v.object({
  "build-system": v.optional(v.object({ requires: Requirements }), {}),
  project: v.optional(v.object({ name: Text, dependencies: Requirements, "optional-dependencies": Section }), {}),
  "dependency-groups": Section,
  tool: v.optional(
    v.object({
      uv: v.optional(
        v.object({
          "dev-dependencies": Requirements,
          "constraint-dependencies": Requirements,
          "override-dependencies": Requirements,
          sources: Section,
          workspace: v.optional(v.object({ members: v.optional(v.array(v.string())) }), {}),
        }),
        {},
      ),
      pdm: v.optional(v.object({ "dev-dependencies": Section }), {}),
      poetry: v.optional(
        v.object({ name: Text, dependencies: Section, "dev-dependencies": Section, group: Section }),
        {},
      ),
    }),
    {},
  ),
});

/** How Poetry and `[tool.uv.sources]` say where a package comes from. */
const Detail = v.object({ version: Text, git: Text, url: Text, path: Text, workspace: v.optional(v.unknown()) });
type Detail = v.InferOutput<typeof Detail>;
const Details = v.union([
  v.pipe(
    v.string(),
    v.transform((version): Detail[] => [{ version }]),
  ),
  v.array(Detail),
  v.pipe(
    Detail,
    v.transform((detail) => [detail]),
  ),
]);
const PoetryGroup = v.object({ dependencies: Section });

export const pyproject: Format = {
  name: "pyproject",
  ecosystem: "PyPI",
  role: "manifest",
  fileName: /^pyproject\.toml$/,
  read(text) {
    const file = check(Pyproject, parseToml(text));
    const { uv, pdm, poetry } = file.tool;
    const groups = [file.project["optional-dependencies"], file["dependency-groups"], pdm["dev-dependencies"]];
    const written = [
      ...file.project.dependencies,
      ...groups.flatMap((table) => checkRows(Requirements, table).flatMap(([, items]) => items)),
      ...uv["dev-dependencies"],
      ...uv["constraint-dependencies"],
      ...uv["override-dependencies"],
      ...file["build-system"].requires,
    ];
    const sources = new Map(
      checkRows(Details, uv.sources).map(([name, details]) => [canonicalName("PyPI", name), details]),
    );
    const entries: Entry[] = [];
    const problems: string[] = [];
    for (const requirement of new Set(written)) {
      const found = parseRequirement(requirement.replace(/^-e /, ""));
      if (found)
        entries.push({ ...redirected(found, sources.get(canonicalName("PyPI", found.name))), key: requirement });
      else problems.push(`"${requirement.slice(0, 80)}" is not a valid requirement`);
    }

    const poetryTables = [
      poetry.dependencies,
      poetry["dev-dependencies"],
      ...checkRows(PoetryGroup, poetry.group).map(([, group]) => group.dependencies),
    ];
    for (const [name, details] of poetryTables.flatMap((table) => checkRows(Details, table))) {
      if (name !== "python")
        entries.push(...details.map((detail) => ({ ...poetryPackage(name, detail), key: `${name}=` })));
    }
    return {
      entries,
      problems,
      lines: () => linesOf(text),
      project: { name: file.project.name ?? poetry.name },
      members: uv.workspace.members,
    };
  },
};

function elsewhere(name: string, { git, url, path, workspace }: Detail): Package | undefined {
  if (git !== undefined) return pythonPackage(name, null, "git");
  if (url !== undefined) return packageAt(url, name);
  return path !== undefined || workspace ? pythonPackage(name, null, "local") : undefined;
}

/** A source that holds on some platforms only may leave the registry in use, so all must agree. */
function redirected(found: Package, details: readonly Detail[] = []): Package {
  const targets = details.map((detail) => elsewhere(found.name, detail));
  return (targets.every(Boolean) && targets[0]) || found;
}

/** To Poetry a bare version is exact. */
function poetryPackage(name: string, detail: Detail): Package {
  const specifiers = detail.version?.trim().replace(/^=?(?=\s*v?\d)/, "==") ?? "";
  return elsewhere(name, detail) ?? pythonPackage(name, pinnedVersion(specifiers), "registry");
}

/** The first line of each string, and of each key as `key=`. */
function linesOf(text: string): Map<string, number> {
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
