// The `run:` steps of a job, with the expressions filled in that the file itself answers.

import { isTable, valueAt } from "../../../platform/data.ts";
import { lazy } from "../../../platform/lazy.ts";
import { matchLines, uniqueKeys } from "../../inventory/lines.ts";
import type { Script } from "../../inventory/types.ts";

export interface RunStep {
  readonly run: string;
  /** The step, its job and the file, as they were parsed. */
  readonly scopes: readonly [step: unknown, job: unknown, file: unknown];
}

const EXPRESSION = /\$\{\{([^\n]{0,1000}?)\}\}/g;
/** A `run` key, and the first word of its value. */
const RUN = /^[^#\n]*?\brun["']?[ \t]*:\s*(?:&\S+\s+)?(?:[>|][\d+-]*(?:[ \t]+#.*)?\s+)?["']?([^\s"']*)/gm;
const MAX_READINGS = 16;
const MAX_VALUE = 4096;

export function scriptsOf(steps: readonly RunStep[], text: string): Script[] {
  const starts = lazy(() => matchLines(text, RUN));
  const keyFor = uniqueKeys();
  return steps.flatMap((step) => {
    const word = /^\s*["']?([^\s"']*)/.exec(step.run)?.[1] ?? "";
    const key = keyFor(word);
    const span = (): [number, number] => {
      const first = starts().get(key) ?? starts().get(word) ?? 1;
      return [
        first,
        (starts()
          .values()
          .find((line) => line > first) ?? Number.POSITIVE_INFINITY) - 1,
      ];
    };
    return readingsOf(step).map((reading) => ({ ...reading, span }));
  });
}

/** A step once for each value in its matrix. */
function readingsOf({ run, scopes }: RunStep): Omit<Script, "span">[] {
  const readings: Omit<Script, "span">[] = [];
  for (let turn = 0, turns = 1; turn < Math.min(turns, MAX_READINGS); turn++) {
    const filled = (text: string, depth = 2): string =>
      text.replace(EXPRESSION, (_, expression: string) => {
        const values = depth > 0 ? valuesOf(expression.trim(), scopes) : [];
        turns = Math.max(turns, values.length);
        const value = values[turn % values.length];
        // To the shell, an unset variable is as unknown as an expression.
        return value === undefined ? `\${EXPRESSION}` : filled(value, depth - 1);
      });
    const variables = [...run.matchAll(/\$(?:\{|env:)?([A-Za-z_]\w*)/g)].flatMap(([, name = ""]) =>
      valuesOf(`env.${name}`, scopes).map((value) => [name, filled(value)] as const),
    );
    readings.push({ command: filled(run), variables: new Map(variables) });
  }
  return readings;
}

/** What `env.NAME`, `matrix.NAME` or the default of `inputs.NAME` holds. */
function valuesOf(expression: string, scopes: RunStep["scopes"]): string[] {
  const [, context, name = ""] = /^(env|matrix|inputs)\.([\w-]+)$/.exec(expression) ?? [];
  const [, job, file] = scopes;
  const texts = (values: readonly unknown[]): string[] =>
    values.flatMap((value) => (/^(?:string|number)$/.test(typeof value) ? String(value).slice(0, MAX_VALUE) : []));
  if (context === "env") return texts(scopes.map((scope) => valueAt(scope, "env", name))).slice(0, 1);
  if (context === "inputs") {
    const holders = [file, valueAt(file, "on", "workflow_call"), valueAt(file, "on", "workflow_dispatch")];
    return texts(holders.map((holder) => valueAt(holder, "inputs", name, "default")));
  }
  const matrix = context && valueAt(job, "strategy", "matrix");
  return isTable(matrix) ? texts([matrix, matrix.include].flat().flatMap((row) => valueAt(row, name))) : [];
}
