import { type Admission, admissionOf } from "../../lib/gateway/admission.ts";
import { readGatewayFiles } from "../../lib/gateway/gateway.ts";
import { parseSender } from "../../lib/gateway/identity.ts";
import type { Verdict } from "../../lib/guards/verdict.ts";
import type { Context } from "./context.ts";

export function admissionJson({ isAdmitted, step, setting, reason, reception, otherWays, notes }: Admission): object {
  return {
    admitted: isAdmitted,
    step,
    setting: setting?.name ?? null,
    reason,
    unauthorized_dm_behavior: reception?.behavior ?? null,
    notes: [...otherWays, ...notes],
  };
}

/** The gateway's answer to `PLATFORM:ID`, as a verdict that also says why it allows. */
export async function judgeSender(text: string, context: Context): Promise<Verdict> {
  const sender = parseSender(text);
  const files = await readGatewayFiles(context);
  const admission = admissionOf(sender, files);
  for (const { path, message } of files.problems.all) context.messages.warn(`${path}: ${message}`);
  const { isAdmitted, step, reason, otherWays, notes } = admission;
  return {
    verdict: isAdmitted ? "allow" : "block",
    findings: isAdmitted ? [] : [{ verdict: "block", rule: `gateway.${step}`, key: "unknown sender", message: reason }],
    explanation: {
      lines: [...(isAdmitted ? [`${reason} [gateway.${step}]`] : []), ...otherWays, ...notes],
      fields: { ...admissionJson(admission), problems: files.problems.all },
    },
  };
}
