import { join } from "node:path";
import type { Env } from "../platform/env.ts";
import { Failure, failingAs } from "../platform/errors.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";
import { assignmentsIn } from "./dotenv.ts";
import type { Home } from "./home.ts";
import { expandedText } from "./tree.ts";

/**
 * Fills `${VAR}` from the environment, and then from the profile's `.env`. That file's other values go nowhere.
 * A variable that neither has is an error, since its name would otherwise be sent as if it were the secret.
 */
export function withProfileSecrets(home: Home, env: Env, texts: readonly string[]): string[] {
  const names = texts.flatMap((text) => [...text.matchAll(/\$\{(\w+)\}/g)].map(([, name = ""]) => name));
  const known = names.every((name) => Object.hasOwn(env, name)) ? env : { ...readProfileEnv(home), ...env };
  const unset = names.find((name) => !Object.hasOwn(known, name));
  if (unset) throw new Failure(`${unset} is set neither in the environment nor in ${envFileOf(home)}`);
  return texts.map((text) => expandedText(text, known));
}

export function envFileOf(home: Home): string {
  return join(home.profile, ".env");
}

export function readProfileEnv(home: Home): Env {
  const path = envFileOf(home);
  const text = failingAs(Failure, path, () => readTextIfPresent(path, MIB));
  return Object.fromEntries(assignmentsIn(text ?? "").map(({ name, value }) => [name, value]));
}
