import * as v from "valibot";
import { check, parseYaml } from "../../../../platform/data.ts";
import type { Format } from "../../../inventory/types.ts";
import { parseRequirement } from "../requirement.ts";

const Requirements = v.nullish(v.array(v.string()), []);
const Manifest = v.object({ pip_dependencies: Requirements, python_dependencies: Requirements });

/** The manifest of a plugin for Hermes Agent. Other programs' plugins have files of this name, but not these keys. */
export const hermesPlugin: Format = {
  name: "hermes-plugin",
  ecosystem: "PyPI",
  role: "list",
  endings: ["plugin.yaml", "plugin.yml"],
  mark: /^["']?(?:pip|python)_dependencies["']?[ \t]*:/m,
  read(text) {
    const specs = Object.values(check(Manifest, parseYaml(text))).flat();
    const entries = specs.flatMap((spec) => {
      const found = parseRequirement(spec);
      return found ? [{ ...found, key: spec }] : [];
    });
    const lineOf = (spec: string): number =>
      text.split("\n").findIndex((line) => line.replace(/(?:^|\s)#.*/, "").includes(spec)) + 1 || 1;
    return {
      entries,
      problems: entries.length < specs.length ? ["a dependency is not a valid requirement"] : [],
      lines: () => new Map(specs.map((spec) => [spec, lineOf(spec)])),
    };
  },
};
