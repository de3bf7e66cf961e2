import { Policy } from "../../../gate/policy.ts";
import { CommandGuard } from "../../../guards/command/guard.ts";
import { ScriptReader } from "../../../guards/command/scripts/read.ts";
import { type DangerKind, judgeUnattended } from "../../../guards/command/unattended.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

const FAULTS: Readonly<Record<DangerKind, string>> = {
  download: "runs a download",
  encoded: "hides what it runs",
  exfiltration: "gives secrets or a shell away",
  persistence: "plants something that outlasts it",
  destructive: "does what the guard never allows",
  unreadable: "cannot be read as a command",
};

/** Makes a function that says what is wrong with a hook. It never quotes the command, which may hold a secret. */
export function hookJudge(
  { home, paths, settings }: Profile,
  { env, cwd }: ExaminedHost,
): (command: string) => string | undefined {
  const guard = new CommandGuard({ home, env, paths: paths() });
  // Manual mode would object to every `sh -c`, and with approvals off nothing would count.
  const policy = new Policy({ ...settings, "approvals.mode": "smart" }, undefined, false);
  return (line) => {
    const faults = new Set(judgeUnattended({ line, cwd }, guard).dangers.map(({ kind }) => FAULTS[kind]));
    if (faults.size > 0) return [...faults].join(", and ");
    const ruling = policy.judge(guard, line, cwd);
    const inScripts = new ScriptReader(guard, ruling.inspection, cwd).read().flatMap(({ findings }) => findings);
    const { verdict, findings } = policy.adding(ruling, inScripts);
    if (verdict === "block") return "is a command that the guard blocks";
    return findings[0] && `is a command that the guard asks about: ${findings[0].key}`;
  };
}
