import * as v from "valibot";
import { check, checkRows, isTable, parseYaml, TableSchema } from "../../platform/mod.ts";
import type { Package } from "../package.ts";
import { matchLines, uniqueKeys } from "./_lines.ts";
import type { Format, Listing } from "./types.ts";

const Uses = v.nullish(v.string());

/** A workflow's job, or the `runs` of a composite action. */
const Job = v.nullish(
  v.object({ uses: Uses, steps: v.nullish(v.array(v.nullish(v.object({ uses: Uses }), {})), []) }),
  {},
);
const File = v.object({ jobs: v.nullish(TableSchema), runs: v.optional(v.unknown()) });

function read(text: string): Listing {
  const parsed = parseYaml(text);
  // Other tools also call their files action.yml, and those use no actions.
  const documents = (Array.isArray(parsed) ? parsed : [parsed])
    .filter(isTable)
    .map((document) => check(File, document));
  const jobs = documents.flatMap(({ jobs, runs }) => checkRows(Job, isTable(runs) ? { runs } : jobs));
  const references = jobs
    .flatMap(([, job]) => [job.uses, ...job.steps.map((step) => step.uses)])
    .flatMap((uses) => uses?.trim() || []);
  const keyFor = uniqueKeys();
  const keyed = references.map((uses) => ({ uses, key: keyFor(uses) }));
  return {
    entries: keyed.map(({ uses, key }) => ({ ...actionAt(uses), key })),
    lines: () => {
      const lines = matchLines(text, /^[^#\n]*?\buses["']?[ \t]*:\s*(?:[>|]-?\s+|&\S+\s+)?["']?([^\s"',}]+)/gm);
      // A step that is repeated through a YAML alias is written only once.
      return new Map(keyed.map(({ uses, key }) => [key, lines.get(key) ?? lines.get(uses) ?? 1]));
    },
  };
}

/** `owner/repo[/path]@ref`, `./folder` or `docker://image`. Advisories name the repository. */
function actionAt(uses: string): Package {
  const ecosystem = "GitHub Actions";
  if (/^[.$]/.test(uses)) return { ecosystem, name: uses, version: null, origin: "local" };
  if (uses.includes("://")) return { ecosystem, name: uses, version: null, origin: "url" };
  const [path = "", ref] = uses.split("@");
  return { ecosystem, name: path.split("/").slice(0, 2).join("/"), version: ref || null, origin: "registry" };
}

export const workflow: Format = {
  name: "github-workflow",
  ecosystem: "GitHub Actions",
  role: "list",
  fileName: /\.ya?ml$/,
  path: /\/\.github\/workflows\/[^/]+$/,
  read,
};

export const action: Format = {
  name: "github-action",
  ecosystem: "GitHub Actions",
  role: "list",
  fileName: /^action\.ya?ml$/,
  read,
};
