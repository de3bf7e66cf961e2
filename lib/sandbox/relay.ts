import { Wire } from "../net/proxy/wire.ts";
import type { Env } from "../platform/env.ts";
import type { Network } from "./types.ts";

export const RELAY_PROGRAM = "/run/hermes/relay";
export const RELAY_SOCKET = "/run/hermes/proxy";

/** The relay's port. Any is free in the sandbox's own network; this one is above those that the kernel hands out. */
const PORT = 61_080;

const PROXY_VARIABLES: readonly string[] = [
  ...["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"],
  // These outrank a proxy in a project's own settings.
  ...["npm_config_proxy", "npm_config_https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"],
];

/** Blindly forwards a TCP port in the sandbox, which clients want, to the proxy's Unix socket, which can cross over. */
export function startRelay(): Disposable {
  return Wire.listen({ hostname: "127.0.0.1", port: PORT }, async (client) =>
    client.splice(await Wire.connect({ unix: RELAY_SOCKET })),
  );
}

/** The variables that send a command's requests to the relay. A server that it starts itself stays reachable. */
export function proxyVariables({ hosts, firewall }: Network): Env {
  const proxy = `http://127.0.0.1:${PORT}`;
  const own = hosts.reachesLoopback ? "" : "localhost,127.0.0.1,::1";
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, proxy])),
    ...(own && { no_proxy: own, NO_PROXY: own }),
    NODE_USE_ENV_PROXY: "1",
    ...firewall?.variables(proxy, own),
  };
}
