import { check, checkRows, parseToml, TableSchema } from "../../../../platform/data.ts";
import type { Format } from "../../../inventory/types.ts";
import { tableEntries, tomlLines } from "./toml-table.ts";

/** Every table but these is a category of packages. */
const SETTINGS: readonly string[] = ["source", "requires", "scripts", "pipenv"];

export const pipfile: Format = {
  name: "pipfile",
  ecosystem: "PyPI",
  role: "manifest",
  endings: ["Pipfile"],
  read(text) {
    const categories = Object.entries(check(TableSchema, parseToml(text))).filter(([key]) => !SETTINGS.includes(key));
    return {
      entries: checkRows(TableSchema, Object.fromEntries(categories)).flatMap(([, table]) => tableEntries(table)),
      lines: () => tomlLines(text),
    };
  },
};
