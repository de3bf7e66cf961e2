import * as v from "valibot";
import { check, checkRows, OptionalText, parseJson, TableSchema } from "../../../../platform/data.ts";
import { FormatError } from "../../../../platform/errors.ts";
import { jsonLines, jsonPath } from "../../../inventory/lines.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Format } from "../../../inventory/types.ts";
import type { Package } from "../../../package.ts";
import { packageAt, pinnedVersion, pythonPackage } from "../requirement.ts";

const Meta = v.optional(v.object({ "pipfile-spec": v.optional(v.number()) }), {});
const Row = v.object({
  version: v.optional(v.string(), ""),
  git: OptionalText,
  hg: OptionalText,
  svn: OptionalText,
  bzr: OptionalText,
  file: OptionalText,
  path: OptionalText,
});

export const pipfileLock: Format = {
  name: "pipfile-lock",
  ecosystem: "PyPI",
  role: "lock",
  endings: ["Pipfile.lock"],
  read(text) {
    // Besides `default` and `develop`, every other key is a category of packages too.
    const { _meta, ...categories } = check(TableSchema, parseJson(text));
    if (_meta === undefined && categories.default === undefined) throw new FormatError("not a Pipfile.lock");
    refuseNewerFormat(check(Meta, _meta, "_meta")["pipfile-spec"], 6);
    const entries = checkRows(TableSchema, categories).flatMap(([category, table]) =>
      checkRows(Row, table).map(([name, row]) => ({ ...packageOf(name, row), key: jsonPath(category, name) })),
    );
    return { entries, lines: () => jsonLines(text, 2) };
  },
};

function packageOf(name: string, row: v.InferOutput<typeof Row>): Package {
  const version = pinnedVersion(row.version.replace(/^(?=\d)/, "=="));
  if (row.git ?? row.hg ?? row.svn ?? row.bzr) return pythonPackage(name, version, "git");
  const address = row.file ?? row.path;
  return address === undefined ? pythonPackage(name, version, "registry") : packageAt(address, name);
}
