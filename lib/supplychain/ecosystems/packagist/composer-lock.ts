import * as v from "valibot";
import { check, parseJson, TableSchema } from "../../../platform/data.ts";
import { jsonLines, jsonPath } from "../../inventory/lines.ts";
import { rootedAtUnrequired } from "../../inventory/locate.ts";
import type { Entry, Format } from "../../inventory/types.ts";
import type { Origin } from "../../package.ts";

const Download = v.nullish(v.object({ type: v.optional(v.string()) }));

const Row = v.object({
  name: v.string(),
  version: v.string(),
  source: Download,
  dist: Download,
  "notification-url": v.nullish(v.string()),
  require: v.fallback(TableSchema, {}),
});

const Lockfile = v.object({ packages: v.array(Row), "packages-dev": v.nullish(v.array(Row), []) });

export const composerLock: Format = {
  name: "composer-lock",
  ecosystem: "Packagist",
  role: "lock",
  endings: ["composer.lock"],
  read(text) {
    const rows = Object.entries(check(Lockfile, parseJson(text))).flatMap(([section, list]) =>
      list.map((row, index) => ({ ...row, key: jsonPath(section, index, "name") })),
    );
    return {
      entries: rows.map(
        (row): Entry => ({
          ecosystem: "Packagist",
          name: row.name,
          version: row.version,
          origin: originOf(row),
          key: row.key,
        }),
      ),
      lines: () => jsonLines(text, 3),
      graph: () => {
        const keyOf = new Map(rows.map(({ name, key }) => [name, key]));
        return rootedAtUnrequired(
          new Map(rows.map((row) => [row.key, Object.keys(row.require).flatMap((name) => keyOf.get(name) ?? [])])),
        );
      },
    };
  },
};

/** Where a package comes from. Packagist's have a git source too; without its notification URL, a branch or clone is a fork. */
function originOf(row: v.InferOutput<typeof Row>): Origin {
  if (row.dist?.type === "path") return "local";
  const isFork = row.source && !row["notification-url"] && (!row.dist || row.version.startsWith("dev-"));
  return isFork ? "git" : "registry";
}
