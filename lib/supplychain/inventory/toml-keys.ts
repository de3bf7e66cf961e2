import { jsonPath } from "./lines.ts";

const STEP = String.raw`[\w-]+|"[^"\n]*"|'[^'\n]*'`;
const KEY = String.raw`(?:${STEP})(?:[ \t]*\.[ \t]*(?:${STEP})){0,15}`;
const LINE = new RegExp(String.raw`^\s*(?:\[\[?\s*(${KEY})\s*\]\]?\s*(?:#|$)|(${KEY})\s*=)`);

/** Finds the line of a path of keys in valid TOML. What has none of its own, as in an inline table, gets its holder's. */
export function tomlKeyLines(text: string): (...path: readonly string[]) => number {
  const lines = new Map<string, number>();
  let table: string[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    const [, header, key] = LINE.exec(line) ?? [];
    const steps = (header ?? key)?.match(new RegExp(STEP, "g"))?.map((step) => step.replace(/^["']|["']$/g, ""));
    if (!steps) continue;
    if (header) table = steps;
    const path = header ? steps : [...table, ...steps];
    for (const each of prefixesOf(path)) if (!lines.has(each)) lines.set(each, index + 1);
  }
  return (...path) => lines.get(prefixesOf(path).findLast((each) => lines.has(each)) ?? "") ?? 1;
}

function prefixesOf(path: readonly string[]): string[] {
  return path.map((_, at) => jsonPath(...path.slice(0, at + 1)));
}
