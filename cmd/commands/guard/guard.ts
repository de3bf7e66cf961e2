import type { Settings } from "../../../lib/config/schema.ts";
import { addToAllowlist } from "../../../lib/gate/allowlist.ts";
import { recordDecision } from "../../../lib/gate/audit.ts";
import { type Approvers, decide } from "../../../lib/gate/decide.ts";
import { evaluate } from "../../../lib/gate/evaluate.ts";
import { modelFor } from "../../../lib/gate/model.ts";
import { askPerson, type PromptAnswer, type Question } from "../../../lib/gate/prompt.ts";
import { Session } from "../../../lib/gate/session.ts";
import type { HttpClient } from "../../../lib/net/http/client.ts";
import type { Env } from "../../../lib/platform/env.ts";
import { causeOf, UsageError } from "../../../lib/platform/errors.ts";
import { becomeProgram, endAs, inheritedDescriptors } from "../../../lib/platform/exec.ts";
import { lazy } from "../../../lib/platform/lazy.ts";
import { findProgram, withoutShims } from "../../../lib/platform/programs.ts";
import { palette, printable } from "../../../lib/platform/terminal.ts";
import { Terminal } from "../../../lib/platform/tty.ts";
import type { CommandLine } from "../../../lib/shell/text.ts";
import { managerNameOf, mayHavePlan } from "../../../lib/supplychain/installs/programs.ts";
import { type Command, defineCommand, RUNNER_EXIT } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import { commandGuardFor, policyFor, scannerFor, vetterOnDemand } from "../../cli/gate.ts";
import { STDERR, wantsColour, writeAll } from "../../cli/output.ts";
import { findingLines, redactorFor, refusalText } from "../../cli/verdict.ts";
import { FIREWALL_FLAGS, SANDBOX_FLAGS } from "./_flags.ts";
import type { Confinement } from "./_sandbox.ts";

const UNATTENDED_MODES = { cron: "approvals.cron_mode", "single-query": "approvals.single_query_mode" } as const;
type UnattendedContext = keyof typeof UNATTENDED_MODES;

export const guard: Command = defineCommand({
  description: "Run a command, unless it is dangerous and nobody approves it",
  operands: { "[PROGRAM...]": "The program and its arguments, after --. It is run as given, with no shell" },
  flags: {
    command: { alias: "c", valueHint: "TEXT", description: "Judge shell text instead, and run it with bash" },
    context: {
      options: ["cron", "single-query"],
      description: "Never prompt; approvals.cron_mode or approvals.single_query_mode decides",
    },
    yolo: { description: "Run without asking. Catastrophic commands, malware and your deny rules are still refused" },
    ...FIREWALL_FLAGS,
    ...SANDBOX_FLAGS,
  },
  examples: [
    "guard -- git push --force",
    "guard -c 'make clean && rm -r build'",
    "guard --min-age 48h -- npm install",
    "guard --firewall --report firewall.json -- make setup",
    "guard --sandbox -- npm install",
    "guard --sandbox --publish 3000 -- npm run dev",
  ],
  runsProgram: true,
  async run({ flags, operands }, context) {
    const descriptors = inheritedDescriptors();
    const line = commandLine(flags.command, operands);
    const { home, env, cwd, messages } = context;
    const { settings } = await context.config();
    const isConfined = Object.keys(SANDBOX_FLAGS).some((name) => name in flags);
    const confinement: Confinement = isConfined
      ? await (await import("./_sandbox.ts")).confinementFor(flags, line, context)
      : { env };
    const { sandbox } = confinement;
    const firewallChoice = lazy(async () => (await import("./_firewall.ts")).firewallChoiceFor(flags, context));
    const hasFirewallFlag = Object.keys(FIREWALL_FLAGS).some((name) => name in flags);
    const report = hasFirewallFlag ? (await firewallChoice()).report : undefined;
    const vetter = vetterOnDemand(context, "live");
    const policy = await policyFor(context, flags.yolo);
    const colours = palette(wantsColour(STDERR, env));
    if (policy.isOff) writeAll(STDERR, `${colours.red("⚠ YOLO mode — all approval prompts bypassed")}\n`);

    const ruling = await evaluate(line, cwd, {
      policy,
      commands: await commandGuardFor(context),
      vetter,
      scanner: () => scannerFor(context, { client: context.offline ? undefined : clientFor(context) }),
      isPrevented: sandbox?.prevents,
    });
    const decision = await decide(ruling, () => approversFor(context, settings, flags.context));
    await recordDecision(home, ruling.inspection.text, cwd, decision).catch((error: unknown) =>
      messages.warn(causeOf(error)),
    );
    // Written now too, so that a path that cannot be written stops the command, and no older report is left.
    report?.((await import("../../cli/firewall-output.ts")).unusedFirewallJson(decision.findings));
    if (!decision.isAllowed) {
      writeAll(STDERR, refusalText(decision, settings, colours));
      return RUNNER_EXIT.refused;
    }
    const argv = typeof line === "string" ? [shellFor(env), "-c", "--", line] : line;
    const { invocations } = ruling.inspection;
    // A sandbox that can have no network has nothing to vet.
    if (
      (flags.firewall || invocations.some((call) => managerNameOf(call) && mayHavePlan(call))) &&
      (!sandbox || sandbox.boundary)
    ) {
      const plans = (await import("../../../lib/supplychain/installs/plan.ts")).plansOf(invocations);
      const command = { argv, plans, env: confinement.env, cwd, vetter, descriptors, sandbox };
      const code = await (await import("../../cli/firewall.ts")).runFirewalled(
        command,
        await firewallChoice(),
        context,
      );
      if (code !== undefined) return code;
    }
    // A shim would put the firewall back.
    const isUnshimmed = flags["no-firewall"] && (await firewallChoice()).mode === "off";
    const ownEnv = isUnshimmed ? withoutShims(confinement.env) : confinement.env;
    if (!sandbox) return becomeProgram(argv, ownEnv, descriptors);
    const status = await sandbox.run();
    sandbox.explain();
    return endAs(status);
  },
});

