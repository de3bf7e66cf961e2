import { type Survey, type SurveyOptions, survey } from "../lib/doctor/mod.ts";
import { counted, displayPath } from "../lib/platform/mod.ts";
import type { Context } from "./_context.ts";
import { createProgress } from "./_output.ts";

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
  if (isStaged) return (await import("../lib/doctor/staged.ts")).surveyStaged;
  return onlyInstructions ? (await import("../lib/doctor/context.ts")).surveyContext : survey;
}
