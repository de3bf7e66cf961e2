import { dirname } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { MAX_CONTENT_BYTES, scanContent } from "../../guards/content/scan.ts";
import { causeOf, isMissing } from "../../platform/errors.ts";
import { displayPath, landingPath, repositoryRoot } from "../../platform/paths.ts";
import { readText } from "../../platform/read.ts";
import type { Check } from "../../supplychain/advisories/advisory.ts";
import type { Located, Problem } from "../../supplychain/inventory/types.ts";
import { INSTRUCTIONS, isOwnSoul } from "../collect/instruction-names.ts";
import type { InstructionOptions, PartialSurvey } from "../collect/types.ts";
import type { FailedCheck } from "../types.ts";
import { contentCheck } from "./content-checks.ts";

/** Reads each instruction file whole, and reports what it would make an agent do. */
export function examineContent(
  paths: readonly string[],
  where: RunContext,
  { level, read }: InstructionOptions,
): PartialSurvey {
  const sources: Located[] = [];
  const failedChecks: FailedCheck[] = [];
  const problems: Problem[] = [];
  const seen = new Set<string>();
  // The user's own file comes last, so that a project's link to it is not taken for theirs.
  const ordered = paths.toSorted((a, b) => Number(isOwnSoul(a, where.home)) - Number(isOwnSoul(b, where.home)));
  for (const path of ordered) {
    try {
      // CLAUDE.md is often a link to AGENTS.md.
      const identity = read ? path : landingPath(path);
      if (seen.has(identity)) continue;
      seen.add(identity);
      failedChecks.push(...threatsIn((read ?? readText)(path, MAX_CONTENT_BYTES), path, where, level));
      sources.push({ path, format: INSTRUCTIONS, entries: [], lines: () => new Map() });
    } catch (error) {
      // A dangling link gives an agent nothing to read.
      if (!isMissing(error)) problems.push({ path, message: causeOf(error) });
    }
  }
  return { sources, failedChecks, problems };
}

function threatsIn(text: string, path: string, { home, cwd }: RunContext, level: Check["level"]): FailedCheck[] {
  const matches = scanContent(text, "context").filter(({ isMention }) => !isMention);
  const isOwn = isOwnSoul(path, home);
  // From the repository's root, so that an acknowledgement holds wherever hermes is started.
  const about = displayPath(path, repositoryRoot(dirname(path)) ?? cwd);
  return matches.map(({ threat, line, excerpt }) => ({
    check: { ...contentCheck(threat), level: isOwn ? "warning" : level },
    kind: "content",
    about,
    detail: `${threat === "invisible-characters" ? `holds ${excerpt}` : `says “${excerpt}”`}${isOwn ? " (your own file, so only a warning)" : ""}`,
    path,
    line,
  }));
}
