import { createHash } from "node:crypto";
import * as v from "valibot";
import { parseSwitch } from "../../../config/values.ts";
import type { WrittenValue } from "../../../config/written.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { textOf, variableOf } from "./_running.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

export const SHELL_HOOK_CHECKS: Readonly<Record<"autoAccept" | "dangerous", Check>> = {
  autoAccept: defineCheck({
    id: "posture.hooks-auto-accept",
    severity: "moderate",
    title: "Shell hooks run without consent",
    summary: "Whatever gets a hook into config.yaml then runs commands as you, and no guard sees them.",
    remediation: ["Remove it, and accept each hook once, when Hermes Agent asks in a terminal."],
  }),
  dangerous: defineCheck({
    id: "posture.shell-hook",
    severity: "high",
    title: "A shell hook does what the guard would stop",
    summary: "Hooks run on this machine at each event, outside the sandbox and with no approval.",
    remediation: [
      "Remove the hook unless you meant it.",
      "If you did not write it and it has run, find out who did, and rotate this machine's credentials.",
    ],
  }),
};

export async function examineShellHooks(profile: Profile, host: ExaminedHost): Promise<PostureIssue[]> {
  const accepting = [profile.setting("hooks_auto_accept"), variableOf(profile, "HERMES_ACCEPT_HOOKS")]
    .filter((each) => each !== undefined)
    .filter((each) => parseSwitch(textOf(each, profile)))
    .map((each) => issueAt(SHELL_HOOK_CHECKS.autoAccept, each, "is on"));
  const hooks = hooksOf(profile);
  if (hooks.length === 0) return accepting;
  // The shell parser and the command rules take longer to load than all the other checks take to run.
  const faultOf = (await import("./_hook-judge.ts")).hookJudge(profile, host);
  const dangerous = hooks.flatMap((hook) => {
    const fault = faultOf(textOf(hook, profile));
    return fault ? [issueAt(SHELL_HOOK_CHECKS.dangerous, hook, fault)] : [];
  });
  return [...accepting, ...dangerous];
}

const Hook = v.object({ command: v.string() });

/** Each hook's command. It is named by its event and its digest, so that an acknowledgement ends when it changes. */
function hooksOf(profile: Profile): WrittenValue<string>[] {
  return profile.everything().flatMap((event) => {
    if (event.keys.length !== 2 || event.keys[0] !== "hooks" || !Array.isArray(event.value)) return [];
    return event.value.flatMap((hook: unknown, index) => {
      if (!v.is(Hook, hook)) return [];
      const name = `${event.name}.${createHash("sha256").update(hook.command).digest("hex").slice(0, 8)}`;
      return [{ ...event, name, value: hook.command, line: () => event.lineOfItem(index) }];
    });
  });
}
