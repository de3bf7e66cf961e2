import { resolve } from "node:path";
import { userConfigPath } from "../../lib/config/load.ts";
import { collectAcks } from "../../lib/doctor/acks/apply.ts";
import type { Repair } from "../../lib/doctor/checks/posture/repair.ts";
import { INSTRUCTION_FILES } from "../../lib/doctor/collect/instruction-names.ts";
import { diagnose } from "../../lib/doctor/diagnose.ts";
import { REPORT_FORMATS } from "../../lib/doctor/report/formats.ts";
import type { ScanStatus } from "../../lib/doctor/types.ts";
import { repositoryRoot } from "../../lib/platform/paths.ts";
import { palette } from "../../lib/platform/terminal.ts";
import { version } from "../../package.json";
import { type Call, EXIT, JSON_FLAG } from "./command.ts";
import type { Context } from "./context.ts";
import { STDOUT, wantsColour } from "./output.ts";
import { deliver, FORMATS, notePrinterFor, outputsOf, requireUnlinked } from "./report-outputs.ts";
import { liveFor, sourcesFor } from "./sources.ts";
import { type Extent, surveyWithProgress } from "./survey.ts";

export const REPORT_FLAGS = {
  format: { options: FORMATS, description: "Default: text" },
  ...JSON_FLAG,
  output: { alias: "o", valueHint: "FILE", description: "Write the report to a file" },
  also: { valueHint: "FORMAT=FILE", repeats: true, description: "Write the same report in another format too" },
  online: { description: "Ask OSV's API too; an outage makes the scan incomplete" },
  "policy-from": {
    valueHint: "REF",
    description: "Take .hermes.yaml from this git revision, such as a pull request's base",
  },
  strict: { description: "Fail on warnings too" },
  verbose: { alias: "v", description: "List every file and location" },
} as const;

const EXIT_FOR: Readonly<Record<ScanStatus, number>> = {
  clean: EXIT.ok,
  findings: EXIT.failed,
  incomplete: EXIT.incomplete,
};

/** Scans, prints the report, and returns the exit code. */
export async function scanAndReport(
  { flags, operands }: Call<typeof REPORT_FLAGS> & { readonly flags: { readonly fix?: boolean } },
  context: Context,
  extent: Extent,
): Promise<number> {
  const outputs = outputsOf(flags);
  const { cwd, now, program, env, home } = context;
  // A job may check the repository out into a folder below its own.
  const repository = repositoryRoot(cwd) ?? repositoryRoot(resolve(cwd, operands[0] ?? "."));
  for (const { file } of outputs) if (file && repository) requireUnlinked(resolve(cwd, file), repository);
  const { settings } = await context.config();
  const policyFrom = flags["policy-from"];
  const machine = { ...context, settings, uid: process.getuid?.() };
  const tell = notePrinterFor(outputs, context);
  if (flags.fix)
    tell(repairLines(await (await import("../../lib/doctor/checks/posture/repair.ts")).repairModes(machine)));

  const isOfHost = operands.length === 0 && !extent.onlyMcp && !extent.isStaged && !extent.onlyInstructions;
  // Started now, so that it runs beside the scan.
  const sandbox = isOfHost ? (await import("../../lib/sandbox/backends.ts")).describeBackend(context) : undefined;
  const found = await surveyWithProgress(operands, context, { ...extent, policyFrom });
  const packages = [
    ...found.sources.flatMap(({ entries }) => entries),
    ...(found.histories ?? []).flatMap((each) => each.packages),
  ];
  const sources = await sourcesFor(context);
  const answers = await sources.lookUp(packages, flags.online && (await liveFor(context, "scan")));
  const acks = collectAcks(settings, userConfigPath(home), found.policies);
  const host = isOfHost
    ? await (await import("../../lib/doctor/checks/host.ts")).examineHost(machine, sources, {
        // Another revision's acknowledgements are not this checkout's to tidy.
        policies: policyFrom === undefined ? found.policies : [],
        findings: () =>
          found.problems.length > 0 ? undefined : diagnose(found, answers, { acks, now, strict: false }).findings,
      })
    : { faults: [], problems: [] };
  tell(host.notes ?? []);
  const whole = {
    ...found,
    faults: [...found.faults, ...host.faults],
    // A broken config.yaml stops both the search for MCP servers and the posture checks.
    problems: [
      ...found.problems,
      ...host.problems.filter(({ path }) => !found.problems.some((each) => each.path === path)),
    ],
  };
  const report = {
    ...diagnose(whole, answers, { acks, now, strict: flags.strict ?? false }),
    policyFrom,
    sandbox: await sandbox,
  };
  for (const note of new Set(answers.notes)) context.messages.warn(note);

  const verbose = flags.verbose ?? false;
  const subject = extent.onlyMcp ? "MCP servers" : "dependency files or installed packages";
  const view = {
    cwd,
    now,
    program,
    version,
    subject: extent.onlyInstructions ? INSTRUCTION_FILES : subject,
    verbose,
    root: repository ?? cwd,
    isBrief: !!extent.isStaged && !verbose,
  };
  for (const { format, file } of outputs) {
    const render = await REPORT_FORMATS[format]();
    deliver(render(report, { ...view, colours: palette(file === undefined && wantsColour(STDOUT, env)) }), file, cwd);
  }
  return EXIT_FOR[report.status];
}

function repairLines(repairs: readonly Repair[]): string[] {
  if (repairs.length === 0) return ["No file mode needs fixing."];
  return repairs.map(({ path, isDone, outcome }) => `${isDone ? "Fixed" : "Did not fix"} ${path}: ${outcome}`);
}
