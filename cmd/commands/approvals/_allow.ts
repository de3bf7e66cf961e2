import { recordPass } from "../../../lib/gate/audit.ts";
import { PASS_MINUTES, Passes } from "../../../lib/gate/passes.ts";
import type { StoppedCall } from "../../../lib/gate/stopped-call.ts";
import { causeOf, Failure } from "../../../lib/platform/errors.ts";
import { palette, printable } from "../../../lib/platform/terminal.ts";
import { Terminal } from "../../../lib/platform/tty.ts";
import { type Command, defineCommand, EXIT } from "../../cli/command.ts";
import { isTerminal, print } from "../../cli/output.ts";
import { callLines, isCutInList, type View } from "./_calls.ts";

const STDIN = 0;

export const allow: Command = defineCommand({
  description: "Let a call that a coding agent could not ask you about through, once",
  flags: {},
  examples: ["approvals allow"],
  async run(_, { home, env, now, config, messages }) {
    using terminal = isTerminal(STDIN) ? Terminal.open() : undefined;
    if (!terminal) throw new Failure("only a person can allow a call: run this in your own terminal, with no pipe");
    const calls = new Passes(home, now).waiting();
    if (calls.length === 0) {
      print("Nothing to allow: no agent's call is waiting for your approval.");
      return EXIT.ok;
    }
    const timeoutMs = (await config()).settings["approvals.timeout"] * 1000;
    const ask: Ask = async (lines, prompt) => {
      const reply = await terminal.ask(`${lines.join("\n")}\n\n${prompt}`, timeoutMs);
      return reply.ending === "line" ? reply.text.trim().toLowerCase() : "";
    };
    const call = await choose(calls, ask, { now, colours: palette(!env.NO_COLOR && env.TERM !== "dumb") });
    if (!call) {
      print("Nothing was allowed.");
      return EXIT.failed;
    }
    // The time runs from the answer, however long the question stood.
    await new Passes(home, new Date()).give(call);
    await recordPass(home, call, "pass-given").catch((error: unknown) => messages.warn(causeOf(error)));
    print(`Allowed once. Ask ${printable(call.agent)} to retry the same call within ${PASS_MINUTES} minutes.`);
    return EXIT.ok;
  },
});

type Ask = (lines: readonly string[], prompt: string) => Promise<string>;

/** The call that the person picks, once they have been shown all of it. */
async function choose(calls: readonly StoppedCall[], ask: Ask, view: View): Promise<StoppedCall | undefined> {
  const confirm = async (call: StoppedCall, number: number): Promise<StoppedCall | undefined> => {
    const typed = await ask(["", ...callLines(call, number, "whole", view)], "Allow this call once? [y/N]: ");
    return ["y", "yes", String(number)].includes(typed) ? call : undefined;
  };
  const [newest] = calls;
  if (newest && calls.length === 1) return confirm(newest, 1);

  // The newest comes last, next to the question, since a long list scrolls.
  const list = calls.map((call, index) => ["", ...callLines(call, index + 1, "start", view)]).reverse();
  const typed = await ask(
    ["These calls were stopped because the agent could not ask you. The newest is 1.", ...list.flat()],
    `Type a number to allow that call once, or press Enter for none [1-${calls.length}]: `,
  );
  const call = /^[1-9]$/.test(typed) ? calls[Number(typed) - 1] : undefined;
  return call && isCutInList(call) ? confirm(call, Number(typed)) : call;
}
