import { isAbsolute, resolve } from "node:path";
import * as v from "valibot";
import { expandTilde } from "../../../config/home.ts";
import { parseSwitch } from "../../../config/values.ts";
import { type WrittenValue, wordOf } from "../../../config/written.ts";
import type { Gateway } from "../../../gateway/gateway.ts";
import { isWithin } from "../../../platform/paths.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { terminalSetting, variableOf } from "./_running.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

export const DEPLOYMENT_CHECKS: Readonly<Record<"root" | "localBackend" | "noLimit" | "sensitiveCwd", Check>> = {
  root: defineCheck({
    id: "gateway.root",
    severity: "high",
    title: "A gateway is set up under root",
    summary: "Whoever takes over the agent then owns the machine.",
    remediation: ["Run the gateway, and this check, as an account with no other rights."],
  }),
  localBackend: defineCheck({
    id: "gateway.local-backend",
    severity: "moderate",
    title: "A gateway runs commands directly on this machine",
    summary: "Only the approval prompt stands between a chat message and your files.",
    remediation: ["Set terminal.backend to docker or another sandbox, or to ssh with a separate machine."],
  }),
  noLimit: defineCheck({
    id: "gateway.no-limit",
    severity: "low",
    title: "A gateway's containers have no resource limit",
    summary: "One runaway command can starve the machine.",
    remediation: ["Set it above zero, or remove it to get the default limit."],
  }),
  sensitiveCwd: defineCheck({
    id: "gateway.sensitive-cwd",
    severity: "moderate",
    title: "A gateway works in a sensitive folder",
    summary: "A careless relative path or wildcard then reaches credentials or the system.",
    remediation: ["Set terminal.cwd to a folder that holds only the agent's work."],
  }),
};

const LIMITS: readonly string[] = ["container_cpu", "container_memory", "container_disk"];
const SYSTEM_FOLDER = /^\/(?:(?:home|Users|root|var|opt|usr)$|(?:etc|boot|dev|proc|sys|s?bin|usr\/s?bin)(?:\/|$))/;
const NoLimit = v.pipe(v.union([v.number(), v.pipe(v.string(), v.decimal())]), v.transform(Number), v.maxValue(0));

export function examineDeployment({ evidence }: Gateway, profile: Profile, { uid }: ExaminedHost): PostureIssue[] {
  const { root, localBackend, noLimit, sensitiveCwd } = DEPLOYMENT_CHECKS;
  const terminal = (key: string): WrittenValue | undefined => terminalSetting(profile, key);
  const beside = (name: string): WrittenValue => ({ ...evidence, name, value: undefined, profile: profile.name });
  const issues: PostureIssue[] = [];
  if (uid === 0) issues.push(issueAt(root, beside("root"), "is the account in use, beside a gateway's settings"));

  const written = terminal("backend");
  if (!written && !profile.isWhole) return issues;
  const backend = wordOf(written) || "local";
  if (backend === "local")
    issues.push(
      issueAt(localBackend, written ?? beside("terminal.backend"), written ? "is local" : "is unset, so local"),
    );
  else if (backend !== "ssh") {
    const lifted = LIMITS.flatMap((key) => terminal(key) ?? []).filter(
      ({ value }) => v.safeParse(NoLimit, value).success,
    );
    issues.push(...lifted.map((limit) => issueAt(noLimit, limit, "sets no limit")));
  }

  const isMounted = backend === "docker" && parseSwitch(terminal("docker_mount_cwd_to_workspace")?.value) === true;
  const cwd = terminal("cwd") ?? variableOf(profile, "MESSAGING_CWD");
  const danger = dangerOf(cwd?.value, profile, backend === "local" || isMounted);
  if (cwd && danger) issues.push(issueAt(sensitiveCwd, cwd, danger));
  return issues;
}

/** Says why a gateway's working folder is dangerous, if it is. A relative path passes: it depends on where the gateway starts. */
function dangerOf(value: unknown, { home, paths }: Profile, isOnHost: boolean): string | undefined {
  const expanded = v.is(v.string(), value) ? expandTilde(value.trim(), home.user) : "";
  if (!isAbsolute(expanded)) return undefined;
  const landing = (path: string): string => paths().places.landingOrSelf(path);
  const [written, real] = [resolve(expanded), landing(resolve(expanded))];
  // A sandbox or another machine starts in a home folder of its own.
  if (!isOnHost && (written === home.user || written === "/root")) return undefined;
  if (written === "/") return "is the root of the file system";
  if (isOnHost && isWithin(landing(home.user), real)) return "holds your whole home folder";
  if (isWithin(landing(home.profile), real)) return "holds the Hermes home, with its secrets";
  if ([written, real].some((path) => SYSTEM_FOLDER.test(path))) return "is a system folder";
  return paths().protections("read", written, home.profile).length > 0 ? "is a folder of credentials" : undefined;
}
