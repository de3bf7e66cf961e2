import { findHome, loadConfig } from "../../lib/config/mod.ts";
import { PathGuard, UrlGuard } from "../../lib/guards/mod.ts";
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
