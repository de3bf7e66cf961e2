// What the completion scripts ask. The command line is read by the real parser, so the two cannot disagree.

import { UsageError } from "../../lib/platform/errors.ts";
import type { Group } from "../cli/command.ts";
import { type Command, defineCommand, EXIT, type Flag, listedCommands } from "../cli/command.ts";
import { print } from "../cli/output.ts";
import { flagsOf, flagWritten, type Parsed, parseInto } from "../cli/parse.ts";

type Candidate = readonly [word: string, description?: string];
/** What to offer at the cursor: a list of words, or files or programs, which the shell finds itself. */
type Offer = "files" | "programs" | readonly Candidate[];

const NAMES_A_FILE = /FILE|DIR|PATH|CONFIG|SUBJECT|PROGRAM/;

/** The command that completes the commands under `root`. */
export const completerFor = (root: Group): Command =>
  defineCommand({
    description: "Print words, files or programs; and after words, each candidate with a tab and its description",
    operands: { "WORD...": "The arguments up to the cursor" },
    flags: {},
    examples: ["_complete -- doctor --fo"],
    async run({ operands }) {
      const current = operands.at(-1) ?? "";
      const offer = await offerFor(root, operands.slice(0, -1), current);
      if (typeof offer === "string") print(offer);
      else print(["words", ...offer.filter(([word]) => word.startsWith(current)).map((c) => c.join("\t"))].join("\n"));
      return EXIT.ok;
    },
  });

async function offerFor(root: Group, before: readonly string[], current: string): Promise<Offer> {
  const parsed: Parsed = { names: [], target: root, flags: {}, operands: [] };
  try {
    await parseInto(parsed, before);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // The last word may be a flag that still lacks its value.
    return valuesOf(flagWritten(parsed.target, before.at(-1) ?? "")?.[1], "");
  }
  const { target, operands } = parsed;
  const runsProgram = "flags" in target && target.runsProgram;
  const program = current.includes("/") ? "files" : "programs";
  if (before.includes("--")) return runsProgram && operands.length === 0 ? program : "files";
  if (runsProgram === true && operands.length > 0) return "files";

  const [attachedTo] = /^--[^=]+(?==)/.exec(current) ?? [];
  if (attachedTo) return valuesOf(flagWritten(target, attachedTo)?.[1], `${attachedTo}=`);
  if (current.startsWith("-")) {
    const unused = flagsOf(target).filter(([name, { repeats }]) => repeats || !(name in parsed.flags));
    return unused.map(([name, { description }]) => [`--${name}`, description]);
  }
  if ("commands" in target)
    return Promise.all(listedCommands(target).map(async ([name, load]) => [name, (await load()).description] as const));
  return runsProgram === true ? program : operandOf(target, operands.length);
}

function valuesOf(flag: Flag | undefined, prefix: string): Offer {
  if (NAMES_A_FILE.test(flag?.valueHint ?? "")) return "files";
  return (flag?.options ?? []).map((option) => [prefix + option]);
}

function operandOf({ operands = {}, choices }: Command, position: number): Offer {
  if (position === 0 && choices) return choices().map((choice) => [choice]);
  const names = Object.keys(operands);
  const name = names[position] ?? names.find((each) => each.includes("...")) ?? "";
  return NAMES_A_FILE.test(name) ? "files" : [];
}
