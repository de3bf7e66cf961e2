import { survey } from "../../lib/doctor/collect/survey.ts";
import type { Survey, SurveyOptions } from "../../lib/doctor/collect/types.ts";
import { displayPath } from "../../lib/platform/paths.ts";
import { counted } from "../../lib/platform/prose.ts";
import type { Context } from "./context.ts";
import { createProgress } from "./output.ts";

export const PATH_OPERAND: Readonly<Record<string, string>> = {
  "[PATH...]": "Files and folders to scan. Default: this folder, the active and Hermes Agent venvs, and MCP configs",
};

export interface Extent
  extends Pick<SurveyOptions, "onlyMcp" | "readsInstructions" | "policyFrom" | "isMachine" | "isHistory"> {
  /** Read git's index, not the disk. */
  readonly isStaged?: boolean | undefined;
  /** Leave out all but agent instruction files. */
  readonly onlyInstructions?: boolean;
}

/** Takes the inventory, with progress on a terminal. */
export async function surveyWithProgress(
  paths: readonly string[],
  context: Context,
  extent: Extent = {},
): Promise<Survey> {
  const { settings } = await context.config();
  const progress = createProgress(context.env);
  let folders = 0;
  const onFolder = (folder: string): void => {
    folders++;
    progress.update(() => `Scanned ${counted(folders, "folder")}: ${displayPath(folder, context.cwd)}`);
  };
  const onRevision = (done: number, all: number): void =>
    progress.update(() => `Read ${done} of ${counted(all, "revision")}`);
  const take = await surveyorFor(extent);
  const options = { ...extent, settings, onFolder, onRevision };
  const found = await take(paths, context, options).finally(progress.clear);
  for (const warning of found.policies.flatMap((policy) => policy.warnings)) context.messages.warn(warning);
  return found;
}

async function surveyorFor({ isStaged, onlyInstructions }: Extent): Promise<typeof survey> {
  if (isStaged) return (await import("../../lib/doctor/collect/staged.ts")).surveyStaged;
  return onlyInstructions ? (await import("../../lib/doctor/collect/instructions-only.ts")).surveyContext : survey;
}
