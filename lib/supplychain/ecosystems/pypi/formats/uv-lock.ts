import * as v from "valibot";
import { check, OptionalText, parseToml } from "../../../../platform/data.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import { type LockedRow, tomlListing } from "../../../inventory/toml-lock.ts";
import type { Format } from "../../../inventory/types.ts";
import type { Origin } from "../../../package.ts";
import { addressOrigin, pythonPackage } from "../requirement.ts";

const Requires = v.optional(v.array(v.object({ name: v.string(), version: OptionalText })), []);
const Groups = v.optional(v.record(v.string(), Requires), {});

const Row = v.object({
  name: v.string(),
  version: OptionalText,
  source: v.object({
    registry: OptionalText,
    git: OptionalText,
    url: OptionalText,
    editable: OptionalText,
    virtual: OptionalText,
  }),
  dependencies: Requires,
  "optional-dependencies": Groups,
  "dev-dependencies": Groups,
});
type Row = v.InferOutput<typeof Row>;

const Header = v.object({ version: v.number() });
const Lockfile = v.object({ package: v.optional(v.array(Row), []), distribution: v.optional(v.array(Row), []) });

export const uvLock: Format = {
  name: "uv-lock",
  ecosystem: "PyPI",
  role: "lock",
  // `script.py.lock` is the lockfile of a single script.
  fileName: /^uv\.lock$|\.py\.lock$/,
  endings: [".lock"],
  read(text) {
    const data = parseToml(text);
    refuseNewerFormat(check(Header, data).version, 1);
    const lockfile = check(Lockfile, data);
    const rows = [...lockfile.package, ...lockfile.distribution].map(lockedRow);
    const names = new Set(rows.map((row) => row.package.name));
    // uv refuses such a file too.
    const absent = rows.flatMap((row) => row.requires).find(({ name }) => !names.has(name));
    return { ...tomlListing(text, rows), cut: absent && `it has no entry for ${absent.name}, which it needs` };
  },
};

function lockedRow(row: Row): LockedRow {
  const groups = [...Object.values(row["optional-dependencies"]), ...Object.values(row["dev-dependencies"])];
  return {
    package: pythonPackage(row.name, row.version, originOf(row.source)),
    requires: [...row.dependencies, ...groups.flat()],
    isProject: (row.source.editable ?? row.source.virtual) !== undefined,
  };
}

function originOf({ registry, git, url }: Row["source"]): Origin {
  if (registry !== undefined) return "registry";
  if (git !== undefined) return "git";
  return url === undefined ? "local" : addressOrigin(url);
}
