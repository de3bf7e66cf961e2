import * as v from "valibot";
import { check, parseToml, TableSchema } from "../../../../platform/data.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import { tomlListing } from "../../../inventory/toml-lock.ts";
import type { Format } from "../../../inventory/types.ts";
import type { Origin } from "../../../package.ts";
import { addressOrigin, pythonPackage } from "../requirement.ts";

const Source = v.object({ type: v.optional(v.string()), url: v.optional(v.string(), "") });

const Header = v.object({ metadata: v.optional(v.object({ "lock-version": v.optional(v.string()) })) });
const Lockfile = v.object({
  package: v.optional(
    v.array(
      v.object({
        name: v.string(),
        version: v.string(),
        source: v.optional(Source, {}),
        dependencies: v.optional(TableSchema, {}),
      }),
    ),
    [],
  ),
});

export const poetryLock: Format = {
  name: "poetry-lock",
  ecosystem: "PyPI",
  role: "lock",
  endings: ["poetry.lock"],
  read(text) {
    const data = parseToml(text);
    const { metadata } = check(Header, data);
    refuseNewerFormat(metadata?.["lock-version"], 2);
    const rows = check(Lockfile, data).package.map((row) => ({
      package: pythonPackage(row.name, row.version, originOf(row.source)),
      requires: Object.keys(row.dependencies).map((name) => ({ name })),
    }));
    return { ...tomlListing(text, rows), cut: metadata ? undefined : "its closing [metadata] table is missing" };
  },
};

function originOf({ type, url }: v.InferOutput<typeof Source>): Origin {
  if (type === "git") return "git";
  if (type === "url") return addressOrigin(url);
  // The remaining type, `legacy`, is another index.
  return type === "directory" || type === "file" ? "local" : "registry";
}
