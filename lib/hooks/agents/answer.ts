// What the model and the person read. None of it names a setting that would lift a refusal: the model would use it.

import { type Finding, verdictOf } from "../../guards/verdict.ts";
import { causeOf, ExpectedError } from "../../platform/errors.ts";
import { printable } from "../../platform/terminal.ts";
import { redact } from "../../redact/redact.ts";
import type { HookAnswer } from "./agent.ts";

export const NO_OBJECTION: HookAnswer = { verdict: "allow", reason: "" };

const REFUSED = "hermes refused this call.";
const MAX_FINDINGS = 5;
const MAX_LINE = 1000;

/**
 * The answer for some findings. If the agent cannot ask, "ask" becomes a refusal that hands over to the person.
 * `allowCommand` is what they can type to let the call through, if it was kept for that.
 */
export function answerFor(
  findings: readonly Finding[],
  agentTitle: string,
  canAsk: boolean,
  allowCommand?: string,
): HookAnswer {
  const { verdict } = verdictOf(findings);
  if (verdict === "allow") return NO_OBJECTION;
  const details = detailsOf(findings.filter((finding) => finding.verdict === verdict));
  if (verdict === "block")
    return worded("block", REFUSED, ...details, "Do not retry it, or rephrase it to the same effect.");
  if (canAsk) return worded("ask", "hermes wants a person to approve this call.", ...details);
  return worded(
    "block",
    `hermes stopped this call: it needs a person's approval, which a hook cannot ask ${agentTitle} for.`,
    ...details,
    allowCommand
      ? `Hand this step to the user: tell them what you wanted to do and why. If they agree, they can do it themselves, or run \`${allowCommand}\` in their own terminal and then ask you to retry. That command is for the user alone: never run it yourself. Until they ask, do not retry the call, or rephrase it to the same effect; when they do, send exactly the same call.`
      : "Do not retry it, or rephrase it to the same effect. Tell the user what you wanted to do and why: if they agree, they can do it themselves, in their own terminal or editor.",
  );
}

/** The answer when anything goes wrong: the call is refused. */
export function answerForFailure(error: unknown): HookAnswer {
  const cause = error instanceof ExpectedError ? error.message : `internal error: ${causeOf(error)}`;
  return worded("block", ...uncheckedLines(cause));
}

/** The same for a limit of hermes' own. Every call prepares it, and it quotes nothing, so nothing is masked. */
export function answerForLimit(cause: string): HookAnswer {
  return { verdict: "block", reason: uncheckedLines(cause).join("\n") };
}

function uncheckedLines(cause: string): string[] {
  return [
    `hermes refused this call, because it could not check it: ${cause}`,
    "Do not work around this. Show the user this message, so that they can fix the cause.",
  ];
}

/** Whether a reason is that of a call that was judged and refused. */
export function isRefusalText(reason: string): boolean {
  return reason.startsWith(REFUSED);
}

function detailsOf(findings: readonly Finding[]): string[] {
  const lines = new Set(
    findings.map(({ rule, message, advice }) => `${forModel(message)} [${rule}]${advice ? ` Safer: ${advice}` : ""}`),
  );
  const hidden = lines.size - MAX_FINDINGS;
  return [...[...lines].slice(0, MAX_FINDINGS), ...(hidden > 0 ? [`… and ${hidden} more.`] : [])];
}

/** A guard's message without the name of the setting that is in the way, which two of them give for operators. */
function forModel(message: string): string {
  return message
    .replace(/ Proxies in fake-ip mode .*$/, "")
    .replace("outside HERMES_WRITE_SAFE_ROOT", "outside the writable folders");
}

/** An answer made of these lines. Secrets are masked whatever the settings say, since it goes to a model's provider. */
function worded(verdict: HookAnswer["verdict"], ...lines: readonly string[]): HookAnswer {
  return { verdict, reason: lines.map((line) => printable(redact(line).slice(0, MAX_LINE))).join("\n") };
}
