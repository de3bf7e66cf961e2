// The ways through a sandbox's wall: its proxy and its published ports. A sandbox with neither does not load this.

import { join } from "node:path";
import { HttpProxy, type Refusal } from "../net/proxy/proxy.ts";
import type { Env } from "../platform/env.ts";
import type { Mount } from "./layout.ts";
import { publish } from "./ports.ts";
import { PORTS_SOCKET, PROXY_PORT, PROXY_SOCKET, RELAY_PROGRAM } from "./relay.ts";
import { sandboxRoutes } from "./routes.ts";
import type { Network, SandboxRequest } from "./types.ts";

const PROXY_VARIABLES: readonly string[] = [
  ...["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"],
  // These outrank a proxy in a project's own settings.
  ...["npm_config_proxy", "npm_config_https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"],
];

export class Passage implements Disposable {
  /** What the relay needs inside. All of it is read-only. */
  readonly mounts: Mount[] = [{ kind: "import", path: RELAY_PROGRAM, source: process.execPath }];
  /** Shell text that succeeds once the relay is listening. */
  readonly start: string = `{ ${RELAY_PROGRAM} _relay </dev/null 2>/dev/null & } | read -r _`;
  readonly #request: SandboxRequest;
  readonly #proxy: HttpProxy | undefined;
  readonly #listeners = new DisposableStack();

  /** Listens on sockets in `folder`. Throws a Failure if a port is taken. */
  constructor(request: SandboxRequest, folder: string) {
    const { network, published, isOffline } = request;
    this.#request = request;
    const socketAt = (path: string, name: string): string => {
      this.mounts.push({ kind: "import", path, source: join(folder, name) });
      return join(folder, name);
    };
    if (published.length > 0) this.#listeners.use(publish(published, socketAt(PORTS_SOCKET, "ports")));
    if (!network) return;
    const { firewall } = network;
    const routeOf = sandboxRoutes(network, isOffline);
    this.#proxy = new HttpProxy(
      { unix: socketAt(PROXY_SOCKET, "proxy") },
      {
        name: "hermes sandbox",
        routeOf: (origin, asked) => routeOf(origin, firewall?.reachOf(asked)),
        intercept: firewall?.intercept,
      },
    );
    this.#listeners.use(this.#proxy);
    const certificates = firewall?.certificateFolder;
    if (certificates) this.mounts.push({ kind: "import", path: certificates, source: certificates });
  }

  /** The user's variables, among those that lead to the proxy. What is passed by name wins, but not over the firewall. */
  variables(): Env {
    const { network, passed } = this.#request;
    const own = network && proxyVariables(network);
    return { ...network?.firewall?.standIns, ...own, ...passed, ...(network?.firewall && own) };
  }

  refusals(): Refusal[] {
    return this.#proxy?.refusals() ?? [];
  }

  [Symbol.dispose](): void {
    this.#listeners.dispose();
  }
}

/** The variables that send a command's requests to the relay. A server that it starts itself stays reachable. */
function proxyVariables({ hosts, firewall }: Network): Env {
  const proxy = `http://127.0.0.1:${PROXY_PORT}`;
  const own = hosts.reachesLoopback || firewall?.hasLocalRegistry ? "" : "localhost,127.0.0.1,::1";
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, proxy])),
    ...(own && { no_proxy: own, NO_PROXY: own }),
    NODE_USE_ENV_PROXY: "1",
    ...firewall?.variables(proxy, own),
  };
}
