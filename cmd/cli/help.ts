import { type ArgDef, type CommandDef, renderUsage } from "citty";
import { type Command, type Flag, type Group, listedCommands } from "./command.ts";
import { flagsOf } from "./parse.ts";

/** The help of the command or group that `words` names; the first word is the program. */
export async function renderHelp(target: Command | Group, words: readonly string[], colour: boolean): Promise<string> {
  const flags = flagsOf(target);
  const operands = Object.entries(("flags" in target && target.operands) || {});
  const definition: CommandDef = {
    meta: { name: words.join(" "), description: target.description },
    args: Object.fromEntries([...operands.map(operandDefinition), ...flags.map(flagDefinition)]),
    subCommands: "commands" in target ? await subcommandsOf(target) : undefined,
  };
  const usage = await renderUsage(definition);
  const examples = target.examples.map((example) => `  ${words[0]} ${example}`);
  const help = `${usage.trimEnd()}\n\n\x1b[1;4mEXAMPLES\x1b[0m\n\n${examples.join("\n")}`;
  // citty colours its output whether or not it goes to a terminal.
  return (colour ? help : Bun.stripANSI(help)).replace(/ +$/gm, "");
}

function operandDefinition([name, description]: [string, string]): [string, ArgDef] {
  return [name.replace(/^\[|\]$/g, ""), { type: "positional", description, required: !name.startsWith("[") }];
}

function flagDefinition([name, { description, alias, valueHint, options }]: [string, Flag]): [string, ArgDef] {
  const hint = options?.join("|") ?? valueHint;
  return [name, { type: hint ? "string" : "boolean", description, alias, valueHint: hint }];
}

async function subcommandsOf(group: Group): Promise<Record<string, CommandDef>> {
  const loaded = listedCommands(group).map(async ([name, load]) => [
    name,
    { meta: { description: (await load()).description } },
  ]);
  return Object.fromEntries(await Promise.all(loaded));
}
