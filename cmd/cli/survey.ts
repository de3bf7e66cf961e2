import type { SurveyListener } from "../../lib/doctor/collect/types.ts";
import { repositoryFinder } from "../../lib/doctor/report/repositories.ts";
import type { Provenance } from "../../lib/doctor/report/view.ts";
import { displayPath } from "../../lib/platform/paths.ts";
import { counted } from "../../lib/platform/prose.ts";
import { version } from "../../package.json";
import type { Context } from "./context.ts";
import { createProgress } from "./output.ts";

export const PATH_OPERAND: Readonly<Record<string, string>> = {
  "[PATH...]": "Files and folders to scan. Default: this folder, the active and Hermes Agent venvs, and MCP configs",
};

export const EXCLUDE_FLAG = {
  exclude: { valueHint: "GLOB", repeats: true, description: "Leave out these files or folders; the report names them" },
} as const;

export function provenanceOf({ cwd, now }: Context): Provenance {
  // Only JSON names the host, and node:os is slow to load.
  const host = (): string => (require("node:os") as typeof import("node:os")).hostname();
  return { host, cwd, now, version, repositoryOf: repositoryFinder() };
}

/** Shows a survey's progress on a terminal, and prints its warnings. */
export function surveyListenerFor({ env, cwd, messages }: Context): SurveyListener {
  const progress = createProgress(env);
  let folders = 0;
  return {
    onFolder: (folder) => {
      folders++;
      progress.update(() => `Scanned ${counted(folders, "folder")}: ${displayPath(folder, cwd)}`);
    },
    onRevision: (done, all) => progress.update(() => `Read ${done} of ${counted(all, "revision")}`),
    onEnd: progress.clear,
    warn: messages.warn,
  };
}
