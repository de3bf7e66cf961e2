import { type Survey, survey } from "../lib/doctor/mod.ts";
import { counted, displayPath } from "../lib/platform/mod.ts";
import type { Context } from "./_context.ts";
import { createProgress } from "./_output.ts";

export const PATH_OPERAND: Readonly<Record<string, string>> = {
  "[PATH...]": "Files and folders to scan. Default: this folder, and the active and Hermes Agent venvs",
};

/** Takes the inventory, with progress on a terminal. */
export async function surveyWithProgress(paths: readonly string[], context: Context): Promise<Survey> {
  const progress = createProgress(context.env);
  let folders = 0;
  const found = await survey(paths, context, (folder) => {
    folders++;
    progress.update(() => `Scanned ${counted(folders, "folder")}: ${displayPath(folder, context.cwd)}`);
  }).finally(progress.clear);
  for (const warning of found.policies.flatMap((policy) => policy.warnings)) context.messages.warn(warning);
  return found;
}
