import * as v from "valibot";
import type { UnattendedCommand } from "../../../guards/command/unattended.ts";
import { mapped, type Table } from "../../../platform/data.ts";
import type { CommandLine } from "../../../shell/text.ts";

/** The keys and indexes that lead to a value in a file. */
export type Steps = readonly (string | number)[];

/** A command as a file has it, with the host's variables still in it. */
export interface AutorunCommand extends Omit<UnattendedCommand, "cwd"> {
  /** Completes "its …", as in "its postinstall script". */
  readonly role: string;
  readonly steps: Steps;
  /** Its working directory, if that is not the project's root. */
  readonly folder?: string | undefined;
}

/** One kind of file. What has another shape than a command is passed over, as its host could not run it either. */
export interface Reader {
  /** What a file that cannot be parsed must mention to be of concern. */
  readonly mentions: RegExp;
  readonly commandsIn: (data: Table) => AutorunCommand[];
}

const Word = mapped(v.union([v.string(), v.number(), v.boolean()]), String);

export const Words: v.GenericSchema<unknown, string[]> = v.array(Word);

/** Shell text or a list of arguments. Anything else counts as absent. */
export const Line: v.GenericSchema<unknown, CommandLine | undefined> = v.fallback(
  v.optional(v.union([v.string(), Words])),
  undefined,
);

export function inPowerShell(text: string): CommandLine {
  return ["powershell", "-Command", text];
}
