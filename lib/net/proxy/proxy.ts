import type { Route, UrlGuard } from "../../guards/url/guard.ts";
import { causeOf } from "../../platform/errors.ts";
import { dial, headOf } from "./dial.ts";
import { authorityOf, type HostList, LOOPBACK } from "./hosts.ts";
import { closing, type ProxyRequest, parseRequest } from "./request.ts";
import { Wire } from "./wire.ts";

export interface Refusal {
  readonly destination: string;
  readonly reason: string;
  readonly count: number;
}

interface Terms {
  readonly hosts: HostList;
  /** Loaded at the first request. */
  readonly guard: () => Promise<UrlGuard>;
  /** Only loopback is dialled. */
  readonly isOffline: boolean;
  readonly dial?: typeof dial;
}

/** A command can name any number of hosts. Those past the limit are counted together. */
const MAX_REMEMBERED = 50;
const MAX_CONNECTIONS = 1024;

/** The only way out of a sandbox: an HTTP and CONNECT proxy on a Unix socket. Its clients are not trusted. */
export class EgressProxy implements Disposable {
  readonly #terms: Terms;
  readonly #listener: Disposable;
  readonly #refusals = new Map<string, Refusal>();
  #connections = 0;

  constructor(socket: string, terms: Terms) {
    this.#terms = terms;
    this.#listener = Wire.listen({ unix: socket }, async (client) => {
      try {
        if (++this.#connections <= MAX_CONNECTIONS) await this.#serve(client);
      } finally {
        this.#connections--;
      }
    });
  }

  refusals(): Refusal[] {
    return [...this.#refusals.values()];
  }

  [Symbol.dispose](): void {
    this.#listener[Symbol.dispose]();
  }

  async #serve(client: Wire): Promise<void> {
    const request = parseRequest(await client.readHead());
    if (!request) return answer(client, "400 Bad Request", "this is neither CONNECT nor a request for an http:// URL");
    const refuse = (status: string, reason: string): Promise<void> => {
      this.#remember(authorityOf(request), reason);
      return answer(client, status, `${authorityOf(request)}: ${reason}`);
    };
    const route = await this.#routeOf(request).catch(causeOf);
    if (typeof route === "string") return refuse("403 Forbidden", route);
    const { exchange } = request;
    // Only a known length keeps a second request, for any host, from reaching an upstream proxy.
    if (exchange && exchange.bodyBytes === undefined && route.proxy)
      return refuse("411 Length Required", "a plain HTTP body needs a length to pass an upstream proxy");
    const server = await (this.#terms.dial ?? dial)(route, request).catch(causeOf);
    if (typeof server === "string") return refuse("502 Bad Gateway", `allowed, but not reached: ${server}`);
    try {
      if (exchange) return await exchangeOnce(client, server, exchange.bodyBytes);
      await client.write(headOf("HTTP/1.1 200 Connection established", []));
      await client.splice(server);
    } finally {
      server.close();
    }
  }

  /** How to reach a destination, or why not. A name that is not listed is never looked up, since a query can carry data. */
  async #routeOf(request: ProxyRequest): Promise<Route | string> {
    const listed = this.#terms.hosts.find(request);
    if (!listed) return "not an allowed host";
    const url = `${request.exchange ? "http" : "https"}://${authorityOf(request)}/`;
    const { route, refusal } = await (await this.#terms.guard()).judge(url, listed === "exactly");
    if (refusal) return refusal.message;
    if (!this.#terms.isOffline) return route;
    const isLoopback = route.addresses.length > 0 && route.addresses.every((each) => LOOPBACK.test(each));
    return isLoopback ? { ...route, proxy: undefined } : "hermes is offline";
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

function answer(client: Wire, status: string, reason: string): Promise<void> {
  const body = Buffer.from(`hermes sandbox: ${reason}\n`);
  const headers = closing(["Content-Type: text/plain; charset=utf-8", `Content-Length: ${body.length}`]);
  return client.write(Buffer.concat([Buffer.from(headOf(`HTTP/1.1 ${status}`, headers)), body]));
}
