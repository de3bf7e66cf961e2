import type { Env } from "../platform/env.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";
import { assignmentsIn } from "./dotenv.ts";
import type { WrittenValue } from "./written.ts";

/** The variables of a `.env`, the empty ones too; undefined if there is no such file. */
export function readEnvFile(path: string, env: Env, profile?: string): WrittenValue<string>[] | undefined {
  const text = readTextIfPresent(path, MIB);
  if (text === undefined) return undefined;
  // The last assignment of a name is the one that counts.
  const own = [...new Map(assignmentsIn(text).map((each) => [each.name, each])).values()];
  const known = new Map([...Object.entries(env), ...own.map(({ name, value }) => [name, value] as const)]);
  return own.map(({ name, value: written, index }) => {
    // Hermes Agent's loader fills in `${NAME}` and `${NAME:-default}`. An unknown one stays, as its service may set it.
    const value = written
      .replace(
        /\$\{(\w+)(?::-([^{}]*))?\}/g,
        (whole, other: string, fallback?: string) =>
          (other === name ? env[other] : known.get(other)) ?? fallback ?? whole,
      )
      .trim();
    return { name, value, path, profile, line: async () => text.slice(0, index).split("\n").length };
  });
}
