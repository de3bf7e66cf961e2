import { findHome } from "../../lib/config/home.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { Policy } from "../../lib/gate/policy.ts";
import { CommandGuard } from "../../lib/guards/command/guard.ts";
import { PathGuard } from "../../lib/guards/path/guard.ts";
import { UrlGuard } from "../../lib/guards/url/guard.ts";
import type { Machine } from "./machine.ts";

/** What cmd/ would hand to lib/ on this machine. */
export async function surroundings(machine: Machine, extraEnv = {}) {
  const env = { ...machine.env, ...extraEnv };
  const home = findHome(env, machine.project);
  const config = await loadConfig(home, env);
  return { env, home, config, settings: config.settings, cwd: machine.project };
}

export async function pathGuard(machine: Machine, env = {}) {
  return new PathGuard(await surroundings(machine, env));
}

/** `dns` is the whole of DNS: a function, or a table of names. */
export async function urlGuard(machine: Machine, dns = {}, env = {}) {
  const around = await surroundings(machine, env);
  const resolver = async (host: string) =>
    (typeof dns === "function" ? dns(host) : dns[host]) ?? Promise.reject(new Error("ENOTFOUND"));
  return new UrlGuard(around.config, { ...around, resolver });
}

/** Judges commands as `hermes check command` would on this machine. Nothing is run. */
export async function commandJudge(machine: Machine, env = {}, isAgent = false) {
  const around = await surroundings(machine, env);
  const guard = new CommandGuard({ ...around, paths: new PathGuard(around), isAgent });
  const policy = new Policy(around.settings, undefined, false);
  return (line: string | string[]) => policy.judge(guard, line, machine.project);
}
