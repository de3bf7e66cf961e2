import * as v from "valibot";
import { check, checkRows, mapped, parseJson, scalarText, type Table, TableSchema } from "../../../../platform/data.ts";
import { FormatError } from "../../../../platform/errors.ts";
import { matchLines } from "../../../inventory/lines.ts";
import { overlooked, refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Format, Graph } from "../../../inventory/types.ts";
import { splitAtVersion } from "../../../package.ts";
import { lockedPackages } from "../locked.ts";

const Section = v.optional(TableSchema, {});
const Header = v.object({ version: v.optional(v.union([v.string(), v.number()])) });

/** The npm part of each format version. Version 1 had none. */
const Version2 = v.object({ npm: v.optional(v.object({ specifiers: Section, packages: Section }), {}) });
const Version3 = v.object({ packages: v.optional(v.object({ specifiers: Section, npm: Section }), {}) });
const Version4 = v.object({ specifiers: Section, npm: Section });

const References = v.optional(
  v.union([v.array(v.string()), mapped(v.record(v.string(), v.string()), (table) => Object.values(table))]),
  [],
);
const Row = v.object({ tarball: v.optional(v.string()), dependencies: References, optionalDependencies: References });
type Rows = readonly [string, v.InferOutput<typeof Row>][];

export const denoLock: Format = {
  name: "deno-lock",
  ecosystem: "npm",
  role: "lock",
  endings: ["deno.lock"],
  read(text) {
    const { specifiers, npm } = npmSection(check(TableSchema, parseJson(text)));
    const rows = checkRows(Row, npm);
    return {
      entries: rows.flatMap(([key, row]) => {
        const [name, version] = splitAtVersion(key);
        if (!version) throw new FormatError(`"${key}" is not name@version`);
        // `_peer@2.0.0` follows the version.
        return lockedPackages(name, version.replace(/_.*/, ""), row.tarball, () => "registry").map((each) => ({
          ...each,
          key,
        }));
      }),
      // The digests of JSR's packages have no prefix.
      problems: overlooked(text, /"integrity": "sha[^"]*/g, rows.length),
      lines: () => matchLines(text, /"([^"\n]*)"\s*:\s*\{/g),
      graph: () => graphOf(rows, specifiers),
    };
  },
};

function npmSection(lockfile: Table): { specifiers: Table; npm: Table } {
  const { version = 1 } = check(Header, lockfile);
  refuseNewerFormat(version, 5);
  if (Number(version) >= 4) return check(Version4, lockfile);
  if (Number(version) === 3) return check(Version3, lockfile).packages;
  const { specifiers, packages } = check(Version2, lockfile).npm;
  return { specifiers, npm: packages };
}

function graphOf(rows: Rows, specifiers: Table): Graph {
  // A reference leaves the version out when only one is locked.
  const keyOf = new Map(rows.flatMap(([key]) => [[splitAtVersion(key)[0], key] as const, [key, key] as const]));
  const find = (reference: string): string[] => {
    const key = keyOf.get(reference.replace(/^(?:.*@)?npm:/, ""));
    return key === undefined ? [] : [key];
  };
  const direct = Object.entries(specifiers).flatMap(([specifier, resolved]) => {
    const [name] = splitAtVersion(specifier.replace(/^npm:/, ""));
    return [...find(scalarText(resolved)), ...find(`${name}@${scalarText(resolved)}`)];
  });
  const dependencies = rows.map(
    ([key, row]) => [key, [...row.dependencies, ...row.optionalDependencies].flatMap(find)] as const,
  );
  return { direct, dependencies: new Map(dependencies) };
}
