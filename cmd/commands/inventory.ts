import { takeSurvey } from "../../lib/doctor/collect/take.ts";
import { renderCycloneDx } from "../../lib/doctor/report/cyclonedx.ts";
import { UsageError } from "../../lib/platform/errors.ts";
import { displayPath } from "../../lib/platform/paths.ts";
import { columns } from "../../lib/platform/prose.ts";
import { printable, printableJson } from "../../lib/platform/terminal.ts";
import { BUILT_IN_CATALOG } from "../../lib/supplychain/advisories/built-in.ts";
import { locatorFor } from "../../lib/supplychain/inventory/locate.ts";
import { version } from "../../package.json";
import { type Command, defineCommand, EXIT, JSON_FLAG } from "../cli/command.ts";
import { print } from "../cli/output.ts";
import { PATH_OPERAND, surveyListenerFor } from "../cli/survey.ts";

export const inventory: Command = defineCommand({
  description: "List every package that doctor would see",
  operands: PATH_OPERAND,
  flags: { format: { options: ["text", "json", "cyclonedx"], description: "Default: text" }, ...JSON_FLAG },
  examples: ["inventory", "inventory package-lock.json --json", "inventory . --format cyclonedx"],
  async run({ flags, operands }, context) {
    if (flags.json && flags.format && flags.format !== "json") throw new UsageError("--json and --format disagree");
    const { settings } = await context.config();
    const options = { ...surveyListenerFor(context), settings, catalog: BUILT_IN_CATALOG };
    const found = await takeSurvey(operands, context, options);
    const shown = (path: string): string => displayPath(path, context.cwd);
    const packages = found.sources.flatMap((source) => {
      const locator = locatorFor(source);
      return source.entries.map((entry) => {
        const { ecosystem, name, version, origin } = entry;
        const { path, line } = locator.place(entry);
        return { ecosystem, name, version, origin, path: shown(path), line };
      });
    });
    const problems = found.problems.map(({ path, message }) => ({ path: shown(path), message }));
    const ignored = found.ignored.map(shown);

    if (flags.format === "cyclonedx") {
      print(renderCycloneDx(packages, problems, version, ignored));
    } else if (flags.json || flags.format === "json") {
      print(printableJson({ schema: 1, packages, problems, ignored }, 2));
    } else {
      const rows = packages.map(({ ecosystem, name, version, origin, path, line }) =>
        [ecosystem, name, version ?? "-", origin, line === null ? path : `${path}:${line}`].map(printable),
      );
      if (rows.length > 0) print(columns(rows).join("\n"));
      else context.messages.info("Found no packages.");
      for (const path of ignored) context.messages.info(`Ignored, as .hermes.yaml asks: ${path}`);
    }
    for (const { path, message } of problems) context.messages.warn(`${path}: ${message}`);
    return problems.length > 0 ? EXIT.incomplete : EXIT.ok;
  },
});
