import { parseEnv } from "node:util";
import type { Env } from "../../../platform/env.ts";
import { MIB, readTextIfPresent } from "../../../platform/read.ts";
import { secretKindOf } from "../../../redact/names.ts";
import { redact } from "../../../redact/redact.ts";
import type { WrittenValue } from "./_source.ts";

/** The variables of a `.env` that have a value; undefined if there is no such file. */
export function readEnvFile(path: string, env: Env, profile?: string): WrittenValue<string>[] | undefined {
  const text = readTextIfPresent(path, MIB);
  if (text === undefined) return undefined;
  const own = parseEnv(text);
  const known = new Map([...Object.entries(env), ...Object.entries(own)]);
  return Object.entries(own).flatMap(([name, written = ""]) => {
    // Hermes Agent's loader fills in `${NAME}` and `${NAME:-default}`. An unknown one stays, as its service may set it.
    const value = written
      .replace(
        /\$\{(\w+)(?::-([^{}]*))?\}/g,
        (whole, other: string, fallback?: string) =>
          (other === name ? env[other] : known.get(other)) ?? fallback ?? whole,
      )
      .trim();
    return value ? [{ name, value, path, profile, line: async () => lineOf(name, text) }] : [];
  });
}

/** The line of a variable's last assignment, which is the one that counts. */
function lineOf(name: string, text: string): number {
  const assigns = (line: string): boolean => /^\s*(?:export\s+)?([^\s=]+)\s*=/.exec(line)?.[1] === name;
  return Math.max(0, text.split("\n").findLastIndex(assigns)) + 1;
}

/** Whether a value is a switch, a count or a blank to be filled in, where a secret might stand. */
export function isPlaceholder(value: string): boolean {
  return /^(?:|true|false|yes|no|on|off|none|null|\d{1,7}|<.*>|your[-_ ].*|change[-_ ]?me)$/i.test(value);
}

const REFERENCE = /^\$\w+$|\$\{\w+\}/;

/** Whether a variable or key holds a secret itself, as opposed to a switch, a count or a `${REFERENCE}`. */
export function holdsSecret({ name, value }: Pick<WrittenValue, "name" | "value">): boolean {
  if (typeof value !== "string" || isPlaceholder(value) || REFERENCE.test(value)) return false;
  const kind = secretKindOf(name);
  // A known key's shape or a password in a URL tells, whatever the name.
  return (kind !== undefined && kind !== "key") || redact(value) !== value;
}
