import * as v from "valibot";
import { check, checkRows, mapped, OptionalText, parseToml, TableSchema } from "../../../platform/data.ts";
import { FormatError } from "../../../platform/errors.ts";
import { tomlKeyLines } from "../../inventory/toml-keys.ts";
import type { Format, Listing } from "../../inventory/types.ts";
import { type Declared, declaredListing, unlessTemplate } from "../../inventory/written.ts";
import { artifact } from "./_artifact.ts";

const Rich = v.object({ ref: OptionalText, strictly: OptionalText, require: OptionalText, prefer: OptionalText });
type Rich = v.InferOutput<typeof Rich>;

/** `1.0!!` is short for strictly, and `[1,2)!!1.5` adds the preferred one. */
function richOf(text: string): Rich {
  const [strictly, prefer] = text.split("!!");
  return { strictly, prefer };
}

const Version = v.union([mapped(v.string(), richOf), Rich]);
const Row = v.union([
  v.string(),
  v.object({
    module: OptionalText,
    group: OptionalText,
    name: OptionalText,
    id: OptionalText,
    version: v.optional(Version),
  }),
]);
const Section = v.optional(TableSchema);
const Catalog = v.object({ versions: Section, libraries: Section, plugins: Section });

export const gradleCatalog: Format = {
  name: "gradle-catalog",
  ecosystem: "Maven",
  role: "list",
  fileName: /\.versions\.toml$/,
  endings: [".versions.toml"],
  read: (text, path) => unlessTemplate(text, () => readCatalog(text, path)),
};

function readCatalog(text: string, path: string): Listing {
  const catalog = check(Catalog, parseToml(text));
  const versions = new Map(checkRows(Version, catalog.versions));
  const lineOf = tomlKeyLines(text);
  const declared = (["libraries", "plugins"] as const).flatMap((section) =>
    checkRows(Row, catalog[section]).map(([alias, row]): Declared => {
      const [name, stated] = coordinatesOf(row, section === "plugins");
      if (!name) throw new FormatError(`${section}.${alias}: it names no module`);
      const { strictly, require, prefer } = (stated?.ref === undefined ? stated : versions.get(stated.ref)) ?? {};
      const pinned = [strictly, require, prefer].map((each) => artifact(name, each)).find(({ version }) => version);
      const line = stated?.ref && pinned ? lineOf("versions", stated.ref) : lineOf(section, alias, "version");
      return { ...(pinned ?? artifact(name)), line };
    }),
  );
  return declaredListing(declared, path);
}

/** A plugin is fetched as its marker artifact, `ID:ID.gradle.plugin`. */
function coordinatesOf(row: v.InferOutput<typeof Row>, isPlugin: boolean): [string | undefined, Rich | undefined] {
  const marker = (id: string | undefined): string | undefined => id && `${id}:${id}.gradle.plugin`;
  if (typeof row !== "string")
    return [
      isPlugin ? marker(row.id) : (row.module ?? (row.group && row.name && `${row.group}:${row.name}`)),
      row.version,
    ];
  const [first, second = "", third = ""] = row.split(":").map((part) => part.trim());
  return isPlugin ? [marker(first), richOf(second)] : [second && `${first}:${second}`, richOf(third)];
}
