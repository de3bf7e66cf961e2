import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { causeOf } from "../../../platform/errors.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import { type Directive, inForce, readSshdConfig } from "./_sshd-config.ts";
import type { ExaminedHost } from "./profile.ts";

export const SSHD_CHECKS: Readonly<Record<"password" | "unread", Check>> = {
  password: defineCheck({
    id: "gateway.ssh-password",
    severity: "moderate",
    title: "The gateway's machine takes passwords over SSH",
    summary: "While sshd runs, one guessed password gives away the agent and all its keys.",
    remediation: [
      "Check that your key logs you in. Then set it to no, and reload sshd.",
      "The first value wins, and an Include counts where it stands.",
    ],
  }),
  // Many systems let only root read these files, and that should not make every scan incomplete.
  unread: defineCheck({
    id: "gateway.ssh-unread",
    severity: "low",
    title: "Whether SSH takes passwords could not be checked",
    summary: "A file that this account cannot read may switch password login on.",
    remediation: ["Run sudo sshd -T | grep -i authentication, and acknowledge this if passwords are off."],
  }),
};

const USUAL_PLACES: readonly string[] = ["/etc/ssh/sshd_config", "/usr/etc/ssh/sshd_config"];

export function examineSshd({ env, cwd }: ExaminedHost): PostureIssue[] {
  const path = (env.HERMES_SSHD_CONFIG ? [resolve(cwd, env.HERMES_SSHD_CONFIG)] : USUAL_PLACES).find(existsSync);
  if (path === undefined) return [];
  try {
    return passwordLogins(readSshdConfig(path), path);
  } catch (error) {
    return [issueAt(SSHD_CHECKS.unread, { name: "sshd", path }, `has settings that were not read: ${causeOf(error)}`)];
  }
}

/** Tries a connection that meets no `Match`, and then one for each. What is open to all is reported once. */
function passwordLogins(directives: readonly Directive[], main: string): PostureIssue[] {
  const relevant = directives.filter(({ keyword }) => /authentication|^usepam$/.test(keyword));
  const connections = new Map([[], ...relevant.map(({ matches }) => matches)].map((met) => [met.join(" and "), met]));
  const issues = new Map<Directive | string, PostureIssue>();
  for (const [criteria, met] of connections) {
    const name = passwordSetting(relevant, met);
    const directive = name && inForce(relevant, name.toLowerCase(), met);
    if (!name || issues.has(directive || name)) continue;
    const source = directive ? { path: directive.path, line: async () => directive.line } : { path: main };
    const detail = [
      directive ? "is yes" : "is unset, so yes",
      criteria && ` for Match ${criteria}`,
      name === "PasswordAuthentication" ? "" : ", and with UsePAM that asks for the password",
    ];
    issues.set(directive || name, issueAt(SSHD_CHECKS.password, { ...source, name }, detail.join("")));
  }
  return [...issues.values()];
}

/** The setting by which a password alone logs such a connection in, if there is one. */
function passwordSetting(directives: readonly Directive[], met: readonly string[]): string | undefined {
  const words = (keyword: string, fallback: string): string[] =>
    inForce(directives, keyword, met)?.words.map((word) => word.toLowerCase()) ?? [fallback];
  const isOn = (keyword: string, fallback: string): boolean => words(keyword, fallback)[0] === "yes";
  const suffices = (method: string): boolean =>
    words("authenticationmethods", "any").some((list) => list === "any" || list.replace(/:pam$/, "") === method);
  if (isOn("passwordauthentication", "yes") && suffices("password")) return "PasswordAuthentication";
  const asksThroughPam = isOn("kbdinteractiveauthentication", "yes") && isOn("usepam", "no");
  return asksThroughPam && suffices("keyboard-interactive") ? "KbdInteractiveAuthentication" : undefined;
}
