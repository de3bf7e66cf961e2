import { UsageError } from "../../lib/platform/errors.ts";
import { didYouMean } from "../../lib/platform/prose.ts";
import type { Context } from "./context.ts";

/** One flag. It takes a value if it has a `valueHint` or `options`, and is a switch otherwise. */
export interface Flag {
  readonly description: string;
  readonly alias?: string;
  readonly valueHint?: string;
  readonly options?: readonly string[];
  readonly repeats?: true;
  /** Its value when it stands alone. Another must then be attached with `=`. */
  readonly implied?: string;
}

export type Flags = Readonly<Record<string, Flag>>;

type ValueOf<F extends Flag> = F extends { repeats: true } ? readonly OneValueOf<F>[] : OneValueOf<F>;

type OneValueOf<F extends Flag> = F extends { options: readonly (infer Option)[] }
  ? Option
  : F extends { valueHint: string }
    ? string
    : true;

/** A command line, once it is known to fit its command. */
export interface Call<F extends Flags = Flags> {
  readonly flags: { readonly [Name in keyof F]?: ValueOf<F[Name]> };
  /** The words that are not flags, then those after `--`. */
  readonly operands: readonly string[];
  /** Whether the first operand came after `--`. */
  readonly isAfterDashes?: boolean | undefined;
}

export interface Command<F extends Flags = Flags> {
  readonly description: string;
  /** Describes each operand, named as in a usage line: `ID` is required, `[KEY]` is optional, and `[PATH...]` repeats. */
  readonly operands?: Readonly<Record<string, string>>;
  /** What Tab offers for the first operand. */
  readonly choices?: () => readonly string[];
  readonly flags: F;
  /** Sample command lines for the help, without the program's name. */
  readonly examples: readonly string[];
  /** Whether it ends as a program that it runs. Its own failures then exit 125, and its flags end at the first operand or `--`. */
  readonly runsProgram?: true | "after-dashes";
  run(call: Call<F>, context: Context): number | Promise<number>;
  /** For a command that speaks a protocol: reports any failure in it, even one before `run`, and gives the exit code. */
  readonly answerFailure?: (error: unknown, operands: readonly string[]) => number | undefined;
}

export interface Group {
  readonly description: string;
  /** Its subcommands, each loaded only when it is asked for. A name that starts with `_` is internal, and is not listed. */
  readonly commands: Readonly<Record<string, () => Promise<Command | Group> | Command>>;
  readonly examples: readonly string[];
}

export function listedCommands({ commands }: Group): [string, Group["commands"][string]][] {
  return Object.entries(commands).filter(([name]) => !name.startsWith("_"));
}

/** Ties the types of a command's flags to its `run`. */
export function defineCommand<const F extends Flags>(command: Command<F>): Command {
  return command as Command;
}

/** The error for an operand or a flag whose value is not among the few that it can have. */
export function notOneOf(what: string, typed: string, choices: readonly string[]): UsageError {
  return new UsageError(`${what} is one of ${choices.join(", ")}.${didYouMean(typed, choices)}`);
}

export const EXIT = { ok: 0, failed: 1, misuse: 2, incomplete: 3, crashed: 4 } as const;

export const RUNNER_EXIT = { failed: 125, refused: 126, notFound: 127 } as const;

export const JSON_FLAG = { json: { description: "Print JSON" } } as const;
