import * as v from "valibot";
import { check, checkRows, isTable, parseYaml, TableSchema } from "../../../platform/data.ts";
import { FormatError } from "../../../platform/errors.ts";
import { matchLines, uniqueKeys } from "../../inventory/lines.ts";
import { refuseErrorPage } from "../../inventory/soundness.ts";
import type { Format, Listing } from "../../inventory/types.ts";
import type { Package } from "../../package.ts";
import { type RunStep, scriptsOf } from "./_scripts.ts";

const Uses = v.nullish(v.string());

/** A workflow's job, or the `runs` of a composite action. */
const Job = v.nullish(v.looseObject({ uses: Uses, steps: v.optional(v.unknown()) }), {});
const Steps = v.nullish(v.array(v.nullish(v.looseObject({ uses: Uses }), {})), []);
const File = v.looseObject({ jobs: v.nullish(TableSchema), runs: v.optional(v.unknown()) });

/** Parses a workflow. GitHub lets a bracket or a quote run on over lines that are not indented, which YAML forbids. */
function parseAsGitHubDoes(text: string): unknown {
  try {
    return parseYaml(text);
  } catch {
    const continued = /(?::|-) +(?:\[[^\]]{0,4096}\]|"[^"]{0,4096}"|'[^']{0,4096}')/g;
    return parseYaml(text.replace(continued, (value) => value.replaceAll("\n", `\n${" ".repeat(40)}`)));
  }
}

/** Whether YAML is only a message, such as `Error: rate limit exceeded`. Other tools' settings are often kept among workflows. */
function isProse(parsed: unknown): boolean {
  if (!isTable(parsed)) return parsed !== null && parsed !== undefined && !Array.isArray(parsed);
  const keys = Object.keys(parsed);
  return !("jobs" in parsed) && keys.some((key) => /^(?:[45]\d\d|error|fatal|curl|message)\b/i.test(key));
}

function read(text: string, path: string): Listing {
  refuseErrorPage(text);
  const parsed = parseAsGitHubDoes(text);
  if (/workflows[\\/][^\\/]+$/.test(path) && isProse(parsed)) throw new FormatError("not a workflow, but plain text");
  // Other tools also call their files action.yml, and those use no actions.
  const documents = (Array.isArray(parsed) ? parsed : [parsed])
    .filter(isTable)
    .map((document) => check(File, document));
  const jobs = documents.flatMap((file) =>
    checkRows(Job, isTable(file.runs) ? { runs: file.runs } : file.jobs).map(([name, job]) => ({ name, job, file })),
  );
  const commands: RunStep[] = [];
  // Jobs can share their steps through a YAML alias; those are read once.
  const shared = new Set<unknown>();
  const references = jobs
    .flatMap(({ name, job, file }) => {
      const steps = shared.has(job.steps) ? [] : check(Steps, job.steps, `${name}.steps`);
      shared.add(job.steps);
      for (const step of steps)
        if (typeof step.run === "string") commands.push({ run: step.run, scopes: [step, job, file] });
      return [job.uses, ...steps.map((step) => step.uses)];
    })
    .flatMap((uses) => uses?.trim() || []);
  const keyFor = uniqueKeys();
  const keyed = references.map((uses) => ({ uses, key: keyFor(uses) }));
  return {
    entries: keyed.map(({ uses, key }) => ({ ...actionAt(uses), key })),
    scripts: scriptsOf(commands, text),
    lines: () => {
      const lines = matchLines(text, /^[^#\n]*?\buses["']?[ \t]*:\s*(?:[>|]-?\s+|&\S+\s+)?["']?([^\s"',}]+)/gm);
      // A step that is repeated through a YAML alias is written only once.
      return new Map(keyed.map(({ uses, key }) => [key, lines.get(key) ?? lines.get(uses) ?? 1]));
    },
  };
}

/** The package behind `owner/repo[/path]@ref`, `./folder` or `docker://image`. Advisories name the repository. */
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
  endings: [".yml", ".yaml"],
  path: /\/\.github\/workflows\/[^/]+$/,
  read,
};

export const action: Format = {
  name: "github-action",
  ecosystem: "GitHub Actions",
  role: "list",
  fileName: /^action\.ya?ml$/,
  endings: [".yml", ".yaml"],
  read,
};
