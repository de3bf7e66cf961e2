import { resolve } from "node:path";
import type { Repair } from "../../lib/doctor/checks/posture/repair.ts";
import { INSTRUCTION_FILES } from "../../lib/doctor/collect/instruction-names.ts";
import type { ScanScope } from "../../lib/doctor/collect/types.ts";
import { REPORT_FORMATS } from "../../lib/doctor/report/formats.ts";
import { runDoctor } from "../../lib/doctor/run.ts";
import type { ScanStatus } from "../../lib/doctor/types.ts";
import { UsageError } from "../../lib/platform/errors.ts";
import { repositoryRoot } from "../../lib/platform/paths.ts";
import { palette, printable } from "../../lib/platform/terminal.ts";
import { type Call, EXIT, JSON_FLAG } from "./command.ts";
import type { Context } from "./context.ts";
import { ageLimitFor } from "./max-age.ts";
import { print, STDOUT, wantsColour } from "./output.ts";
import { deliver, requireUnlinked } from "./report-file.ts";
import { ADVISORIES_FLAG, liveFor, sourcesFor } from "./sources.ts";
import { EXCLUDE_FLAG, provenanceOf, surveyListenerFor } from "./survey.ts";

// Where a report goes, and in which formats.

type ReportFormat = keyof typeof REPORT_FORMATS;
const FORMATS = Object.keys(REPORT_FORMATS) as ReportFormat[];

interface OutputFlags {
  readonly json?: boolean;
  readonly format?: ReportFormat;
  readonly output?: string;
  readonly also?: readonly string[];
}

interface Output {
  readonly format: ReportFormat;
  readonly file: string | undefined;
}

function outputsOf(flags: OutputFlags): Output[] {
  if (flags.json && flags.format && flags.format !== "json") throw new UsageError("--json and --format disagree");
  const others = flags.also?.map((text) => {
    const [, name, file] = /^(\w+)=(.+)$/s.exec(text) ?? [];
    const format = FORMATS.find((each) => each === name);
    if (!format) throw new UsageError(`--also takes FORMAT=FILE, where FORMAT is one of ${FORMATS.join(", ")}`);
    return { format, file };
  });
  return [{ format: flags.json ? "json" : (flags.format ?? "text"), file: flags.output }, ...(others ?? [])];
}

/** Prints a paragraph above the report, or on stderr if a program reads stdout. */
function notePrinterFor(outputs: readonly Output[], { messages }: Context): (lines: readonly string[]) => void {
  const isForPrograms = outputs.some(({ format, file = "-" }) => format !== "text" && file === "-");
  return (lines) => {
    if (isForPrograms) for (const line of lines) messages.info(line);
    else if (lines.length > 0) print(`${lines.map((line) => printable(line)).join("\n")}\n`);
  };
}

export const REPORT_FLAGS = {
  format: { options: FORMATS, description: "Default: text" },
  ...JSON_FLAG,
  output: { alias: "o", valueHint: "FILE", description: "Write the report to a file" },
  also: { valueHint: "FORMAT=FILE", repeats: true, description: "Write the same report in another format too" },
  ...ADVISORIES_FLAG,
  online: { description: "Ask OSV's API too; an outage makes the scan incomplete" },
  "max-age": { valueHint: "SPAN", description: "Advisories older than this, such as 48h, make the scan incomplete" },
  "policy-from": {
    valueHint: "REF",
    description: "Take .hermes.yaml from this git revision, such as a pull request's base",
  },
  ...EXCLUDE_FLAG,
  strict: { description: "Fail on warnings too" },
  quiet: { alias: "q", description: "Print only what fails the run, and nothing if it passes" },
  verbose: { alias: "v", description: "List every file and location" },
} as const;

const EXIT_FOR: Readonly<Record<ScanStatus, number>> = {
  clean: EXIT.ok,
  findings: EXIT.failed,
  incomplete: EXIT.incomplete,
};

/** Scans, prints the report, and returns the exit code. */
export async function scanAndReport(
  {
    flags,
    operands,
  }: Call<typeof REPORT_FLAGS> & { readonly flags: { readonly fix?: boolean; readonly baseline?: string } },
  context: Context,
  scope: ScanScope,
): Promise<number> {
  const outputs = outputsOf(flags);
  const { cwd, program, env } = context;
  // A job may check the repository out into a folder below its own.
  const repository = repositoryRoot(cwd) ?? repositoryRoot(resolve(cwd, operands[0] ?? "."));
  for (const { file } of outputs) if (file && repository) requireUnlinked(resolve(cwd, file), repository);
  const { settings } = await context.config();
  const maxAge = await ageLimitFor(flags["max-age"], context);
  const host = { ...context, settings, uid: process.getuid?.() };
  const printNotes = notePrinterFor(outputs, context);
  if (flags.fix)
    printNotes(repairLines(await (await import("../../lib/doctor/checks/posture/repair.ts")).repairModes(host)));

  const { report, notes, warnings } = await runDoctor(operands, host, {
    ...scope,
    policyFrom: flags["policy-from"],
    baseline: flags.baseline,
    exclude: flags.exclude,
    sources: await sourcesFor(context, flags.advisories),
    live: flags.online && (await liveFor(context, "scan")),
    strict: flags.strict ?? false,
    maxAge,
    ...surveyListenerFor(context),
    ...(flags.quiet && { onFolder: () => {}, onRevision: () => {} }),
  });
  if (!flags.quiet) printNotes(notes);
  for (const warning of warnings) context.messages.warn(warning);

  const verbose = flags.verbose ?? false;
  const packages = scope.onlyMcp ? "MCP servers" : "dependency files or installed packages";
  const subject = scope.onlyInstructions ? INSTRUCTION_FILES : packages;
  const isBrief = !!scope.isStaged && !verbose;
  const advisoryFiles = flags.advisories ?? [];
  const mayIgnore = settings["security.allow_project_acks"];
  const view = {
    ...provenanceOf(context),
    program,
    advisoryFiles,
    subject,
    verbose,
    isBrief,
    mayIgnore,
    root: repository ?? cwd,
  };
  for (const { format, file } of outputs) {
    const render = await REPORT_FORMATS[format]();
    const colours = palette(file === undefined && wantsColour(STDOUT, env));
    const isQuiet = !!flags.quiet && (file ?? "-") === "-";
    deliver(render(report, { ...view, colours, isQuiet }), file, cwd);
  }
  return EXIT_FOR[report.status];
}

function repairLines(repairs: readonly Repair[]): string[] {
  if (repairs.length === 0) return ["No file mode needs fixing."];
  return repairs.map(({ path, isDone, outcome }) => `${isDone ? "Fixed" : "Did not fix"} ${path}: ${outcome}`);
}
