import * as v from "valibot";
import { check, checkRows, OptionalText, parseJson, type Table, TableSchema } from "../../../platform/data.ts";
import { FormatError } from "../../../platform/errors.ts";
import { elementsAt } from "../../../platform/xml.ts";
import { jsonLines, jsonPath } from "../../inventory/lines.ts";
import { refuseNewerFormat } from "../../inventory/soundness.ts";
import type { Entry, Format } from "../../inventory/types.ts";
import { declaredListing } from "../../inventory/written.ts";
import { xmlRoot } from "../../inventory/xml-files.ts";
import { restored } from "./_request.ts";

const Header = v.looseObject({ version: v.optional(v.number()) });
const Lockfile = v.object({ dependencies: TableSchema });
const Target = v.object({ dependencies: v.optional(TableSchema, {}) });
const Row = v.object({ type: OptionalText, resolved: OptionalText, dependencies: v.optional(TableSchema, {}) });

export const nugetLock: Format = {
  name: "nuget-lock",
  ecosystem: "NuGet",
  role: "lock",
  fileName: /^packages\.(?:.+\.)?lock\.json$/i,
  endings: [".lock.json"],
  read(text) {
    const rows = targetsOf(parseJson(text)).flatMap(({ target, at, table }) =>
      checkRows(Row, table).map(([name, row]) => ({ ...row, name, target, key: jsonPath(...at, name) })),
    );
    // Each target framework repeats the list. The first mention of a release stands for the rest.
    const releases = Map.groupBy(rows, ({ name, resolved }) => `${name} ${resolved}`.toLowerCase());
    const entries = [...releases.values()].flatMap((same) =>
      same.slice(0, 1).map(({ name, type, resolved, key }): Entry => {
        const isProject = type?.toLowerCase() === "project";
        if (!isProject && !resolved) throw new FormatError(`${name}: it has no resolved version`);
        return { ...restored(name, resolved), key, ...(isProject && { origin: "local" }) };
      }),
    );
    return {
      entries,
      lines: () => jsonLines(text, 3),
      graph: () => {
        const idOf = (target: string, name: string): string => `${target} ${name.toLowerCase()}`;
        const groups = [...releases.values()].map((same) => ({ same, key: same[0]?.key ?? "" }));
        const keys = new Map(groups.flatMap(({ same, key }) => same.map((row) => [idOf(row.target, row.name), key])));
        const needs = ({ target, dependencies }: (typeof rows)[number]): string[] =>
          Object.keys(dependencies).flatMap((name) => keys.get(idOf(target, name)) ?? []);
        const direct = groups.filter(({ same }) => same.some(({ type = "" }) => /^(?:direct|project)$/i.test(type)));
        return {
          direct: direct.map(({ key }) => key),
          dependencies: new Map(groups.map(({ same, key }) => [key, same.flatMap(needs)])),
        };
      },
    };
  },
};

/** Each target framework's packages, and the path to them. Version 3 has the targets at the top. */
function targetsOf(data: unknown): { target: string; at: string[]; table: Table }[] {
  const { version = 1, ...rest } = check(Header, data);
  refuseNewerFormat(version, 3);
  if (version === 3 && !("dependencies" in rest))
    return checkRows(Target, rest).map(([target, { dependencies }]) => ({
      target,
      at: [target, "dependencies"],
      table: dependencies,
    }));
  const targets = checkRows(TableSchema, check(Lockfile, data).dependencies);
  return targets.map(([target, table]) => ({ target, at: ["dependencies", target], table }));
}

export const packagesConfig: Format = {
  name: "packages-config",
  ecosystem: "NuGet",
  role: "list",
  fileName: /^packages\.config$/i,
  endings: ["packages.config"],
  read(text, path) {
    const declared = elementsAt(xmlRoot(text, "packages"), "package").map(({ attributes: { id, version }, line }) => {
      if (!id) throw new FormatError(`the package at line ${line} has no id`);
      return { ...restored(id.trim(), version), line };
    });
    return declaredListing(declared, path);
  },
};
