// What runs inside a sandbox, to join its own loopback to the Unix sockets that can cross over.

import { existsSync } from "node:fs";
import { Wire } from "../net/proxy/wire.ts";

export const RELAY_PROGRAM = "/run/hermes/relay";
export const PROXY_SOCKET = "/run/hermes/proxy";
export const PORTS_SOCKET = "/run/hermes/ports";

/** The proxy's port. Any is free in the sandbox's own network; this one is above those that the kernel hands out. */
export const PROXY_PORT = 61_080;

/** Serves whichever of the two sockets the sandbox was given. */
export function startRelay(): void {
  if (existsSync(PROXY_SOCKET))
    Wire.listen({ hostname: "127.0.0.1", port: PROXY_PORT }, async (client) =>
      client.splice(await Wire.connect({ unix: PROXY_SOCKET })),
    );
  // It fails only once hermes has gone.
  if (existsSync(PORTS_SOCKET)) admitVisitors().catch(() => {});
}

/** Keeps one connection waiting outside, on which hermes names the port that the next visitor wants. */
async function admitVisitors(): Promise<never> {
  for (;;) {
    const visitor = await Wire.connect({ unix: PORTS_SOCKET });
    const port = Number(await visitor.readHead());
    Wire.connect({ hostname: "127.0.0.1", port })
      .catch(() => Wire.connect({ hostname: "::1", port }))
      .then((server) => visitor.splice(server))
      .then(
        () => visitor.close(),
        () => visitor.abort(),
      );
  }
}
