/** Turns shell text or an argument list into the programs that would run. The only importer of the parser. */

export { withoutComments } from "./_syntax.ts";
export { type Analysis, analyze, type CommandLine, commandText, undisguised } from "./analyze.ts";
export { isShell } from "./interpreters.ts";
export {
  composeOptions,
  containerOptions,
  findPaths,
  gitOptions,
  kubectlOptions,
  mountsOf,
  SUDO_OPTIONS,
  searchOf,
} from "./launchers/mod.ts";
export { type Options, optionParser } from "./options.ts";
export { type Code, type Invocation, type Language, UNKNOWN, type Word } from "./types.ts";
export { isKnown, literal, partOf, pathOf, programName, quoted, written } from "./words.ts";
