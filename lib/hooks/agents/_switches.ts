// Reading the settings around a hook, to tell whether its agent will run it.
import { join, resolve } from "node:path";
import { expandTilde } from "../../config/home.ts";
import { parseJsonc, valueAt } from "../../platform/data.ts";
import { causeOf } from "../../platform/errors.ts";
import { isPresent, upwards } from "../../platform/paths.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";
import type { HookSite } from "../target.ts";
import type { Caveat } from "./agent.ts";

export const obstacle = (message: string): Caveat => ({ isObstacle: true, message });
export const note = (message: string): Caveat => ({ isObstacle: false, message });

/** The folder that a variable names, if it is set. */
export function folderIn(variable: string, { env, cwd, home }: HookSite): string | undefined {
  const value = env[variable]?.trim();
  return value ? resolve(cwd, expandTilde(value, home.user)) : undefined;
}

/** The repository's root, or else the working directory. A home that is a repository of dotfiles is no project. */
export function projectRoot({ cwd, home }: HookSite): string {
  return [...upwards(cwd)].find((folder) => folder !== home.user && isPresent(join(folder, ".git"))) ?? cwd;
}

/** Settings files, of which the first that sets a key decides. */
export class Layers {
  /** A note for each file that could not be read. */
  readonly notes: Caveat[] = [];
  readonly #files: { path: string; data: unknown }[] = [];

  constructor(paths: readonly string[], parse: (text: string) => unknown = parseJsonc) {
    for (const path of new Set(paths)) {
      try {
        const text = readTextIfPresent(path, 16 * MIB);
        if (text?.trim()) this.#files.push({ path, data: parse(text) });
      } catch (error) {
        this.notes.push(note(`${path} could switch hooks off, and cannot be read: ${causeOf(error)}.`));
      }
    }
  }

  /** Every value that is set at `keys`, the one in force first. */
  all(...keys: readonly string[]): { path: string; value: unknown }[] {
    return this.#files
      .map(({ path, data }) => ({ path, value: valueAt(data, ...keys) }))
      .filter(({ value }) => value !== undefined);
  }

  /** An obstacle, if the value in force is `off`. */
  offIf(off: boolean, ...keys: readonly string[]): Caveat[] {
    const [{ path, value } = {}] = this.all(...keys);
    return value === off ? [obstacle(`${path} sets ${keys.join(".")} to ${off}, so the hook does not run.`)] : [];
  }
}
