// Where a report goes, and in which formats.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { REPORT_FORMATS } from "../../lib/doctor/report/formats.ts";
import { causeOf, UsageError } from "../../lib/platform/errors.ts";
import { isWithin, linkTarget, upwards } from "../../lib/platform/paths.ts";
import { printable } from "../../lib/platform/terminal.ts";
import type { Context } from "./context.ts";
import { print, STDOUT, writeAll } from "./output.ts";

type ReportFormat = keyof typeof REPORT_FORMATS;
export const FORMATS = Object.keys(REPORT_FORMATS) as ReportFormat[];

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

export function outputsOf(flags: OutputFlags): Output[] {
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
export function notePrinterFor(outputs: readonly Output[], { messages }: Context): (lines: readonly string[]) => void {
  const isForPrograms = outputs.some(({ format, file = "-" }) => format !== "text" && file === "-");
  return (lines) => {
    if (isForPrograms) for (const line of lines) messages.info(line);
    else if (lines.length > 0) print(`${lines.map((line) => printable(line)).join("\n")}\n`);
  };
}

/** A pull request could commit hermes.sarif as a link to any file of the runner's. */
export function requireUnlinked(file: string, repository: string): void {
  const link = upwards(file).find((step) => step !== repository && isWithin(step, repository) && linkTarget(step));
  if (link) throw new UsageError(`${link} is a symbolic link; a checkout may not redirect a write`);
}

/** A report that cannot be delivered is misuse, since exit 1 would read as a finding. */
export function deliver(text: string, file: string | undefined, cwd: string): void {
  try {
    if (file === undefined || file === "-") writeAll(STDOUT, text && `${text}\n`);
    else {
      mkdirSync(dirname(resolve(cwd, file)), { recursive: true });
      writeFileSync(resolve(cwd, file), `${text}\n`);
    }
  } catch (error) {
    throw new UsageError(file ? `could not write ${file}: ${causeOf(error)}` : causeOf(error));
  }
}
