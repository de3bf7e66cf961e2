import * as v from "valibot";
import { check, OptionalText, parseToml, TableSchema } from "../../../../platform/data.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import { tomlListing } from "../../../inventory/toml-lock.ts";
import type { Format } from "../../../inventory/types.ts";
import type { Package } from "../../../package.ts";
import { packageAt, pythonPackage } from "../requirement.ts";

const File = v.object({ name: OptionalText, url: OptionalText, path: OptionalText });

const Row = v.object({
  name: v.string(),
  version: OptionalText,
  vcs: v.optional(TableSchema),
  directory: v.optional(TableSchema),
  archive: v.optional(File),
  sdist: v.optional(File),
  wheels: v.optional(v.array(File), []),
  dependencies: v.optional(v.array(v.object({ name: v.optional(v.string(), ""), version: OptionalText })), []),
});

const Header = v.object({ "lock-version": v.string() });
const Lockfile = v.object({ packages: v.optional(v.array(Row), []) });

/** Python's standard lockfile, of PEP 751. */
export const pylock: Format = {
  name: "pylock",
  ecosystem: "PyPI",
  role: "lock",
  fileName: /^pylock(?:\.[^.]+)?\.toml$/,
  endings: [".toml"],
  read(text) {
    const data = parseToml(text);
    refuseNewerFormat(check(Header, data)["lock-version"], 1);
    return tomlListing(
      text,
      check(Lockfile, data).packages.map((row) => ({ package: packageOf(row), requires: row.dependencies })),
    );
  },
};

function packageOf({ name, version, vcs, directory, archive, sdist, wheels }: v.InferOutput<typeof Row>): Package {
  if (vcs) return pythonPackage(name, version, "git");
  if (directory) return pythonPackage(name, version, "local");
  // The version is optional, but a file's name holds it.
  const file = archive ?? sdist ?? wheels[0];
  const stated = packageAt(file?.url ?? file?.path ?? file?.name ?? "", name);
  return pythonPackage(name, version ?? stated.version, archive ? stated.origin : "registry");
}
