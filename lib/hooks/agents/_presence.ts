// Telling whether an agent is on this machine, without starting it.
import { delimiter, isAbsolute, join } from "node:path";
import { agentCheckouts } from "../../config/venvs.ts";
import { quietly } from "../../platform/errors.ts";
import { isPresent, pathsIn } from "../../platform/paths.ts";
import { findProgram } from "../../platform/programs.ts";
import { MIB, readText } from "../../platform/read.ts";
import type { HookSite } from "../target.ts";

export function isOnPath({ env }: HookSite, ...programs: readonly string[]): boolean {
  return programs.some((name) => findProgram(name, env) !== undefined);
}

/** Whether Hermes Agent's code or launcher is there. Its home and its name prove nothing, since hermes shares both. */
export function hasHermesAgent({ home, env }: HookSite): boolean {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return (
    agentCheckouts(home, env).some((folder) => CHECKOUT_MARKS.some((name) => isPresent(join(folder, name)))) ||
    pathsIn(join(home.root, "installs")).some((folder) => isPresent(join(folder, "facts.json"))) ||
    folders.some((folder) => isAgentLauncher(join(folder, "hermes")))
  );
}

const CHECKOUT_MARKS: readonly string[] = ["hermes_cli", "venv", ".venv"];

/** Whether a file is a small script that starts Hermes Agent's Python package. */
function isAgentLauncher(path: string): boolean {
  return /\bhermes_cli\b|\/\.?venv\/bin\/hermes\b/.test(quietly(() => readText(path, MIB / 16)) ?? "");
}
