import type { CommandFinding } from "../guards/command/guard.ts";
import { lastingEntries } from "./allowlist.ts";
import type { ApprovalModel } from "./model.ts";
import type { Ruling } from "./policy.ts";
import type { PromptAnswer, Question } from "./prompt.ts";
import type { Session } from "./session.ts";

export interface Decision {
  readonly isAllowed: boolean;
  readonly by: Ruling["by"] | "session" | "model" | "unattended" | "agent-prompt" | PromptAnswer;
  /** What was refused, or approved. */
  readonly findings: readonly CommandFinding[];
}

/** Whoever may lift what the policy left open. */
export interface Approvers {
  readonly session: Session | undefined;
  readonly model: ApprovalModel | undefined;
  /** Asks a person. Resolves to undefined if there is nobody to ask. */
  readonly person: (question: Question) => Promise<PromptAnswer | undefined>;
  readonly approvesUnattended: boolean;
  /** Adds entries to the allowlist. */
  readonly remember: (entries: readonly string[]) => Promise<unknown>;
}

/** What "always" stores: entries for the command's own findings, and one for each script as it now is. */
function entriesFor(text: string, findings: readonly CommandFinding[]): string[] {
  const typed = findings.filter(({ script }) => script === undefined);
  const own = typed.length > 0 ? lastingEntries(text, typed) : [];
  if (typed.length > 0 && own.length === 0) return [];
  return [...own, ...new Set(findings.flatMap(({ script }) => script ?? []))];
}

/** Takes a ruling of "ask" to the session's earlier answers, then to a model, then to a person. */
export async function decide(ruling: Ruling, approvers: () => Approvers): Promise<Decision> {
  const { text } = ruling.inspection;
  if (ruling.verdict !== "ask")
    return { isAllowed: ruling.verdict === "allow", by: ruling.by, findings: ruling.findings };

  const { session, model, person, approvesUnattended, remember } = approvers();
  const findings = session?.unapproved(text, ruling.findings) ?? ruling.findings;
  if (findings.length === 0) return { isAllowed: true, by: "session", findings: ruling.findings };

  // A model is shown the command, and not the scripts that it starts.
  const needsPerson = findings.some(({ tier, script }) => tier === "personal" || script !== undefined);
  const opinion = needsPerson ? undefined : await model?.(text, findings);
  if (opinion) return { isAllowed: opinion === "APPROVE", by: "model", findings };

  const lasting = entriesFor(text, findings);
  const answer = await person({ text, findings, lasting, hasSession: session !== undefined });
  if (!answer) return { isAllowed: approvesUnattended, by: "unattended", findings };
  if (answer === "for-session") session?.approve(text, findings);
  if (answer === "always") await remember(lasting);
  return { isAllowed: answer === "once" || answer === "for-session" || answer === "always", by: answer, findings };
}
