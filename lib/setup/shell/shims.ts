import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../config/home.ts";
import type { Env } from "../../platform/env.ts";
import { statOf } from "../../platform/paths.ts";
import { findProgram, SHIM_SCRIPT } from "../../platform/programs.ts";
import { SHIMMED } from "./scripts.ts";

export function shimFolder(home: Home): string {
  return join(home.root, "shims");
}

/** Gives each package manager on PATH a shim, and returns whether there was a new one. */
export function linkShims(folder: string, env: Env): boolean {
  const missing = SHIMMED.filter((name) => !statOf(join(folder, name)) && findProgram(name, env));
  for (const name of missing) symlinkSync(SHIM_SCRIPT, join(folder, name));
  return missing.length > 0;
}

export function shimsIn(folder: string): string[] {
  return SHIMMED.filter((name) => existsSync(join(folder, name)));
}
