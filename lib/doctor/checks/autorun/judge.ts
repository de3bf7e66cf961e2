import type { CommandGuard } from "../../../guards/command/guard.ts";
import type { TextSource } from "../../../guards/command/scripts/read.ts";
import { type Danger, judgeUnattended } from "../../../guards/command/unattended.ts";
import { redact } from "../../../redact/redact.ts";
import { commandText } from "../../../shell/text.ts";
import { packageId } from "../../../supplychain/ecosystems/table.ts";
import { plansOf } from "../../../supplychain/installs/plan.ts";
import type { RequestedPackage } from "../../../supplychain/installs/types.ts";
import type { PlacedCommand } from "./read.ts";

interface Verdict {
  /** One for each kind of danger. Its message completes "<the file> …". */
  readonly dangers: readonly Danger[];
  /** The packages that it installs or runs by name. */
  readonly packages: readonly RequestedPackage[];
}

const MAX_SHOWN = 100;

export function judgeCommand(command: PlacedCommand, guard: CommandGuard, textOf?: TextSource): Verdict {
  const { dangers, calls } = judgeUnattended(command, guard, textOf);
  const firstOfEach = [...Map.groupBy(dangers, ({ kind }) => kind).values()].flatMap((same) => same.slice(0, 1));
  const requests = plansOf(calls).flatMap((plan) => plan.requests);
  return {
    dangers: firstOfEach.map(({ kind, message }) => ({ kind, message: described(command, message) })),
    packages: [...new Map(requests.map((request) => [packageId(request), request])).values()],
  };
}

/** Names the command and its role, and then the part at fault if that is less than all of it. */
function described(command: PlacedCommand, message: string): string {
  const text = `\`${shown(command)}\``;
  const fault = message.replace(/\.$/, "").replace(/^The command/, "it");
  return `runs ${text} as its ${command.role.slice(0, MAX_SHOWN)}: ${fault.startsWith(text) ? `it${fault.slice(text.length)}` : fault}`;
}

/** The start of a command. It is redacted first, since half a secret would be missed. */
function shown({ line }: PlacedCommand): string {
  const text = redact(commandText(line)).replace(/\s+/g, " ").trim();
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN).toWellFormed()}…` : text;
}
