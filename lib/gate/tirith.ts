import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Config, expandTilde, type Home } from "../config/mod.ts";
import type { CommandFinding, HttpClient } from "../guards/mod.ts";
import { type Env, findProgram } from "../platform/mod.ts";
import { toolPath } from "../supplychain/mod.ts";

export interface TirithSetting {
  readonly config: Config;
  readonly home: Home;
  readonly env: Env;
  readonly now: Date;
  readonly offline?: boolean;
  readonly warn: (message: string) => void;
  /** Without it, a missing tirith is never downloaded. */
  readonly client?: (() => Promise<HttpClient>) | undefined;
  /** The caller's own deadline, if that is sooner than tirith_timeout. */
  readonly maxMs?: number;
}

/** A second opinion on a command's text. */
export type Scanner = (text: string, cwd: string) => Promise<CommandFinding[]>;

/** Undefined if tirith is off, or neither installed nor asked for. Finding that out costs a few `stat`s and loads nothing. */
export function tirithFor(setting: TirithSetting): Scanner | undefined {
  const { config, home, env } = setting;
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
  return async (text, cwd) => (await import("./_tirith-scan.ts")).scan({ ...setting, path, named }, text, cwd);
}
