import { HttpProxy } from "../net/proxy/proxy.ts";
import { runAsChild } from "../platform/child.ts";
import type { Env } from "../platform/env.ts";
import type { ExitStatus } from "../platform/exec.ts";
import { pastShims } from "../platform/programs.ts";
import { dashed } from "../supplychain/ecosystems/settings.ts";
import type { Firewall } from "./firewall.ts";
import { FIREWALL_VARIABLE } from "./nesting.ts";

/** Runs a firewall's command on this machine, behind a proxy on loopback that lasts as long as it does. */
export async function runBehind(firewall: Firewall, env: Env, descriptors: readonly number[]): Promise<ExitStatus> {
  const login = `hermes:${crypto.randomUUID().replaceAll("-", "")}`;
  const { routeOf, intercept } = firewall;
  using proxy = new HttpProxy(
    { hostname: "127.0.0.1", port: 0 },
    { name: "hermes firewall", login, routeOf, intercept, hangsUp: true },
  );
  const address = `http://${login}@127.0.0.1:${proxy.port}`;
  const variables = { ...firewall.variables(address, firewall.directHosts), [FIREWALL_VARIABLE]: address };
  return await runAsChild(
    pastShims(firewall.argv, env),
    { ...withoutRivalsOf(variables, env), ...variables },
    descriptors,
    firewall.folder,
  );
}

/** An environment without other spellings of these variables. npm and Yarn read any, and would take whichever comes last. */
function withoutRivalsOf(variables: Env, env: Env): Env {
  const taken = new Set(Object.keys(variables).map(dashed));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !taken.has(dashed(name))));
}
