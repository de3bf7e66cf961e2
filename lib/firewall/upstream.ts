import type { Route } from "../guards/url/guard.ts";
import { hostOf, isLocalName, LOOPBACK_ADDRESSES } from "../guards/url/host.ts";
import { proxyFor } from "../guards/url/proxy.ts";
import { bodyOf } from "../net/http/body.ts";
import { Deadlines } from "../net/http/deadlines.ts";
import type { Exchange } from "../net/http/dial.ts";
import { dial } from "../net/http/dial.ts";
import { HttpError } from "../net/http/errors.ts";
import { remembered } from "../platform/lazy.ts";
import { MIB } from "../platform/read.ts";
import type { RegistryAccess, TlsSettings } from "../supplychain/ecosystems/access.ts";
import type { Registries } from "./registries.ts";
import { tlsOptionsOf } from "./trust.ts";

/** A request as a manager made it. */
export type Outgoing = Omit<Exchange, "tls">;

/** How to reach an origin, or why not. */
type Router = (url: URL, access: RegistryAccess | undefined) => Promise<Route | string>;

/** Goes where the manager would have gone by itself: directly, or through its own proxy. */
export const managersRoute: Router = async (url, access) => {
  const proxy = proxyFor(url, access?.proxies ?? {});
  return { url, proxy, addresses: !proxy && isLocalName(hostOf(url)) ? LOOPBACK_ADDRESSES : [] };
};

/** The largest index that is read. npm's largest have about a third of that. */
const MAX_INDEX_BYTES = 256 * MIB;
const SHORT_BYTES = 65_536;
const INDEX_MS = 600_000;
const SILENCE_MS = 120_000;

/** Headers that concern one connection, and not the message. */
export const OF_ONE_HOP: RegExp = /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;

/** Makes the managers' requests in their place. */
export class Upstream {
  readonly #registries: Registries;
  readonly #routeOf: Router;
  readonly #hasIdentity: boolean;
  readonly #tlsOptions: (settings: string) => Bun.TLSOptions = remembered((settings) =>
    tlsOptionsOf(JSON.parse(settings)),
  );

  /** Without `hasIdentity`, no client certificate is presented: a sandboxed command must not get the use of one. */
  constructor(registries: Registries, routeOf: Router, hasIdentity: boolean) {
    this.#registries = registries;
    this.#routeOf = routeOf;
    this.#hasIdentity = hasIdentity;
  }

  /** Sends a request as it is. Throws an HttpError if there is no answer. */
  async send(url: URL, request: Outgoing): Promise<Response> {
    return this.sendBy(
      await this.#routeOf(url, this.#accessFor(url, request)),
      url,
      request,
      this.tlsFor(url, request),
    );
  }

  /** Sends a request to a host that is no registry, for a program that leaves TLS to its proxy. */
  async pass(url: URL, request: Outgoing, settings: TlsSettings): Promise<Response> {
    return this.sendBy(await this.#routeOf(url, this.#registries.accessFor(url)), url, request, settings);
  }

  /** How the manager that made a request would secure it. */
  protected tlsFor(url: URL, request: Outgoing): TlsSettings {
    return this.#accessFor(url, request)?.tlsFor(url) ?? {};
  }

  protected sendBy(route: Route | string, url: URL, request: Outgoing, settings: TlsSettings): Promise<Response> {
    if (typeof route === "string") throw new HttpError("refused", `${url.host}: ${route}`);
    const key = JSON.stringify(this.#hasIdentity ? settings : { ...settings, identity: [] });
    return dial({ ...route, url }, { ...request, tls: url.protocol === "https:" ? this.#tlsOptions(key) : undefined });
  }

  #accessFor(url: URL, { headers }: Outgoing): RegistryAccess | undefined {
    return this.#registries.accessFor(url, headers.get("user-agent") ?? "");
  }

  /** Asks for a whole document. Without its conditions a 304 cannot send the manager back to an unfiltered copy. */
  async get(url: URL, asked: Headers, signal: AbortSignal): Promise<Response> {
    const headers = new Headers([...asked].filter(([name]) => !/^(?:if-.*|range|content-length)$/.test(name)));
    headers.set("accept-encoding", "gzip");
    return this.send(url, { method: "GET", headers, body: undefined, signal });
  }
}

/** A response's whole body, decompressed. Throws past the limit. */
export async function wholeBody(response: Response): Promise<Uint8Array> {
  const { headers } = response;
  const encoding = headers.get("content-encoding");
  // Most are so short that not even a bomb could reach the limit, and streaming them would take longer than all else.
  if (Number(headers.get("content-length") ?? Number.NaN) <= SHORT_BYTES && (encoding === null || encoding === "gzip"))
    return encoding ? Bun.gunzipSync(await response.arrayBuffer()) : response.bytes();
  return Buffer.concat(await Array.fromAsync(bodyOf(response, new Deadlines(INDEX_MS, SILENCE_MS), MAX_INDEX_BYTES)));
}
