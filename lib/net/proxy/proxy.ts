import type { Route } from "../../guards/url/guard.ts";
import { causeOf } from "../../platform/errors.ts";
import { dial, dialDirectly, headOf } from "./dial.ts";
import { authorityOf } from "./hosts.ts";
import { closing, originOf, type ProxyRequest, parseRequest } from "./request.ts";
import type { Listener } from "./wire.ts";
import { Wire } from "./wire.ts";

export interface Refusal {
  readonly destination: string;
  readonly reason: string;
  readonly count: number;
}

interface ProxyOptions {
  /** What its own answers begin with, such as "hermes sandbox". */
  readonly name: string;
  /** The `USER:PASSWORD` that clients must give. A TCP port needs one, since every account on the machine can reach it. */
  readonly login?: string;
  /** How to reach a destination, or why not. */
  readonly routeOf: (origin: URL, request: ProxyRequest) => Promise<Route | string>;
  /** The Unix socket of a server that answers in the destination's place, if there is one for this request. */
  readonly intercept?: ((request: ProxyRequest) => string | undefined) | undefined;
  /** Whether a plain request to a server that is down has its connection broken. A client would take a 502 for the server's. */
  readonly hangsUp?: boolean;
  readonly dial?: typeof dial;
}

/** A command can name any number of hosts. Those past the limit are counted together. */
const MAX_REMEMBERED = 50;
const MAX_CONNECTIONS = 1024;

/** An HTTP and CONNECT proxy: a sandbox's only way out, and the install firewall's way in. Its clients are not trusted. */
export class HttpProxy implements Disposable {
  readonly #options: ProxyOptions;
  readonly #listener: Listener;
  readonly #refusals = new Map<string, Refusal>();
  #connections = 0;

  constructor(at: Parameters<typeof Wire.listen>[0], options: ProxyOptions) {
    this.#options = options;
    this.#listener = Wire.listen(at, async (client) => {
      try {
        if (++this.#connections <= MAX_CONNECTIONS) await this.#serve(client);
      } finally {
        this.#connections--;
      }
    });
  }

  get port(): number | undefined {
    return this.#listener.port;
  }

  refusals(): Refusal[] {
    return [...this.#refusals.values()];
  }

  [Symbol.dispose](): void {
    this.#listener[Symbol.dispose]();
  }

  async #serve(client: Wire): Promise<void> {
    const { name, login, routeOf, intercept } = this.#options;
    const request = parseRequest(await client.readHead());
    if (!request)
      return answer(client, "400 Bad Request", `${name}: this is neither CONNECT nor a request for an http:// URL`);
    if (login !== undefined && !isSameSecret(request.login ?? "", login))
      return answer(client, "407 Proxy Authentication Required", `${name}: wrong password`, [
        'Proxy-Authenticate: Basic realm="hermes"',
      ]);
    const refuse = (status: string, reason: string): Promise<void> => {
      this.#remember(authorityOf(request), reason);
      return answer(client, status, `${name}: ${authorityOf(request)}: ${reason}`);
    };
    const route = await routeOf(originOf(request), request).catch(causeOf);
    if (typeof route === "string") return refuse("403 Forbidden", route);
    const { exchange } = request;
    const standIn = intercept?.(request);
    // Passing it on would send it without TLS.
    if (exchange?.isSecure && !standIn) return refuse("400 Bad Request", "an https:// URL needs CONNECT");
    // Only a known length keeps a second request, for any host, from reaching an upstream proxy.
    if (exchange && exchange.bodyBytes === undefined && route.proxy && !standIn)
      return refuse("411 Length Required", "a plain HTTP body needs a length to pass an upstream proxy");
    const server = await (standIn
      ? dialDirectly({ unix: standIn }, request)
      : (this.#options.dial ?? dial)(route, request)
    ).catch(causeOf);
    if (typeof server === "string" && exchange && this.#options.hangsUp) return client.abort();
    if (typeof server === "string") return refuse("502 Bad Gateway", `allowed, but not reached: ${server}`);
    try {
      if (exchange) return await exchangeOnce(client, server, exchange.bodyBytes);
      await client.write(headOf("HTTP/1.1 200 Connection established", []));
      await client.splice(server);
    } finally {
      server.close();
    }
  }

  #remember(named: string, why: string): void {
    const isKept = this.#refusals.has(named) || this.#refusals.size < MAX_REMEMBERED;
    const [destination, reason] = isKept ? [named, why] : ["others", "too many to list"];
    const count = (this.#refusals.get(destination)?.count ?? 0) + 1;
    this.#refusals.set(destination, { destination, reason, count });
  }
}

async function exchangeOnce(client: Wire, server: Wire, bodyBytes: number | undefined): Promise<void> {
  // A server may answer before it has read the whole body.
  client.pour(server, bodyBytes).catch(() => {});
  for (;;) {
    const [status = "", ...headers] = (await server.readHead()).split("\r\n");
    const isInterim = /^\S+ 1/.test(status);
    await client.write(headOf(status, isInterim ? headers : closing(headers)));
    if (!isInterim) return server.pour(client);
  }
}

/** Digests are compared, so that the time it takes says nothing of the secret. */
function isSameSecret(given: string, secret: string): boolean {
  return Bun.SHA256.hash(given, "hex") === Bun.SHA256.hash(secret, "hex");
}

function answer(client: Wire, status: string, text: string, more: readonly string[] = []): Promise<void> {
  const body = Buffer.from(`${text}\n`);
  const headers = [...more, ...closing(["Content-Type: text/plain; charset=utf-8", `Content-Length: ${body.length}`])];
  return client.write(Buffer.concat([Buffer.from(headOf(`HTTP/1.1 ${status}`, headers)), body]));
}
