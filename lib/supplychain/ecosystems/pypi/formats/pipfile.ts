import { check, checkRows, parseToml, TableSchema } from "../../../../platform/data.ts";
import type { Format } from "../../../inventory/types.ts";
import { tableEntries, tomlLines } from "./toml-table.ts";

export const pipfile: Format = {
  name: "pipfile",
  ecosystem: "PyPI",
  role: "manifest",
  fileName: /^Pipfile$/,
  endings: ["Pipfile"],
  read(text) {
    // Every other table is a category of packages.
    const {
      source: _source,
      requires: _requires,
      scripts: _scripts,
      pipenv: _pipenv,
      ...categories
    } = check(TableSchema, parseToml(text));
    return {
      entries: checkRows(TableSchema, categories).flatMap(([, table]) => tableEntries(table)),
      lines: () => tomlLines(text),
    };
  },
};
