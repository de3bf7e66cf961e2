// Makes a sandboxed manager's requests. It lets only reads through to a registry, and adds the login on this side.

import type { Route } from "../../guards/url/guard.ts";
import { authorityOf, destinationOf } from "../../net/proxy/hosts.ts";
import type { Login } from "../../supplychain/ecosystems/logins.ts";
import { refusal } from "../answers.ts";
import { pathParts } from "../protocols/protocol.ts";
import { releaseFileAt } from "../protocols/table.ts";
import type { Registries } from "../registries.ts";
import { type Outgoing, Upstream } from "../upstream.ts";
import { withoutEcho } from "./echo.ts";
import { type Grant, STAND_IN } from "./grants.ts";
import { type PackageRead, packageReadAt } from "./reads.ts";

/** Where a destination that the user did not list may lie: anywhere but at a metadata address, or only on the internet. */
export type Reach = "private" | "public";

/** A sandbox's rules for what may be reached. */
export interface Boundary {
  /** Whether the user has allowed a host by name, for any request. */
  readonly lists: (url: URL) => boolean;
  /** How to reach a destination, or why not. Without `reach`, it has to be listed. */
  readonly routeOf: (url: URL, reach?: Reach) => Promise<Route | string>;
}

/** The headers that go along with a login. Another might change what the request means, as X-HTTP-Method-Override does. */
const HARMLESS = /^(?:accept|user-agent|if-none-match|if-modified-since)$/;
const AUDIT = /\/-\/npm\/v1\/security\/[\w/]+$/;
const MAX_REDIRECTS = 5;

export class SandboxedUpstream extends Upstream {
  readonly #grants: readonly Grant[];
  readonly #boundary: Boundary;
  /** What the user can do about the latest request that failed here. */
  advice: string | undefined;

  constructor(registries: Registries, grants: readonly Grant[], boundary: Boundary) {
    super(registries, (url) => boundary.routeOf(url), false);
    this.#grants = grants;
    this.#boundary = boundary;
  }

  /** Undefined if the origin is no registry of this run. */
  reachOf({ origin }: URL): Reach | undefined {
    const grants = this.#grants.filter(({ url }) => url.origin === origin);
    return grants.length === 0 ? undefined : grants.some(({ isOwn }) => isOwn) ? "private" : "public";
  }

  override async send(url: URL, request: Outgoing): Promise<Response> {
    const { method, body } = request;
    const headers = new Headers([...request.headers].filter(([, value]) => !value.endsWith(STAND_IN)));
    if ((method === "GET" || method === "HEAD") && !body) return this.#read(url, { ...request, headers });
    if (this.#boundary.lists(url) || (method === "POST" && AUDIT.test(url.pathname)))
      return this.#send(url, { ...request, headers }, this.reachOf(url));
    this.advice = `The sandbox only reads from ${url.host}. To send it more, without your token, add --allow-host ${url.host}`;
    return refusal(403, `the sandbox only reads from ${url.host}`);
  }

  async #read(url: URL, request: Outgoing): Promise<Response> {
    const signed = this.#loginFor(url);
    const reply = await (signed ? this.#sendSigned(url, request, signed) : this.#send(url, request, this.reachOf(url)));
    const isWithheld = this.#grants.some((grant) => grant.isWithheld && packageReadAt(url, grant));
    if (!signed && isWithheld && [401, 403, 404].includes(reply.status))
      this.advice = `Only the project's files send a token to ${url.host}, so hermes did not. If you trust that registry, add its URL to security.firewall.registries`;
    else if (!signed && reply.status === 401 && request.method === "GET")
      this.advice = `${url.host} wants a token, and your settings have none for this request. To hand the sandbox one, use --env NAME`;
    // Or npm would fall back on its cache whenever the registry is out of reach.
    if (!releaseFileAt(url)) reply.headers.set("cache-control", "no-cache, max-age=0, must-revalidate");
    return releaseFileAt(url) ? this.#follow(url, request, reply) : reply;
  }

  #loginFor(url: URL): Signed | undefined {
    const parts = pathParts(url);
    const found = this.#grants.flatMap((grant) => {
      const read = packageReadAt(url, grant);
      const login = grant.logins.find(({ owner }) => owner === undefined || parts.includes(owner));
      return read && login ? { grant, read, login } : [];
    });
    return found.sort((a, b) => b.grant.url.href.length - a.grant.url.href.length)[0];
  }

  async #sendSigned(url: URL, request: Outgoing, { grant, read, login }: Signed): Promise<Response> {
    const { kind } = read;
    const isPassed = (name: string): boolean => HARMLESS.test(name) || (kind === "file" && name === "range");
    const headers = new Headers([...request.headers].filter(([name]) => isPassed(name)));
    headers.set("authorization", login.authorization);
    headers.set("accept-encoding", kind === "index" ? "gzip" : "identity");
    const target = kind === "index" ? new URL(url.origin + url.pathname) : url;
    const route = await this.#boundary.routeOf(url, this.reachOf(url));
    const reply = await this.sendBy(route, target, { ...request, headers }, grant.tlsFor(url));
    return withoutEcho(reply, request.method, login, read);
  }

  /** Follows a file to the store that a registry keeps it in, which the sandbox cannot reach. No login goes along. */
  async #follow(start: URL, request: Outgoing, first: Response): Promise<Response> {
    const headers = new Headers([...request.headers].filter(([name]) => HARMLESS.test(name) || name === "range"));
    let [url, reply] = [start, first];
    for (let count = 0; count < MAX_REDIRECTS; count++) {
      const location = reply.status >= 300 && reply.status < 400 ? reply.headers.get("location") : null;
      const next = location === null ? null : URL.parse(location, url.href);
      // What the manager can reach, and may have to be vetted or signed, is left for it to ask.
      if (!next || (this.reachOf(next) && releaseFileAt(next)) || this.#boundary.lists(next)) break;
      await reply.body?.cancel();
      const reach = this.reachOf(next.hostname === start.hostname ? start : next) ?? "public";
      [url, reply] = [next, await this.#send(next, { ...request, headers }, reach)];
    }
    return reply;
  }

  async #send(url: URL, request: Outgoing, reach: Reach | undefined): Promise<Response> {
    const route = await this.#boundary.routeOf(url, reach);
    if (typeof route === "string")
      this.advice = `If the install needs that host, add --allow-host ${authorityOf(destinationOf(url))}`;
    return this.sendBy(route, url, request, this.tlsFor(url, request));
  }
}

interface Signed {
  readonly grant: Grant;
  readonly read: PackageRead;
  readonly login: Login;
}
