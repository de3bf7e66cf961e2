import type { DangerKind } from "../../../guards/command/unattended.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";

const PLANTED = {
  summary:
    "It starts when a folder is opened, an agent works or packages are installed, and worms plant such commands.",
  remediation: [
    "Remove the command unless you meant it.",
    "If you did not write it and it has run, find out who did, and rotate this machine's credentials.",
  ],
} as const;

/** What can be wrong with a command that runs by itself. All are warnings. */
export const AUTORUN_CHECKS: Readonly<Record<DangerKind, Check>> = {
  download: defineCheck({
    id: "autorun.download",
    severity: "high",
    title: "A command that starts by itself runs a download",
    ...PLANTED,
  }),
  encoded: defineCheck({
    id: "autorun.encoded",
    severity: "high",
    title: "A command that starts by itself hides what it runs",
    ...PLANTED,
  }),
  exfiltration: defineCheck({
    id: "autorun.exfiltration",
    severity: "critical",
    title: "A command that starts by itself gives secrets or a shell away",
    ...PLANTED,
  }),
  persistence: defineCheck({
    id: "autorun.persistence",
    severity: "high",
    title: "A command that starts by itself plants something that outlasts it",
    ...PLANTED,
  }),
  destructive: defineCheck({
    id: "autorun.destructive",
    severity: "critical",
    title: "A command that starts by itself does what the guard never allows",
    ...PLANTED,
  }),
  unreadable: defineCheck({
    id: "autorun.unreadable",
    severity: "low",
    title: "Commands that start by themselves could not be checked",
    summary: "A more lenient program may still run them.",
    remediation: ["Read the file yourself, and repair it."],
  }),
};
