import type { RunContext } from "../../config/home.ts";
import { Exclusions } from "./exclusions.ts";
import { surveyDisk } from "./survey.ts";
import type { ScanScope, Survey, SurveyOptions } from "./types.ts";

/** Finds the files in scope and reads their packages: from the disk, from git's index, or the instruction files alone. */
export async function takeSurvey(paths: readonly string[], where: RunContext, options: SurveyOptions): Promise<Survey> {
  const take = await surveyorFor(options);
  const exclusions = options.exclude && new Exclusions(options.exclude, where.cwd);
  const survey = await take(paths, where, { ...options, exclusions }).finally(options.onEnd);
  for (const warning of survey.policies.flatMap((policy) => policy.warnings)) options.warn(warning);
  if (!exclusions) return survey;
  const { excluded = [], ignored = [] } = Object.groupBy(survey.ignored, (path) =>
    exclusions.matched.has(path) ? "excluded" : "ignored",
  );
  return { ...survey, ignored, excluded };
}

async function surveyorFor({ isStaged, onlyInstructions }: ScanScope): Promise<typeof surveyDisk> {
  if (isStaged) return (await import("./staged.ts")).surveyStaged;
  return onlyInstructions ? (await import("./instructions-only.ts")).surveyOnlyInstructions : surveyDisk;
}