function commandLine(text: string | undefined, operands: readonly string[]): CommandLine {
  if (text !== undefined && operands.length > 0)
    throw new UsageError("give either -c TEXT or a program, not both; quote the text as one argument");
  if (text === undefined && operands.length === 0)
    throw new UsageError("nothing to run: give -- PROGRAM ARG… or -c TEXT");
  return text ?? operands;
}

function shellFor({ PATH = "" }: Env): string {
  const env = { PATH: `${PATH}:/bin` };
  return findProgram("bash", env) ?? findProgram("sh", env) ?? "sh";
}

/** The HTTP client is loaded only if something asks for it. */
function clientFor(context: Context): () => Promise<HttpClient> {
  return async () => (await import("../../cli/network.ts")).httpClientFor(context);
}

function approversFor(context: Context, settings: Settings, unattended: UnattendedContext | undefined): Approvers {
  const { home, env, messages } = context;
  const { warn } = messages;
  const client = clientFor(context);
  return {
    session: Session.current(home, env, warn),
    model: settings["approvals.mode"] === "smart" ? modelFor({ settings, home, env, client, warn }) : undefined,
    person: async (question) => (unattended ? undefined : prompt(question, settings, context)),
    approvesUnattended: settings[unattended ? UNATTENDED_MODES[unattended] : "approvals.unattended_mode"] === "approve",
    remember: (entries) =>
      addToAllowlist(home, env, entries).catch((error: unknown) => warn(`approved this time only: ${causeOf(error)}`)),
  };
}

const MAX_SHOWN_LINES = 40;
const MAX_SHOWN_WIDTH = 2000;

async function prompt(
  question: Question,
  settings: Settings,
  { env, cwd }: Context,
): Promise<PromptAnswer | undefined> {
  using terminal = Terminal.open();
  if (!terminal) return undefined;
  const colours = palette(!env.NO_COLOR && env.TERM !== "dumb");
  const mask = redactorFor(settings);
  const whole = mask(question.text).trimEnd();
  const shown = whole.slice(0, MAX_SHOWN_WIDTH).split("\n").slice(0, MAX_SHOWN_LINES);
  const hidden = whole.length - shown.join("\n").length;
  const lines = [
    `\n${colours.bold(colours.yellow("This command needs your approval"))} ${colours.dim(`(in ${printable(cwd)})`)}\n`,
    ...shown.map((each) => `    ${colours.bold(printable(each))}`),
    ...(hidden > 0 ? [colours.yellow(`    … and ${hidden} more characters, which are not shown`)] : []),
    "",
    ...findingLines(question.findings, mask, colours),
  ];
  terminal.write(`${lines.join("\n")}\n\n`);
  return await askPerson(terminal, question, settings["approvals.timeout"]);
}
