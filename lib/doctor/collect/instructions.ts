import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { isInstructionFile } from "../../guards/content/files.ts";
import { pathsIn } from "../../platform/paths.ts";
import { foldersAbove, profileFolders } from "./agent-files.ts";
import type { InstructionOptions, PartialSurvey } from "./types.ts";

/** Checks instruction files for threats. The patterns are loaded only if there is a file to read. */
export async function surveyInstructions(
  paths: readonly string[],
  where: RunContext,
  options: InstructionOptions,
): Promise<PartialSurvey> {
  if (paths.length === 0) return { sources: [], failedChecks: [], problems: [] };
  return (await import("../checks/content.ts")).examineContent(paths, where, options);
}

/** The instruction files that an agent in `cwd` loads from outside it: those up to the repository's root, and the user's own. */
export function inheritedInstructions({ home, env, cwd }: RunContext): string[] {
  return [
    ...foldersAbove(cwd).flatMap((folder) => pathsIn(folder).filter((path) => isInstructionFile(path, basename(path)))),
    ...profileFolders(home).map((folder) => join(folder, "SOUL.md")),
    join(env.CLAUDE_CONFIG_DIR || join(home.user, ".claude"), "CLAUDE.md"),
    join(env.CODEX_HOME || join(home.user, ".codex"), "AGENTS.md"),
    join(home.user, ".gemini", "GEMINI.md"),
  ].filter((path) => existsSync(path) && pathsIn(path).length === 0);
}
