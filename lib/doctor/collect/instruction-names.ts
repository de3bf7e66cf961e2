import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Home } from "../../config/home.ts";

/** The `format` of an instruction file among the scanned ones. */
export const INSTRUCTIONS = "agent-instructions";

/** The `subject` of a report that is about nothing else. */
export const INSTRUCTION_FILES = "instruction files";

/** A profile that was installed from a distribution has a stranger's SOUL.md. */
export function isOwnSoul(path: string, home: Home): boolean {
  const folder = dirname(path);
  const isProfile = folder === home.root || dirname(folder) === join(home.root, "profiles");
  return basename(path) === "SOUL.md" && isProfile && !existsSync(join(folder, "distribution.yaml"));
}
