import * as v from "valibot";
import { check, parseYaml, TableSchema } from "../../../../platform/data.ts";
import { matchLines } from "../../../inventory/lines.ts";
import type { Format } from "../../../inventory/types.ts";
import { forcedVersions } from "./overrides.ts";

const Workspace = v.object({ packages: v.nullish(v.array(v.string()), []) });

/** The catalogs and overrides that a pnpm workspace pins for its members. */
export const pnpmWorkspace: Format = {
  name: "pnpm-workspace",
  ecosystem: "npm",
  role: "manifest",
  endings: ["pnpm-workspace.yaml"],
  read(text) {
    const table = check(TableSchema, parseYaml(text) ?? {});
    const forced = ["catalog", "catalogs", "overrides"].flatMap((section) => forcedVersions(table, [section]));
    return {
      entries: forced.map((entry) => ({ ...entry, key: entry.key.slice(entry.key.lastIndexOf("\0") + 1) })),
      lines: () => matchLines(text, /^ +["']?([^\s"'#][^"'\n]*?)["']?: /gm),
      members: check(Workspace, table).packages,
    };
  },
};
