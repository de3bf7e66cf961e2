import * as v from "valibot";
import { check, parseToml } from "../../../platform/data.ts";
import { FormatError } from "../../../platform/errors.ts";
import { missingTail, refuseNewerFormat } from "../../inventory/soundness.ts";
import { type LockedRow, tomlListing } from "../../inventory/toml-lock.ts";
import type { Format } from "../../inventory/types.ts";
import type { Origin } from "../../package.ts";

const Row = v.object({
  name: v.string(),
  version: v.string(),
  source: v.optional(v.string()),
  dependencies: v.optional(v.array(v.string()), []),
});

const Header = v.object({ version: v.optional(v.number()) });
const Lockfile = v.object({ package: v.optional(v.array(Row)), root: v.optional(Row) });

export const cargoLock: Format = {
  name: "cargo-lock",
  ecosystem: "crates.io",
  role: "lock",
  endings: ["Cargo.lock"],
  read(text) {
    const data = parseToml(text);
    const { version } = check(Header, data);
    refuseNewerFormat(version, 4);
    const lockfile = check(Lockfile, data);
    if (!lockfile.package && !lockfile.root && version === undefined) throw new FormatError("not a Cargo lockfile");
    const rows = [...(lockfile.root ? [lockfile.root] : []), ...(lockfile.package ?? [])].map(lockedRow);
    const lacks = missingTail(
      rows.map((row) => row.package.name),
      rows.flatMap((row) => row.requires.map(({ name }) => name)),
    );
    return { ...tomlListing(text, rows), lacks };
  },
};

function lockedRow({ name, version, source, dependencies }: v.InferOutput<typeof Row>): LockedRow {
  return {
    package: { ecosystem: "crates.io", name, version, origin: originOf(source) },
    requires: dependencies.map((reference) => {
      const [required = "", requiredVersion] = reference.split(" ");
      return { name: required, version: requiredVersion };
    }),
    isProject: source === undefined,
  };
}

function originOf(source: string | undefined): Origin {
  if (source === undefined || source.startsWith("path+")) return "local";
  return source.startsWith("git+") ? "git" : "registry";
}
