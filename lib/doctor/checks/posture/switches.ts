import { inShell } from "../../../config/profile-files.ts";
import { parseSwitch } from "../../../config/values.ts";
import { type WrittenValue, wordOf } from "../../../config/written.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

type Name = "approvalsOff" | "yolo" | "unattended" | "privateUrls" | "redactionOff" | "tlsOff";

export const SWITCH_CHECKS: Readonly<Record<Name, Check>> = {
  approvalsOff: defineCheck({
    id: "posture.approvals-off",
    severity: "high",
    title: "Approvals are switched off",
    summary: "Every dangerous command runs unasked, unless it is catastrophic or a deny rule stops it.",
    remediation: ["Set approvals.mode to smart or manual."],
  }),
  yolo: defineCheck({
    id: "posture.yolo",
    severity: "high",
    title: "Yolo mode is set",
    summary: "It skips approval in every session that inherits the variable.",
    remediation: ["Remove HERMES_YOLO_MODE, and pass --yolo to the one run that needs it."],
  }),
  unattended: defineCheck({
    id: "posture.unattended-approval",
    severity: "moderate",
    title: "Dangerous commands are approved when nobody is there",
    summary: "Jobs that read untrusted input and run unwatched are where an injected command does most harm.",
    remediation: ["Set it to deny, and put the commands that the job needs in command_allowlist."],
  }),
  privateUrls: defineCheck({
    id: "posture.private-urls",
    severity: "moderate",
    title: "Private addresses may be fetched",
    summary: "A web page or a message can steer the agent to services on this machine and its network.",
    remediation: ["Set it to false. For a proxy that hands out fake addresses, use security.fake_ip_ranges."],
  }),
  redactionOff: defineCheck({
    id: "posture.redaction-off",
    severity: "moderate",
    title: "Redaction is switched off",
    summary: "Secrets in a command's output reach logs, chats and the model's provider.",
    remediation: ["Set it to true, or remove it."],
  }),
  tlsOff: defineCheck({
    id: "posture.tls-unverified",
    severity: "high",
    title: "Certificates are not verified",
    summary: "Anyone on the path to that endpoint can read its key and forge its answers.",
    remediation: ["Remove ssl_verify: false. For a provider with a private authority, set ssl_ca_cert."],
  }),
};

const UNATTENDED_MODES: readonly string[] = ["cron_mode", "single_query_mode", "unattended_mode"];

type Candidates = readonly (WrittenValue | undefined)[];

/**
 * Reports each place that loosens a guard, even if another overrides it: hermes reads no `.env`, and a variable holds
 * in one shell only.
 */
export function examineSwitches(profile: Profile, { env }: ExaminedHost): PostureIssue[] {
  const { setting, variables } = profile;
  const { approvalsOff, yolo, unattended, privateUrls, redactionOff, tlsOff } = SWITCH_CHECKS;
  const setTo = (state: boolean, candidates: Candidates): WrittenValue[] =>
    candidates.filter((each) => each !== undefined).filter(({ value }) => parseSwitch(value) === state);

  const mode = setting("approvals.mode");
  const isOff = mode?.value === false || ["off", "no"].includes(wordOf(mode));
  const yolos = [
    ...variables("HERMES_YOLO_MODE").filter(({ isEnvironment }) => !isEnvironment),
    // The command guard obeys this one even where there is no Hermes home.
    profile.isActive ? inShell("HERMES_YOLO_MODE", env, profile.home) : undefined,
  ];
  const approving = UNATTENDED_MODES.flatMap((key) => setting(`approvals.${key}`) ?? []).filter(
    (each) => wordOf(each) === "approve",
  );
  const urls = [
    setting("security.allow_private_urls"),
    setting("browser.allow_private_urls"),
    ...variables("HERMES_ALLOW_PRIVATE_URLS"),
  ];
  const redaction = [setting("security.redact_secrets"), ...variables("HERMES_REDACT_SECRETS")];
  const verification = profile.everything().filter(({ keys }) => keys.at(-1) === "ssl_verify");
  return [
    ...(mode && isOff ? [issueAt(approvalsOff, mode, "is off")] : []),
    ...setTo(true, yolos).map((each) => issueAt(yolo, each, "is on")),
    ...approving.map((each) => issueAt(unattended, each, "is approve")),
    ...setTo(true, urls).map((each) => issueAt(privateUrls, each, "is on")),
    ...setTo(false, redaction).map((each) => issueAt(redactionOff, each, "is off")),
    ...setTo(false, verification).map((each) => issueAt(tlsOff, each, "is off")),
  ];
}
