import { existsSync } from "node:fs";
import { dirname } from "node:path";
import * as v from "valibot";
import { lazyInstallBlocker } from "../../config/load.ts";
import type { CommandFinding } from "../../guards/command/guard.ts";
import type { Tier } from "../../guards/command/rule.ts";
import { jsonAs, LenientText } from "../../platform/data.ts";
import { causeOf, errorCode, Failure } from "../../platform/errors.ts";
import { landingPath } from "../../platform/paths.ts";
import { describeExit, type RunResult, runProgram } from "../../platform/programs.ts";
import { HAS_TIRITH_BUILD, toolPath } from "../../supplychain/tools/platforms.ts";
import { failedLately, inspectTool, noteFailedInstall } from "../../supplychain/tools/receipts.ts";
import { Breaker } from "./_breaker.ts";
import { refuseToLeak } from "./_leaks.ts";
import type { TirithOptions } from "./options.ts";

interface LocatedTirith extends TirithOptions {
  readonly path: string | undefined;
  /** What `tirith_path` says. */
  readonly named: string;
}

/** What tirith has against a command. If it has no answer, `tirith_fail_open` chooses between a warning and a question. */
export async function scan(options: LocatedTirith, text: string, cwd: string): Promise<CommandFinding[]> {
  const failsOpen = options.config.settings["security.tirith_fail_open"];
  if (options.path === undefined && options.named === "tirith" && !HAS_TIRITH_BUILD && failsOpen) return [];
  try {
    await refuseToLeak(text, options);
    return findingsOf(await runTirith(options.path ?? (await installed(options)), text, cwd, options));
  } catch (error) {
    const message = `tirith did not check this command: ${causeOf(error)}`;
    if (!failsOpen) return [finding("unavailable", `${message}.`, "personal")];
    options.warn(message);
    return [];
  }
}

/** Downloads tirith on first use, if the settings spell out that it is wanted. Throws a Failure if it stays missing. */
async function installed(options: LocatedTirith): Promise<string> {
  const { config, home, env, now, offline, named, client, warn } = options;
  const { settings, origins } = config;
  if (named !== "tirith") throw new Failure(`${named} was not found`);
  if (!client || offline || lazyInstallBlocker(settings, env) || origins["security.tirith_enabled"] === undefined)
    throw new Failure("it is not installed");
  if (failedLately(home, "tirith", now))
    throw new Failure("it is not installed; the last try failed less than a day ago. tools install tirith tries now");
  const { installTool } = await import("../../supplychain/tools/install.ts");
  const { toolFor } = await import("../../supplychain/tools/declaration.ts");
  const tool = toolFor({ name: "tirith" }, settings, home);
  const requiresSignature = settings["security.require_tool_signatures"];
  warn(`installing tirith ${tool.version}, as tirith_enabled asks`);
  const { update: onProgress = () => {}, clear } = options.progress?.() ?? {};
  try {
    const outcome = await installTool({ tool, home, env, now, client, requiresSignature, onProgress }).finally(clear);
    for (const warning of outcome.warnings) warn(warning);
    return outcome.path;
  } catch (error) {
    noteFailedInstall(home, "tirith", causeOf(error));
    throw error;
  }
}

/** Runs tirith, whose exit code 0 allows, 1 blocks and 2 warns. Throws a Failure if it gives no verdict. */
async function runTirith(
  path: string,
  text: string,
  cwd: string,
  { config, home, env: given, now, offline, maxMs }: LocatedTirith,
): Promise<RunResult> {
  const isOwn = landingPath(path) === landingPath(toolPath(home, "tirith"));
  if (isOwn && inspectTool(home, "tirith")?.state === "changed")
    throw new Failure(`${path} has changed since it was installed`);
  if (text.includes("\0")) throw new Failure("it cannot be given a NUL");
  const breaker = new Breaker(home, path, now);
  if (breaker.isOpen) throw new Failure("it is paused after failing three times in a row");
  const timeoutMs = Math.min(config.settings["security.tirith_timeout"] * 1000, maxMs ?? Number.POSITIVE_INFINITY);
  const argv = [path, "check", "--json", "--non-interactive", "--shell", "posix", "--", text];
  // The variable stops its background download. Unlike the flag, an older release does not fail on it.
  const env = offline ? { ...given, TIRITH_OFFLINE: "1" } : given;
  // An agent can name a folder that is not there. That is no crash, or three such calls would pause tirith.
  const ran = await runProgram(argv, { env, cwd: canEnter(cwd) ? cwd : dirname(path), timeoutMs }).catch(
    (error: unknown): never => {
      // That is the command's doing, and must not pause tirith for the commands after it.
      if (errorCode(error) === "E2BIG") throw new Failure("the command is too long to pass to it");
      breaker.noteFailure();
      throw new Failure(`${path} could not be started: ${causeOf(error)}`);
    },
  );
  if (ran.code === null || ran.code > 2) {
    breaker.noteFailure();
    throw new Failure(`it ${describeExit(ran)}`);
  }
  breaker.noteSuccess();
  return ran;
}

function canEnter(folder: string): boolean {
  return existsSync(`${folder}/.`);
}

const Report = v.object({
  findings: v.array(
    v.object({
      rule_id: LenientText,
      severity: LenientText,
      title: LenientText,
      description: LenientText,
      remediation: LenientText,
    }),
  ),
});
const MAX_FINDINGS = 20;

/** Turns tirith's answer into findings. The exit code decides; the JSON only adds detail, and raises or clears none. */
function findingsOf({ code, stdout }: RunResult): CommandFinding[] {
  if (code === 0) return [];
  const details = jsonAs(Report, stdout)?.findings ?? [];
  if (details.length === 0)
    return [finding("unexplained", "tirith objects to this command, and gave no details.", "personal")];
  const shown = details.slice(0, MAX_FINDINGS).map(({ rule_id = "", severity, title, description, remediation }) => {
    const isNamed = /^[\w.-]{1,80}$/.test(rule_id);
    const reason = [title, description].filter(Boolean).join(": ") || "tirith objects to this command.";
    const message = (severity ? `[${severity}] ${reason}` : reason).slice(0, 1000);
    const found = isNamed ? finding(rule_id, message) : finding("unexplained", message, "personal");
    return { ...found, advice: remediation?.slice(0, 500) };
  });
  if (details.length === shown.length) return shown;
  // An earlier answer to those that are shown must not cover those that are not.
  return [...shown, finding("unexplained", `tirith has ${details.length - shown.length} more findings.`, "personal")];
}

function finding(id: string, message: string, tier: Tier = "ordinary"): CommandFinding {
  const rule = `tirith:${id}`;
  return {
    verdict: "ask",
    tier,
    isSessionOnly: true,
    rule,
    key: rule,
    message,
    coveredBy: [],
    isHarmless: () => false,
  };
}
