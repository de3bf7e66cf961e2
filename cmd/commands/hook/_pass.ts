import { basename } from "node:path";
import { recordPass } from "../../../lib/gate/audit.ts";
import { Passes } from "../../../lib/gate/passes.ts";
import { stoppedCall } from "../../../lib/gate/stopped-call.ts";
import type { Finding } from "../../../lib/guards/verdict.ts";
import type { HookAnswer, Protocol, ReadCall } from "../../../lib/hooks/agents/agent.ts";
import { answerFor, NO_OBJECTION } from "../../../lib/hooks/agents/answer.ts";
import { requestOf } from "../../../lib/hooks/agents/request.ts";
import { valueAt } from "../../../lib/platform/data.ts";
import { causeOf } from "../../../lib/platform/errors.ts";
import type { Context } from "../../cli/context.ts";

/** A call whose findings all ask. */
interface OpenCall {
  /** The agent whose hook was started, which need not be the sender. */
  readonly hook: string;
  readonly sender: Protocol;
  readonly payload: unknown;
  readonly call: ReadCall;
  readonly findings: readonly Finding[];
}

/** Lets a call through if it has a pass. Otherwise the agent asks, or the call is kept for `approvals allow`. */
export async function answerOpenCall(open: OpenCall, context: Context): Promise<HookAnswer> {
  const { hook, sender, payload, call, findings } = open;
  const { home, cwd, now, messages } = context;
  const warn = (error: unknown): void => messages.warn(causeOf(error));
  try {
    const stopped = stoppedCall(requestOf(sender, call, cwd, home.user), findings, now);
    const passes = new Passes(home, now);
    const id = valueAt(payload, "tool_use_id");
    const use = stopped && (await passes.use(stopped, { hook, callId: typeof id === "string" ? id : undefined }));
    if (stopped && use === "spent") await recordPass(home, stopped, "pass-used").catch(warn);
    if (use) return NO_OBJECTION;
    if (stopped && !call.canAsk) {
      await passes.keep(stopped);
      return answerFor(findings, sender.title, false, allowCommand(context));
    }
  } catch (error) {
    warn(error);
  }
  return answerFor(findings, sender.title, call.canAsk);
}

/** What a person types to reach the calls of this profile. */
function allowCommand({ program, home }: Context): string {
  return `${program} approvals allow${home.profile === home.root ? "" : ` --profile ${basename(home.profile)}`}`;
}
