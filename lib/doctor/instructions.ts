import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Home } from "../config/mod.ts";
import { isInstructionFile } from "../guards/mod.ts";
import { isWithin, namesIn, repositoryRoot, upwards } from "../platform/mod.ts";
import type { Surroundings, Survey } from "./scope.ts";

export interface InstructionOptions {
  readonly level: "error" | "warning";
  /** Reads from somewhere other than the disk. */
  readonly read?: (path: string, maxBytes: number) => string;
}

export type InstructionSurvey = Pick<Survey, "sources" | "faults" | "problems">;

/** The patterns are loaded only if there is a file to read. */
export async function surveyInstructions(
  paths: readonly string[],
  where: Surroundings,
  options: InstructionOptions,
): Promise<InstructionSurvey> {
  if (paths.length === 0) return { sources: [], faults: [], problems: [] };
  return (await import("./content.ts")).examineContent(paths, where, options);
}

/** What an agent that starts in `cwd` loads from outside it: the folders up to the repository's root, and the user's own. */
export function inheritedInstructions({ home, env, cwd }: Surroundings): string[] {
  const top = repositoryRoot(cwd) ?? cwd;
  const above = [...upwards(cwd)].filter((folder) => folder !== cwd && isWithin(folder, top));
  return [
    ...above.flatMap((folder) => entriesOf(folder).filter((path) => isInstructionFile(path, basename(path)))),
    ...profileFolders(home).map((folder) => join(folder, "SOUL.md")),
    join(env.CLAUDE_CONFIG_DIR || join(home.user, ".claude"), "CLAUDE.md"),
    join(env.CODEX_HOME || join(home.user, ".codex"), "AGENTS.md"),
    join(home.user, ".gemini", "GEMINI.md"),
  ].filter((path) => existsSync(path) && entriesOf(path).length === 0);
}

/** A profile that was installed from a distribution has a stranger's SOUL.md. */
export function isOwnSoul(path: string, home: Home): boolean {
  const folder = dirname(path);
  const isProfile = folder === home.root || dirname(folder) === join(home.root, "profiles");
  return basename(path) === "SOUL.md" && isProfile && !existsSync(join(folder, "distribution.yaml"));
}

function profileFolders({ root }: Home): string[] {
  return [root, ...entriesOf(join(root, "profiles"))];
}

/** None for a file, or for a folder that no agent could list either. */
function entriesOf(folder: string): string[] {
  try {
    return namesIn(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
