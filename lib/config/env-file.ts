import { parseEnv } from "node:util";
import type { Env } from "../platform/env.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";
import type { WrittenValue } from "./written.ts";

/** The variables of a `.env`, the empty ones too; undefined if there is no such file. */
export function readEnvFile(path: string, env: Env, profile?: string): WrittenValue<string>[] | undefined {
  const text = readTextIfPresent(path, MIB);
  if (text === undefined) return undefined;
  const own = parseEnv(text);
  const known = new Map([...Object.entries(env), ...Object.entries(own)]);
  return Object.entries(own).map(([name, written = ""]) => {
    // Hermes Agent's loader fills in `${NAME}` and `${NAME:-default}`. An unknown one stays, as its service may set it.
    const value = written
      .replace(
        /\$\{(\w+)(?::-([^{}]*))?\}/g,
        (whole, other: string, fallback?: string) =>
          (other === name ? env[other] : known.get(other)) ?? fallback ?? whole,
      )
      .trim();
    return { name, value, path, profile, line: async () => lineOf(name, text) };
  });
}

/** The line of a variable's last assignment, which is the one that counts. */
function lineOf(name: string, text: string): number {
  const assigns = (line: string): boolean => /^\s*(?:export\s+)?([^\s=]+)\s*=/.exec(line)?.[1] === name;
  return Math.max(0, text.split("\n").findLastIndex(assigns)) + 1;
}
