import * as v from "valibot";
import { check, checkRows, parseToml, TableSchema } from "../../../../platform/data.ts";
import type { Entry, Format, Listing } from "../../../inventory/types.ts";
import { foldedName } from "../../definition.ts";
import { parseRequirement } from "../requirement.ts";
import { linesWithPixi, pixiEntries } from "./pixi.ts";
import { Details, redirected, tableEntries } from "./toml-table.ts";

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

/** Where setuptools finds what the project calls `dynamic`. */
const Files = v.object({ file: v.optional(v.union([v.string(), v.array(v.string())]), []) });
const Dynamic = v.object({ dependencies: v.optional(Files, {}), "optional-dependencies": Section });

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
          "build-constraint-dependencies": Requirements,
          sources: Section,
          workspace: v.optional(v.object({ members: v.optional(v.array(v.string())) }), {}),
        }),
        {},
      ),
      rye: v.optional(v.object({ "dev-dependencies": Requirements }), {}),
      pixi: Section,
      setuptools: v.optional(v.object({ dynamic: v.optional(Dynamic, {}) }), {}),
      hatch: v.optional(v.object({ envs: Section }), {}),
      pdm: v.optional(v.object({ "dev-dependencies": Section }), {}),
      poetry: v.optional(
        v.object({ name: Text, dependencies: Section, "dev-dependencies": Section, group: Section }),
        {},
      ),
    }),
    {},
  ),
});

const HatchEnv = v.object({ dependencies: Requirements, "extra-dependencies": Requirements });
const PoetryGroup = v.object({ dependencies: Section });

export const pyproject: Format = {
  name: "pyproject",
  ecosystem: "PyPI",
  role: "manifest",
  fileName: /^pyproject\.toml$/,
  endings: ["pyproject.toml"],
  hasIncludes: true,
  read: (text) => listingOf(parseToml(text), text),
};

function listingOf(data: unknown, text: string): Listing {
  const file = check(Pyproject, data);
  const { uv, rye, hatch, pdm, poetry, pixi, setuptools } = file.tool;
  const groups = [file.project["optional-dependencies"], file["dependency-groups"], pdm["dev-dependencies"]];
  const written = [
    ...file.project.dependencies,
    ...groups.flatMap((table) => checkRows(Requirements, table).flatMap(([, items]) => items)),
    ...uv["dev-dependencies"],
    ...uv["constraint-dependencies"],
    ...uv["override-dependencies"],
    ...uv["build-constraint-dependencies"],
    ...rye["dev-dependencies"],
    // Hatch fills in {placeholders} of its own.
    ...checkRows(HatchEnv, hatch.envs)
      .flatMap(([, env]) => Object.values(env).flat())
      .filter((each) => !each.includes("{")),
    ...file["build-system"].requires,
  ];
  const sources = new Map(checkRows(Details, uv.sources).map(([name, details]) => [foldedName(name), details]));
  const entries: Entry[] = [];
  const problems: string[] = [];
  for (const requirement of new Set(written)) {
    const found = parseRequirement(requirement.replace(/^-e /, ""));
    if (found) entries.push({ ...redirected(found, sources.get(foldedName(found.name))), key: requirement });
    else problems.push(`"${requirement.slice(0, 80)}" is not a valid requirement`);
  }

  const poetryTables = [
    poetry.dependencies,
    poetry["dev-dependencies"],
    ...checkRows(PoetryGroup, poetry.group).map(([, group]) => group.dependencies),
  ];
  const extras = checkRows(Files, setuptools.dynamic["optional-dependencies"]).map(([, files]) => files);
  return {
    entries: [...entries, ...poetryTables.flatMap(tableEntries), ...pixiEntries(pixi)],
    includes: [setuptools.dynamic.dependencies, ...extras].flatMap(({ file }) => file),
    includesAre: "optional",
    problems,
    lines: () => linesWithPixi(text),
    project: { name: file.project.name ?? poetry.name },
    members: uv.workspace.members,
  };
}

const Groups = v.object({
  "dependency-groups": Section,
  tool: v.optional(v.object({ uv: v.optional(v.object({ sources: Section }), {}) }), {}),
});
const GroupItems = v.array(v.union([v.string(), v.object({ "include-group": v.string() })]));

/** Reads one dependency group of a pyproject.toml, with the groups that it includes. */
export function readGroup(text: string, name: string): Listing {
  const { "dependency-groups": table, tool } = check(Groups, parseToml(text));
  const groups = new Map(checkRows(GroupItems, table).map(([each, items]) => [foldedName(each), items]));
  const wanted = new Set([foldedName(name)]);
  const dependencies: string[] = [];
  for (const group of wanted) {
    for (const item of groups.get(group) ?? []) {
      if (typeof item === "string") dependencies.push(item);
      else wanted.add(foldedName(item["include-group"]));
    }
  }
  return listingOf({ project: { dependencies }, tool }, text);
}

const InlineMetadata = v.object({ dependencies: Requirements, tool: Section });

/** Reads the `# /// script` block of a Python file (PEP 723). Undefined if it has none. */
export function readInlineMetadata(text: string): Listing | undefined {
  const lines = text.split("\n").map((line) => line.trimEnd());
  const start = lines.indexOf("# /// script");
  if (start < 0) return undefined;
  const after = lines.findIndex((line, at) => at > start && !/^#(?: |$)/.test(line));
  const end = lines.lastIndexOf("# ///", after);
  if (end < start) return undefined;
  // The lines before it are kept, empty, so that each requirement has its number in the script.
  const toml = lines
    .slice(0, end)
    .map((line, at) => (at > start ? line.slice(2) : ""))
    .join("\n");
  const { dependencies, tool } = check(InlineMetadata, parseToml(toml));
  return listingOf({ project: { dependencies }, tool }, toml);
}
