import { recordDecision } from "../../../lib/gate/audit.ts";
import { PathGuard } from "../../../lib/guards/path/guard.ts";
import { verdictOf } from "../../../lib/guards/verdict.ts";
import { type Agent, DEADLINE_SECONDS, type HookAnswer, type Protocol } from "../../../lib/hooks/agents/agent.ts";
import { answerFor, answerForFailure, NO_OBJECTION } from "../../../lib/hooks/agents/answer.ts";
import { type Guards, judgeActions } from "../../../lib/hooks/agents/judge.ts";
import { readPayload } from "../../../lib/hooks/agents/payload.ts";
import { AGENTS, readCall, senderOf } from "../../../lib/hooks/agents/table.ts";
import { noteEffort } from "../../../lib/platform/effort.ts";
import { causeOf } from "../../../lib/platform/errors.ts";
import { lazy, remembered } from "../../../lib/platform/lazy.ts";
import { printableJson } from "../../../lib/platform/terminal.ts";
import { type Command, defineCommand, EXIT, notOneOf } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import { commandGuardOf, policyFor, scannerFor, vetterOnDemand } from "../../cli/gate.ts";
import { STDERR, STDOUT, writeAll } from "../../cli/output.ts";
import { Watchdog } from "./_watchdog.ts";

const NAMES: readonly string[] = AGENTS.map(({ name }) => name);
/** The one exit code that every agent takes for a refusal. */
const EXIT_REFUSED = 2;

export const run: Command = defineCommand({
  description: "Answer a coding agent's tool call, which it sends as JSON on stdin",
  operands: { AGENT: NAMES.join(", ") },
  choices: () => NAMES,
  flags: {},
  examples: ["hook run claude < call.json"],
  async run({ operands: [name = ""] }, context) {
    const agent = agentNamed(name);
    if (!agent) throw notOneOf("AGENT", name, NAMES);
    const watchdog = new Watchdog(agent);
    try {
      const payload = await readPayload();
      const sender = senderOf(payload, agent);
      watchdog.answerTo(sender, payload);
      const answer = await answerCall(name, sender, payload, context).catch(answerForFailure);
      watchdog.dismiss();
      return send(sender, answer, payload);
    } finally {
      watchdog.dismiss();
    }
  },
  answerFailure(error, [name = ""]) {
    const agent = agentNamed(name);
    return agent && send(agent, answerForFailure(error), undefined);
  },
});

function agentNamed(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

async function answerCall(hook: string, sender: Protocol, payload: unknown, context: Context): Promise<HookAnswer> {
  const call = readCall(sender, payload, context);
  const { actions, cwd, canAsk } = call;
  if (actions.length === 0) return NO_OBJECTION;
  const inFolder = { ...context, cwd };
  const guards = await guardsFor(inFolder);
  const { findings, stopped } = await judgeActions(actions, guards);
  // A pass is looked for only after the judgement, so that it lifts nothing but questions.
  const answer =
    verdictOf(findings).verdict === "ask"
      ? await (await import("./_pass.ts")).answerOpenCall({ hook, sender, payload, call, findings }, inFolder)
      : answerFor(findings, sender.title, canAsk);
  if (answer.verdict === "allow") return answer;
  for (const { ruling, cwd } of stopped) {
    const by = ruling.verdict === "block" ? ruling.by : answer.verdict === "ask" ? "agent-prompt" : "unattended";
    await recordDecision(context.home, ruling.inspection.text, cwd, { ...ruling, isAllowed: false, by }).catch(
      (error: unknown) => context.messages.warn(causeOf(error)),
    );
  }
  return answer;
}

async function guardsFor(context: Context): Promise<Guards> {
  const { home, cwd } = context;
  const paths = new PathGuard({ ...context, settings: (await context.config()).settings });
  const vetter = vetterOnDemand(context, "local");
  return {
    home,
    cwd,
    paths,
    policyIn: remembered((folder) => policyFor({ ...context, cwd: folder })),
    commands: lazy(() => commandGuardOf({ ...context, paths, isAgent: true })),
    scanner: lazy(() => scannerFor(context, { maxMs: (DEADLINE_SECONDS - 2) * 1000 })),
    vetter: () => {
      noteEffort();
      return vetter();
    },
    urls: remembered(async (looksUpNames) =>
      (await import("../../cli/network.ts")).urlGuardFor({ ...context, offline: context.offline || !looksUpNames }),
    ),
  };
}

/** Prints the agent's reply and returns the exit code: 0 even for a refusal, as several agents read a reply only then. */
function send({ reply }: Protocol, answer: HookAnswer, payload: unknown): number {
  const message = reply(answer, payload);
  try {
    if (message === undefined || writeAll(STDOUT, `${printableJson(message)}\n`)) return EXIT.ok;
  } catch {
    // The exit code has to say it instead.
  }
  writeAll(STDERR, `${answer.reason || "hermes could not write its answer."}\n`);
  return EXIT_REFUSED;
}
