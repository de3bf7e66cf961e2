import * as v from "valibot";
import { check, parseJsonc, scalarText, TableSchema } from "../../../../platform/data.ts";
import { jsonLines, jsonPath } from "../../../inventory/lines.ts";
import type { Format } from "../../../inventory/types.ts";
import { requestedPackage } from "../spec.ts";

const Manifest = v.object({ imports: v.nullish(TableSchema, {}), workspace: v.fallback(v.array(v.string()), []) });

/** The `npm:` entries of Deno's import map. */
export const denoJson: Format = {
  name: "deno-json",
  ecosystem: "npm",
  role: "manifest",
  endings: ["deno.json", "deno.jsonc"],
  read(text) {
    const { imports, workspace } = check(Manifest, parseJsonc(text));
    const entries = Object.entries(imports).flatMap(([name, target]) => {
      // A path inside the package may follow its version.
      const spec = /^npm:\/?((?:@[^/]+\/)?[^/]+)/.exec(scalarText(target))?.[1];
      return spec ? [{ ...requestedPackage(name, `npm:${spec}`), key: jsonPath("imports", name) }] : [];
    });
    return { entries, lines: () => jsonLines(text, 2), members: workspace };
  },
};
