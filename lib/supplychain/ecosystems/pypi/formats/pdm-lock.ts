import * as v from "valibot";
import { check, OptionalText, parseToml } from "../../../../platform/data.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import { tomlListing } from "../../../inventory/toml-lock.ts";
import type { Format } from "../../../inventory/types.ts";
import type { Origin } from "../../../package.ts";
import { addressOrigin, pythonPackage } from "../requirement.ts";

const Row = v.object({
  name: v.string(),
  version: OptionalText,
  git: OptionalText,
  url: OptionalText,
  path: OptionalText,
  dependencies: v.optional(v.array(v.string()), []),
});

const Header = v.object({ metadata: v.object({ lock_version: OptionalText }) });
const Lockfile = v.object({ package: v.optional(v.array(Row), []) });

export const pdmLock: Format = {
  name: "pdm-lock",
  ecosystem: "PyPI",
  role: "lock",
  fileName: /^pdm(?:\.[\w-]+)?\.lock$/,
  endings: [".lock"],
  read(text) {
    const data = parseToml(text);
    refuseNewerFormat(check(Header, data).metadata.lock_version, 4);
    const rows = check(Lockfile, data).package.map((row) => ({
      package: pythonPackage(row.name, row.version, originOf(row)),
      requires: row.dependencies.map((requirement) => ({ name: /^[\w.-]*/.exec(requirement)?.[0] ?? "" })),
    }));
    return tomlListing(text, rows);
  },
};

function originOf({ git, url, path }: v.InferOutput<typeof Row>): Origin {
  if (git !== undefined) return "git";
  if (url !== undefined) return addressOrigin(url);
  return path === undefined ? "registry" : "local";
}
