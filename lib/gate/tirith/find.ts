import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { expandTilde } from "../../config/home.ts";
import type { CommandFinding } from "../../guards/command/guard.ts";
import { findProgram } from "../../platform/programs.ts";
import { toolPath } from "../../supplychain/tools/platforms.ts";
import type { TirithOptions } from "./options.ts";

/** A second opinion on a command's text. */
export type Scanner = (text: string, cwd: string) => Promise<CommandFinding[]>;

/** Finds tirith, with a few `stat`s and no loading. Undefined if it is off, or neither installed nor asked for. */
export function tirithFor(options: TirithOptions): Scanner | undefined {
  const { config, home, env } = options;
  const { settings, origins } = config;
  if (!settings["security.tirith_enabled"]) return undefined;
  const named = expandTilde(settings["security.tirith_path"].trim() || "tirith", home.user);
  const isDefault = named === "tirith";
  // A relative path counts from the home, never from a checkout.
  const candidates = /[\\/]/.test(named)
    ? [resolve(home.profile, named)]
    : [findProgram(named, env), isDefault ? toolPath(home, named) : undefined];
  const path = candidates.find((each) => each !== undefined && existsSync(each));
  const isAskedFor =
    !isDefault || origins["security.tirith_enabled"] !== undefined || !settings["security.tirith_fail_open"];
  if (path === undefined && !isAskedFor) return undefined;
  return async (text, cwd) => (await import("./_scan.ts")).scan({ ...options, path, named }, text, cwd);
}
