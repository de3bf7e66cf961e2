/** What every other folder needs from the operating system: files, locks, parsing and the terminal. */

export { type Account, accounts } from "./accounts.ts";
export { draftPath, writeAtomically } from "./atomic.ts";
export {
  check,
  checkRows,
  isTable,
  parseJson,
  parseJsonc,
  parseToml,
  parseYaml,
  type Table,
  TableSchema,
  valueAt,
} from "./data.ts";
export { causeOf, ExpectedError, errorCode, Failure, FormatError, isMissing, UsageError } from "./errors.ts";
export { becomeProgram, ExecError, inheritedDescriptors } from "./exec.ts";
export { loadFlock, type TryFlock } from "./flock.ts";
export { fnmatch } from "./fnmatch.ts";
export { Git } from "./git.ts";
export { withCleanUp } from "./interrupts.ts";
export { lazy, remembered } from "./lazy.ts";
export { withLock } from "./lock.ts";
export { inParallel } from "./parallel.ts";
export { displayPath, isWithin, landingPath, linkTarget, pathBelow, repositoryRoot, statOf, upwards } from "./paths.ts";
export { isPlaceholder, isPresent, PLACEHOLDER_BIT } from "./placeholder.ts";
export { accountOf, findProgram, type Ran, runProgram } from "./programs.ts";
export { byteSize, columns, counted, didYouMean, wrapped } from "./prose.ts";
export { decodeText, MIB, namesIn, readBytes, readChunks, readLines, readText, readTextIfPresent } from "./read.ts";
export { appendRecord, readRecords } from "./records.ts";
export { type Palette, palette, printable, printableJson } from "./terminal.ts";
export { Terminal, terminalSessionId } from "./tty.ts";
export { openZip } from "./zip.ts";

/** Environment variables, read once by the command and passed down. */
export type Env = Readonly<Record<string, string | undefined>>;
