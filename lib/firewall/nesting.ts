import type { Env } from "../platform/env.ts";

/** Holds the proxy's address for all that runs behind a firewall. */
export const FIREWALL_VARIABLE = "HERMES_FIREWALL";

/** Whether a firewall is in front of this process already, so that a shim need not start another. */
export function isBehindFirewall(env: Env): boolean {
  return Boolean(env[FIREWALL_VARIABLE]) && env[FIREWALL_VARIABLE] === env.HTTPS_PROXY;
}
