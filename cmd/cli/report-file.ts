import { resolve } from "node:path";
import { causeOf, UsageError } from "../../lib/platform/errors.ts";
import { saveOutput } from "../../lib/platform/output-file.ts";
import { isWithin, linkTarget, upwards } from "../../lib/platform/paths.ts";
import { isStdout, STDOUT, writeAll } from "./output.ts";

/** Throws if a report's path leads through a link in the checkout: a pull request could aim one at any file. */
export function requireUnlinked(file: string, repository: string): void {
  const link = upwards(file).find((step) => step !== repository && isWithin(step, repository) && linkTarget(step));
  if (link) throw new UsageError(`${link} is a symbolic link; a checkout may not redirect a write`);
}

/** Writes a report to a file or to stdout. A failure is a UsageError, since exit 1 would read as a finding. */
export function deliver(text: string, file: string | undefined, cwd: string): void {
  try {
    if (file === undefined || isStdout(file)) writeAll(STDOUT, text && `${text}\n`);
    else saveOutput(resolve(cwd, file), Buffer.from(`${text}\n`));
  } catch (error) {
    throw new UsageError(file ? `could not write ${file}: ${causeOf(error)}` : causeOf(error));
  }
}
