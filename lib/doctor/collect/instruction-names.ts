import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Home } from "../../config/home.ts";

/** The `format` of an instruction file among the scanned ones. */
export const INSTRUCTIONS = "agent-instructions";

/** The `subject` of a report on instruction files alone. */
export const INSTRUCTION_FILES = "instruction files";

/** Whether a file is a SOUL.md that the user wrote. In a profile installed from a distribution, it is a stranger's. */
export function isOwnSoul(path: string, home: Home): boolean {
  const folder = dirname(path);
  const isProfile = folder === home.root || dirname(folder) === join(home.root, "profiles");
  return basename(path) === "SOUL.md" && isProfile && !existsSync(join(folder, "distribution.yaml"));
}
