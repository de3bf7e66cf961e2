import { statSync } from "node:fs";
import { quietly } from "../../../platform/errors.ts";
import { MIB, readText } from "../../../platform/read.ts";
import { type Invocation, UNKNOWN, type Word } from "../../../shell/types.ts";

export const MAX_SCRIPT_BYTES: number = MIB;

/** Shell text that a file holds, or that does what a statement in its own language does. */
export interface Step {
  readonly text: string;
  /** The line of the file on which it starts. */
  readonly line: number;
  /** Whether its own lines are the file's too. */
  readonly spansLines?: boolean;
  /** What must be as it was for the step to count as unchanged, if that is less than the whole file. */
  readonly content?: string;
  /** How the file words it, if the text is a translation. */
  readonly subject?: string;
  /** Whether it was only recognised by its look, so that nothing counts but what it destroys. */
  readonly isGuess?: boolean;
}

/** A file that a call runs, or runs a part of. */
export interface Source {
  readonly path: string;
  /** The working directory of its steps. */
  readonly folder: string;
  readonly parameters?: readonly Word[];
  /** The steps that the call would run if the file held this text. */
  readonly stepsIn: (text: string) => readonly Step[];
}

export type SourceFinder = (call: Invocation, home: string) => Source[];

/** A script's text. Undefined if it is missing, binary, too large or unreadable. */
export function scriptText(path: string): string | undefined {
  if (path.includes(UNKNOWN)) return undefined;
  return quietly(() => readText(path, MAX_SCRIPT_BYTES).replaceAll("\r\n", "\n"));
}

export function isFile(path: string): boolean {
  return quietly(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
}

/** The number of the line that holds an offset. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** The files that reach a call's input, by `<` or from `cat`, each with the folder that it is named from. */
export function inputFiles(call: Invocation): { file: Word; cwd: string }[] {
  const { stdin } = call;
  if (!stdin || stdin.text !== undefined) return [];
  let local = call;
  while (local.launcher && local.launcher.stdin === stdin) local = local.launcher;
  if (stdin.file) return local.isRemote ? [] : [{ file: stdin.file, cwd: local.cwd }];
  return stdin.feeds
    .filter(({ program, isRemote }) => program === "cat" && !isRemote)
    .flatMap(({ argv, cwd }) => argv.slice(1).map((file) => ({ file, cwd })));
}
