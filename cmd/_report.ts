import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { userConfigPath } from "../lib/config/mod.ts";
import { collectAcks, diagnose, REPORT_FORMATS, type Status } from "../lib/doctor/mod.ts";
import { causeOf, palette, UsageError } from "../lib/platform/mod.ts";
import { type Call, EXIT, JSON_FLAG } from "./_command.ts";
import type { Context } from "./_context.ts";
import { print, STDOUT, wantsColour } from "./_output.ts";
import { liveFor, sourcesFor } from "./_sources.ts";
import { surveyWithProgress } from "./_survey.ts";

export const REPORT_FLAGS = {
  format: { options: Object.keys(REPORT_FORMATS) as (keyof typeof REPORT_FORMATS)[], description: "Default: text" },
  ...JSON_FLAG,
  output: { alias: "o", valueHint: "FILE", description: "Write the report to a file" },
  online: { description: "Ask OSV's API too; an outage makes the scan incomplete" },
  strict: { description: "Fail on warnings too" },
  verbose: { alias: "v", description: "List every file and location" },
} as const;

const EXIT_FOR: Readonly<Record<Status, number>> = {
  clean: EXIT.ok,
  findings: EXIT.failed,
  incomplete: EXIT.incomplete,
};

/** Scans, prints the report, and returns the exit code. */
export async function scanAndReport(
  { flags, operands }: Call<typeof REPORT_FLAGS>,
  context: Context,
  onlyMcp = false,
): Promise<number> {
  if (flags.json && flags.format && flags.format !== "json") throw new UsageError("--json and --format disagree");
  const { cwd, now, program, env, home } = context;
  const { settings } = await context.config();

  const found = await surveyWithProgress(operands, context, onlyMcp);
  const packages = found.sources.flatMap(({ entries }) => entries);
  const answers = await (await sourcesFor(context)).lookUp(packages, flags.online && (await liveFor(context, "scan")));
  const acks = collectAcks(settings, userConfigPath(home), found.policies);
  const report = diagnose(found, answers, { acks, now, strict: flags.strict ?? false });
  for (const note of new Set(answers.notes)) context.messages.warn(note);

  const colours = palette(flags.output === undefined && wantsColour(STDOUT, env));
  const subject = onlyMcp ? "MCP servers" : "dependency files or installed packages";
  const render = REPORT_FORMATS[flags.json ? "json" : (flags.format ?? "text")];
  deliver(render(report, { cwd, now, program, colours, subject, verbose: flags.verbose ?? false }), flags.output, cwd);
  return EXIT_FOR[report.status];
}

/** A report that cannot be delivered is misuse, since exit 1 would read as a finding. */
function deliver(text: string, file: string | undefined, cwd: string): void {
  try {
    if (file === undefined || file === "-") print(text);
    else {
      mkdirSync(dirname(resolve(cwd, file)), { recursive: true });
      writeFileSync(resolve(cwd, file), `${text}\n`);
    }
  } catch (error) {
    throw new UsageError(file ? `could not write ${file}: ${causeOf(error)}` : causeOf(error));
  }
}
