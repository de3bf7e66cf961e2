import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../config/home.ts";
import type { Env } from "../../platform/env.ts";
import { errorCode } from "../../platform/errors.ts";
import { statOf } from "../../platform/paths.ts";
import { findProgram, SHIM_SCRIPT } from "../../platform/programs.ts";
import { PYTHONS, SHIMMED } from "./scripts.ts";

export function shimFolder(home: Home): string {
  return join(home.root, "shims");
}

/** Gives each package manager on PATH a shim, and returns whether there was a new one. */
export function linkShims(folder: string, env: Env): boolean {
  const wanted = [...SHIMMED.filter((name) => findProgram(name, env)), ...PYTHONS.map((name) => `.${name}`)];
  const missing = wanted.filter((name) => !statOf(join(folder, name)));
  for (const name of missing) {
    try {
      symlinkSync(SHIM_SCRIPT, join(folder, name));
    } catch (error) {
      // A shell that is starting makes them too.
      if (errorCode(error) !== "EEXIST") throw error;
    }
  }
  return missing.length > 0;
}

export function shimsIn(folder: string): string[] {
  return SHIMMED.filter((name) => existsSync(join(folder, name)));
}
