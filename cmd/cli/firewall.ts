// Puts the install firewall in front of a command, and turns what it saw into a summary, a report and an exit code.

import { basename } from "node:path";
import type { Settings } from "../../lib/config/schema.ts";
import { spanMs } from "../../lib/config/values.ts";
import type { Firewall, FirewallOptions, FirewallResult } from "../../lib/firewall/firewall.ts";
import { recordDecision } from "../../lib/gate/audit.ts";
import type { Env } from "../../lib/platform/env.ts";
import { causeOf, Failure } from "../../lib/platform/errors.ts";
import type { ExitStatus } from "../../lib/platform/exec.ts";
import { endAs } from "../../lib/platform/exec.ts";
import { palette } from "../../lib/platform/terminal.ts";
import { commandText } from "../../lib/shell/text.ts";
import { isSettled, mayFetch } from "../../lib/supplychain/installs/fetching.ts";
import type { InstallPlan } from "../../lib/supplychain/installs/plan.ts";
import { spelled } from "../../lib/supplychain/package.ts";
import type { Vetter } from "../../lib/supplychain/vet.ts";
import { RUNNER_EXIT } from "./command.ts";
import type { Context } from "./context.ts";
import { firewallJson, firewallSummary } from "./firewall-output.ts";
import type { Messages } from "./output.ts";
import { isTerminal, STDERR, wantsColour, writeAll } from "./output.ts";

/** What the flags and settings ask of the firewall. */
export interface FirewallChoice {
  /** "auto" is on for a command that fetches packages. */
  readonly mode: "on" | "off" | "auto";
  readonly minAge: string | number;
  /** Says nothing of an everyday run in which nothing happened, such as a build or `uvx ruff`. */
  readonly isQuiet?: boolean;
  /** Delivers the JSON report. */
  readonly report?: ((json: string) => void) | undefined;
}

/** A command that is allowed to run. */
export interface AllowedCommand {
  readonly argv: readonly string[];
  readonly plans: readonly InstallPlan[];
  readonly env: Env;
  readonly cwd: string;
  readonly vetter: () => Promise<Vetter>;
  /** Runs it in a sandbox, whose proxy then serves the firewall too. */
  readonly sandbox?: Sandbox | undefined;
  readonly descriptors: readonly number[];
}

export interface Sandbox {
  /** Undefined where a sandbox can have no network. */
  readonly boundary: FirewallOptions["sandbox"];
  readonly run: (firewall?: Firewall) => Promise<ExitStatus>;
  /** Says what the run was refused, and which flag would help. It comes last, where a person looks. */
  readonly explain: () => void;
}

/** What the settings alone ask for. */
export function firewallChoiceIn(settings: Settings): FirewallChoice {
  return {
    mode: settings["security.firewall.enabled"] ? "auto" : "off",
    minAge: settings["security.firewall.min_release_age"],
  };
}

/** Runs a command behind the firewall and returns the exit code. Undefined, with nothing run, if the firewall stays off. */
export async function runFirewalled(
  command: AllowedCommand,
  choice: FirewallChoice,
  context: Context,
): Promise<number | undefined> {
  const { messages } = context;
  const { sandbox } = command;
  // The firewall does not know RubyGems' protocol. Cargo keeps no packages in the project, so a sandbox may lack any.
  const plans = command.plans.filter(
    (plan) => plan.manager !== "gem" && (mayFetch(plan) || (sandbox && plan.manager === "cargo")),
  );
  if ((choice.mode === "off" && !sandbox) || (choice.mode !== "on" && plans.length === 0)) return undefined;
  const firewall = await open({ ...command, plans }, choice, context);
  if (!firewall) return undefined;
  if (sandbox && choice.mode === "off") {
    const status = await sandbox.run(firewall).finally(() => firewall[Symbol.dispose]());
    sandbox.explain();
    return endAs(status);
  }

  const { status, result } = await run(firewall, command, messages);
  const isWanted = status.code !== 0 && !status.signal && result.outcomes.some(({ isWanted }) => isWanted);
  const isRefused = result.ledger.refused.length > 0 || isWanted || result.locked.some(({ isNew }) => isNew);
  const view = {
    ...context,
    minAge: String(choice.minAge),
    isWanted,
    isOnTerminal: isTerminal(STDERR),
    isOff: firewall.obstacles.length > 0,
    isSettled: plans.length > 0 && plans.every(isSettled),
  };
  if (isRefused) await logRefusal(command, result, context);
  if (isRefused || !(choice.isQuiet && isUneventful(plans, result, status)))
    writeAll(STDERR, firewallSummary(result, view, palette(wantsColour(STDERR, context.env))));
  choice.report?.(firewallJson(result, !view.isOff));
  sandbox?.explain();
  return endAs(status.signal || !isRefused ? status : { code: RUNNER_EXIT.refused, signal: undefined });
}

