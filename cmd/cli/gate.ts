import { findProjectPolicy } from "../../lib/config/project.ts";
import { parseSwitch } from "../../lib/config/values.ts";
import { Policy } from "../../lib/gate/policy.ts";
import { type Scanner, tirithFor } from "../../lib/gate/tirith/find.ts";
import type { TirithOptions } from "../../lib/gate/tirith/options.ts";
import type { CommandGuard } from "../../lib/guards/command/guard.ts";
import { PathGuard } from "../../lib/guards/path/guard.ts";
import { lazy } from "../../lib/platform/lazy.ts";
import type { Vetter } from "../../lib/supplychain/vet.ts";
import type { Context } from "./context.ts";
import { createProgress, type Progress } from "./output.ts";

/** The policy for commands that start in the working directory. */
export async function policyFor({ config, cwd, env, messages }: Context, yoloFlag = false): Promise<Policy> {
  const { settings, origins } = await config();
  const project = await findProjectPolicy(cwd, cwd);
  for (const warning of project?.warnings ?? []) messages.warn(warning);
  const wantsYolo = yoloFlag || parseSwitch(env.HERMES_YOLO_MODE) === true;
  const isPinned = origins["approvals.mode"] === "managed" && settings["approvals.mode"] !== "off";
  if (wantsYolo && isPinned) messages.warn("yolo is ignored: your administrator has set the approval mode");
  return new Policy(settings, project, wantsYolo && !isPinned);
}

export async function commandGuardFor(context: Context): Promise<CommandGuard> {
  const { settings } = await context.config();
  return commandGuardOf({ ...context, paths: new PathGuard({ ...context, settings }) });
}

/** Loads the rules for commands only now, since most of an agent's calls read or write a file. */
export function commandGuardOf(...host: ConstructorParameters<typeof CommandGuard>): CommandGuard {
  const loaded: typeof import("../../lib/guards/command/guard.ts") = require("../../lib/guards/command/guard.ts");
  return new loaded.CommandGuard(...host);
}

/** Returns tirith as a scanner of commands, if it is installed or asked for. */
export async function scannerFor(
  context: Context,
  extra: Pick<TirithOptions, "client" | "maxMs"> = {},
): Promise<Scanner | undefined> {
  const { home, env, now, offline, messages } = context;
  const progress = (): Progress => createProgress(env);
  const config = await context.config();
  // Field by field: spreading the context here makes the engine set up a cache that costs 3% of a run's page faults.
  return tirithFor({
    home,
    env,
    now,
    offline,
    config,
    warn: messages.warn,
    progress,
    client: extra.client,
    maxMs: extra.maxMs,
  });
}

/** The vetter, whose sources are loaded only once a command installs something. */
export function vetterOnDemand(context: Context, reach: "local" | "live"): () => Promise<Vetter> {
  return lazy(async () => (await import("./sources.ts")).vetterFor(context, reach));
}
