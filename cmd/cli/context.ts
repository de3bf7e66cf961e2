import { basename } from "node:path";
import type { RunContext } from "../../lib/config/home.ts";
import { findHome } from "../../lib/config/home.ts";
import { type Config, loadConfig } from "../../lib/config/load.ts";
import { parseSwitch } from "../../lib/config/values.ts";
import { causeOf, isMissing, UsageError } from "../../lib/platform/errors.ts";
import { lazy } from "../../lib/platform/lazy.ts";
import type { Messages } from "./output.ts";

/** All that a command knows of the world. It is read once, here, and lib/ gets it as arguments. */
export interface Context extends RunContext {
  readonly now: Date;
  readonly offline: boolean;
  /** The name that hermes was started under. */
  readonly program: string;
  readonly messages: Messages;
  /** Loads the settings on first use, and prints their warnings. */
  readonly config: () => Promise<Config>;
}

export function createContext(
  { env, program, messages }: Pick<Context, "env" | "program" | "messages">,
  flags: Readonly<Record<string, unknown>>,
): Context {
  const cwd = workingFolder();
  const home = findHome(env, cwd, typeof flags.profile === "string" ? flags.profile : undefined);
  const config = lazy(async () => {
    const loaded = await loadConfig(home, env);
    for (const warning of loaded.warnings) messages.warn(warning);
    return loaded;
  });
  const offline = flags.offline === true || parseSwitch(env.HERMES_OFFLINE) === true;
  return { env, cwd, now: new Date(), home, offline, program, messages, config };
}

function workingFolder(): string {
  try {
    return process.cwd();
  } catch (error) {
    const fault = isMissing(error) ? "has been deleted" : `cannot be used (${causeOf(error)})`;
    throw new UsageError(`the working directory ${fault}; change to another one`);
  }
}

/** Whether this is the compiled binary, and not `npm start`. Bun's install script names it bun.exe on every system. */
export function isCompiled(): boolean {
  return basename(process.execPath, ".exe") !== "bun";
}
