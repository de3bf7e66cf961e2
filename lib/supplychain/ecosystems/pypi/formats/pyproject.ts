import * as v from "valibot";
import { check, checkRows, parseToml, TableSchema } from "../../../../platform/data.ts";
import type { Entry, Format } from "../../../inventory/types.ts";
import { foldedName } from "../../definition.ts";
import { parseRequirement } from "../requirement.ts";
import { Details, redirected, tableEntries, tomlLines } from "./toml-table.ts";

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
          "build-constraint-dependencies": Requirements,
          sources: Section,
          workspace: v.optional(v.object({ members: v.optional(v.array(v.string())) }), {}),
        }),
        {},
      ),
      rye: v.optional(v.object({ "dev-dependencies": Requirements }), {}),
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
  read(text) {
    const file = check(Pyproject, parseToml(text));
    const { uv, rye, hatch, pdm, poetry } = file.tool;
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
    return {
      entries: [...entries, ...poetryTables.flatMap(tableEntries)],
      problems,
      lines: () => tomlLines(text),
      project: { name: file.project.name ?? poetry.name },
      members: uv.workspace.members,
    };
  },
};
