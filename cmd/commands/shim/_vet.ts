import { basename, dirname, resolve } from "node:path";
import { isBehindFirewall } from "../../../lib/firewall/nesting.ts";
import { recordDecision } from "../../../lib/gate/audit.ts";
import { vetPlans } from "../../../lib/gate/installs.ts";
import { causeOf, quietly } from "../../../lib/platform/errors.ts";
import { isShimFolder } from "../../../lib/platform/programs.ts";
import { palette } from "../../../lib/platform/terminal.ts";
import { linkShims } from "../../../lib/setup/shell/shims.ts";
import { commandText } from "../../../lib/shell/text.ts";
import { mayFetch } from "../../../lib/supplychain/installs/fetching.ts";
import { RUNNER_EXIT } from "../../cli/command.ts";
import { createContext } from "../../cli/context.ts";
import type { AllowedCommand } from "../../cli/firewall.ts";
import { firewallChoiceIn, runFirewalled } from "../../cli/firewall.ts";
import { vetterOnDemand } from "../../cli/gate.ts";
import type { Messages } from "../../cli/output.ts";
import { STDERR, wantsColour, writeAll } from "../../cli/output.ts";
import { refusalText } from "../../cli/verdict.ts";

/**
 * Vets an install, and runs it behind the firewall. Returns the exit code, or undefined if it only has to be started.
 * No command rule applies, and nobody is asked: what the guard would ask about is a warning here.
 */
export async function runVetted(
  command: Omit<AllowedCommand, "vetter">,
  shim: string,
  messages: Messages,
): Promise<number | undefined> {
  const { argv, plans, env, cwd } = command;
  const folder = dirname(resolve(cwd, shim));
  // Shims belong to the home that they lie in, also in a shell that does not name it.
  const own = env.HERMES_HOME || !isShimFolder(folder) ? env : { ...env, HERMES_HOME: dirname(folder) };
  const context = createContext({ env: own, program: "hermes", messages }, {});
  const { settings } = await context.config();
  // A command that only runs what is installed, such as `cargo test`, does not wait for the network.
  const vetter = vetterOnDemand(context, plans.some(mayFetch) ? "live" : "local");
  const { block = [], ask = [] } = Object.groupBy(await vetPlans(plans, vetter, cwd), ({ verdict }) => verdict);
  for (const { message } of ask) messages.warn(message);
  if (block.length > 0) {
    const decision = { isAllowed: false, by: "floor", findings: block } as const;
    await recordDecision(context.home, commandText([basename(argv[0] ?? shim), ...argv.slice(1)]), cwd, decision).catch(
      (error: unknown) => messages.warn(causeOf(error)),
    );
    writeAll(STDERR, refusalText(decision, settings, palette(wantsColour(STDERR, env))));
    return RUNNER_EXIT.refused;
  }
  if (isBehindFirewall(env)) return undefined;
  const code = await runFirewalled({ ...command, vetter }, { ...firewallChoiceIn(settings), isQuiet: true }, context);
  // The install may have brought another manager.
  if (isShimFolder(folder)) quietly(() => linkShims(folder, env));
  return code;
}