/** Whether a run kept nothing out, and either only ran a tool, or fetched nothing and was not expected to. */
function isUneventful(
  plans: readonly InstallPlan[],
  { ledger, outcomes, locked }: FirewallResult,
  { signal }: ExitStatus,
): boolean {
  if (locked.length + ledger.undated.size > 0 || outcomes.some(({ passedOver }) => passedOver.length > 0)) return false;
  // Once a tool has come through the firewall, other hosts are the tool's own business.
  if (ledger.vetted > 0) return plans.every(({ isRunner }) => isRunner);
  const namesNothing = ({ isRunner, specs, lists = [] }: InstallPlan): boolean =>
    isRunner || specs.length + lists.length === 0;
  return (
    ledger.unopenedHosts.size === 0 &&
    (signal !== undefined || plans.every((plan) => namesNothing(plan) || isSettled(plan)))
  );
}

/** Puts what was kept out into the audit log, where `status` finds it. */
async function logRefusal(
  { argv: [program = "", ...args], cwd }: AllowedCommand,
  { ledger, outcomes, locked }: FirewallResult,
  { home, messages }: Context,
): Promise<void> {
  const wanted = outcomes.flatMap(({ isWanted, passedOver }) => (isWanted ? passedOver.slice(0, 1) : []));
  const keys = [...ledger.refused, ...wanted, ...locked.map((each) => ({ ...each, reason: "malware" }))].map(
    (each) => `${spelled(each)} (${each.reason})`,
  );
  const decision = { isAllowed: false, by: "firewall", findings: keys.slice(0, 20).map((key) => ({ key })) } as const;
  await recordDecision(home, commandText([basename(program), ...args]), cwd, decision).catch((error: unknown) =>
    messages.warn(causeOf(error)),
  );
}

/** A firewall that cannot be set up stops only a command for which it was demanded. */
async function open(
  command: AllowedCommand,
  { mode, minAge }: FirewallChoice,
  context: Context,
): Promise<Firewall | undefined> {
  const { argv, plans, env, cwd, sandbox } = command;
  const { settings } = await context.config();
  const [{ Firewall }, vetter] = await Promise.all([import("../../lib/firewall/firewall.ts"), command.vetter()]);
  const place = { env, cwd, userHome: env.HOME || context.home.user };
  try {
    const options = { argv, plans, place, settings, vetter, minAgeMs: spanMs(minAge), now: context.now };
    const firewall = new Firewall({
      ...options,
      isVetting: mode !== "off",
      isForAll: mode === "on",
      sandbox: sandbox?.boundary,
    });
    if (mode !== "on" || firewall.obstacles.length === 0) return firewall;
    firewall[Symbol.dispose]();
    throw new Failure(firewall.obstacles.join("; "));
  } catch (error) {
    if (mode === "on") throw new Failure(`the firewall could not be set up, so nothing was run: ${causeOf(error)}`);
    context.messages.warn(
      `the firewall could not be set up, so what this command fetches is not vetted: ${causeOf(error)}`,
    );
    return undefined;
  }
}

async function run(
  opened: Firewall,
  { env, sandbox, descriptors }: AllowedCommand,
  messages: Messages,
): Promise<{ status: ExitStatus; result: FirewallResult }> {
  using firewall = opened;
  const { warnings } = firewall.ledger;
  await firewall.prepare();
  // These come first, since a server may run for days.
  const early = new Set(warnings);
  for (const warning of early) messages.warn(warning);
  const status = sandbox
    ? await sandbox.run(firewall)
    : await (await import("../../lib/firewall/run.ts")).runBehind(firewall, env, descriptors);
  const result = await firewall.finish(status.signal !== undefined);
  for (const warning of warnings.difference(early)) messages.warn(warning);
  return { status, result };
}
