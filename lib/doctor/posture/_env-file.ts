import { parseEnv } from "node:util";
import { secretKindOf } from "../../guards/mod.ts";
import { MIB, readTextIfPresent } from "../../platform/mod.ts";
import type { Written } from "./_source.ts";

/** The variables of a `.env` that have a value; undefined if there is no such file. */
export function readEnvFile(path: string, profile?: string): Written<string>[] | undefined {
  const text = readTextIfPresent(path, MIB);
  if (text === undefined) return undefined;
  return Object.entries(parseEnv(text)).flatMap(([name, value]) =>
    value?.trim() ? [{ name, value: value.trim(), path, profile, line: async () => lineOf(name, text) }] : [],
  );
}

/** The last assignment is the one that counts. */
function lineOf(name: string, text: string): number {
  const assigns = (line: string): boolean => /^\s*(?:export\s+)?([^\s=]+)\s*=/.exec(line)?.[1] === name;
  return Math.max(0, text.split("\n").findLastIndex(assigns)) + 1;
}

/** Whether a variable or key holds a secret itself, as opposed to a switch, a count or a `${REFERENCE}`. */
export function holdsSecret({ name, value }: Pick<Written, "name" | "value">): boolean {
  if (typeof value !== "string" || value.length < 8 || /\$\{\w+\}/.test(value)) return false;
  const kind = secretKindOf(name);
  return kind !== undefined && kind !== "key";
}
