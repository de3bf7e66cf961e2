import { isAddress } from "../../guards/url/address.ts";
import type { Route } from "../../guards/url/guard.ts";
import { dialOrder, hostOf } from "../../guards/url/host.ts";
import { causeOf, errorCode } from "../../platform/errors.ts";
import { HttpError } from "./errors.ts";

/** One request, with no redirects left to follow. */
export interface Exchange {
  readonly method: string;
  readonly headers: Headers;
  readonly body: string | AsyncIterable<Uint8Array> | undefined;
  /** Another program's certificates, for a request that is made in its place. */
  readonly tls?: Bun.TLSOptions;
  readonly signal: AbortSignal;
}

/** Failures before anything was sent, after which the host's next address is worth a try. */
const UNREACHABLE: ReadonlySet<string> = new Set([
  "ConnectionRefused",
  "FailedToOpenSocket",
  "ECONNREFUSED",
  "ENETUNREACH",
  "EHOSTUNREACH",
  "EADDRNOTAVAIL",
]);

/** Sends a request to an address that the guard checked. The name is not resolved again, so its answer cannot change. */
export async function dial({ url, addresses, proxy }: Route, exchange: Exchange): Promise<Response> {
  const host = hostOf(url);
  const headers = new Headers(exchange.headers);
  headers.set("host", url.host);
  let failure: unknown;
  for (const target of dialOrder(addresses, host)) {
    const authority = (target.includes(":") ? `[${target}]` : target) + (url.port ? `:${url.port}` : "");
    try {
      return await fetch(`${url.protocol}//${authority}${url.pathname}${url.search}`, {
        ...exchange,
        headers,
        // Stated outright, or NODE_TLS_REJECT_UNAUTHORIZED=0 would switch the check off.
        tls: { rejectUnauthorized: true, ...exchange.tls, ...(isAddress(host) ? {} : { serverName: host }) },
        proxy: proxy === undefined ? false : { url: proxy, respectNoProxy: false },
        redirect: "manual",
        decompress: false,
      });
    } catch (error) {
      failure = error;
      if (!UNREACHABLE.has(errorCode(error) ?? "")) break;
    }
  }
  throw new HttpError(
    "network",
    `could not reach ${url.host}${proxy ? " through the proxy" : ""}: ${networkCause(failure)}`,
  );
}

/** A network error in plain words. Bun's own messages repeat the URL, secrets and all, and advise on its API. */
export function networkCause(error: unknown): string {
  const code = errorCode(error) ?? "";
  if (UNREACHABLE.has(code)) return "connection refused, or no route to it";
  if (code === "ECONNRESET" || code === "ConnectionClosed") return "the connection was cut";
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") return "its certificate is for another name";
  if (/CERT|SIGNATURE|ISSUER/.test(code)) return `its certificate is not trusted (${code})`;
  if (code === "ERR_PROXY_TUNNEL") return "the proxy refused the connection; check its password and its rules";
  if (code === "EPROTO") return "the TLS handshake failed; the port may not speak https";
  if (code.startsWith("Z_")) return "its compressed data is damaged or cut short";
  return code || causeOf(error);
}
