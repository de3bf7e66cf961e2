import { listPackages, packageTest } from "../../lib/doctor/collect/listing.ts";
import { takeSurvey } from "../../lib/doctor/collect/take.ts";
import { unreadIn } from "../../lib/doctor/collect/unread.ts";
import { INVENTORY_FORMATS } from "../../lib/doctor/report/inventory.ts";
import { UsageError } from "../../lib/platform/errors.ts";
import { displayPath } from "../../lib/platform/paths.ts";
import { BUILT_IN_CATALOG } from "../../lib/supplychain/advisories/built-in.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG } from "../cli/command.ts";
import { print } from "../cli/output.ts";
import { EXCLUDE_FLAG, PATH_OPERAND, provenanceOf, surveyListenerFor } from "../cli/survey.ts";

export const inventory: Command = defineCommand({
  description: "List every package that doctor would see",
  operands: PATH_OPERAND,
  flags: {
    package: { valueHint: "GLOB", repeats: true, description: "List only this NAME or NAME@VERSION" },
    machine: { description: "Also list global installs, package caches and editor extensions" },
    history: { description: "Also list what git's history has pinned, and when" },
    ...EXCLUDE_FLAG,
    format: { options: ["text", "json", "cyclonedx"], description: "Default: text" },
    ...JSON_FLAG,
  },
  examples: [
    "inventory",
    "inventory package-lock.json --json",
    "inventory ~/src --package '@ctrl/*' --machine --history",
    "inventory . --format cyclonedx",
  ],
  async run({ flags, operands }, context) {
    const { machine: isMachine, history: isHistory, exclude, package: selectors = [] } = flags;
    const format = flags.format ?? (flags.json ? "json" : "text");
    if (flags.json && format !== "json") throw new UsageError("--json and --format disagree");
    if (isHistory && format === "cyclonedx")
      throw new UsageError("a bill of materials lists what is there now, so it does not go with --history");
    const isWanted = packageTest(selectors);
    const { settings } = await context.config();
    const options = { ...surveyListenerFor(context), settings, catalog: BUILT_IN_CATALOG };
    const survey = await takeSurvey(operands, context, { ...options, isMachine, isHistory, exclude });
    const packages = listPackages(survey, isWanted);
    const unread = unreadIn(survey);

    const { info, warn } = context.messages;
    const shown = (path: string): string => displayPath(path, context.cwd);
    if (format !== "text" || packages.length > 0)
      print(INVENTORY_FORMATS[format]({ ...survey, packages, unread }, provenanceOf(context)));
    else info(selectors.length > 0 ? `Found no package that matches ${selectors.join(" or ")}.` : "Found no packages.");
    if (format === "text") {
      for (const { path, message } of unread) info(`Not read: ${shown(path)}: ${message}`);
      for (const path of survey.ignored) info(`Ignored, as .hermes.yaml asks: ${shown(path)}`);
      for (const path of survey.excluded ?? []) info(`Left out by --exclude: ${shown(path)}`);
    }
    for (const { path, message } of survey.problems) warn(`${shown(path)}: ${message}`);
    return survey.problems.length > 0 ? EXIT.incomplete : EXIT.ok;
  },
});
