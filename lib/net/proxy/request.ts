import { hostOf } from "../../guards/url/host.ts";
import type { Destination } from "./hosts.ts";
import { authorityOf } from "./hosts.ts";

/** What a client asks of the proxy: a tunnel, or one plain HTTP exchange. */
export interface ProxyRequest extends Destination {
  /** The `USER:PASSWORD` that it signs in to the proxy with. */
  readonly login?: string | undefined;
  readonly exchange?: {
    /** It is for an https:// URL, and leaves TLS to the proxy, as axios does. */
    readonly isSecure: boolean;
    readonly method: string;
    readonly path: string;
    readonly version: string;
    /** Whole lines, with a Host that agrees with the destination. */
    readonly headers: readonly string[];
    /** Undefined for a body that comes in chunks. */
    readonly bodyBytes: number | undefined;
  };
}

const REQUEST_LINE = /^([A-Z]{1,20}) ([!-~]+) (HTTP\/1\.[01])$/;
const HEADER = /^[\w!#$%&'*+.^`|~-]+:[\t -~\x80-\xff]*$/;
const OF_ONE_HOP = /^(?:connection|keep-alive|proxy-[\w-]+|upgrade):/i;

/** These headers for the next hop, which is told that nothing follows. */
export function closing(headers: readonly string[]): string[] {
  return [...headers.filter((line) => !OF_ONE_HOP.test(line)), "Connection: close"];
}

/** Undefined unless every server would read the request alike. */
export function parseRequest(head: string): ProxyRequest | undefined {
  const [first = "", ...headers] = head.split("\r\n");
  const [, method, target = "", version = ""] = REQUEST_LINE.exec(first) ?? [];
  if (method === undefined || !headers.every((line) => HEADER.test(line))) return undefined;
  const isTunnel = method === "CONNECT";
  const [, authority, path = ""] =
    (isTunnel ? /^([^/\\@?#]+:\d+)$/ : /^https?:\/\/(?:[^/\\@?#]*@)?([^/\\@?#]+)([/?][^#]*)?$/i).exec(target) ?? [];
  const isSecure = !isTunnel && /^https:/i.test(target);
  const url = authority === undefined ? null : URL.parse(`${isSecure ? "https" : "http"}://${authority}`);
  if (!url || url.port === "0" || hostOf(url) === "") return undefined;
  const destination = { host: hostOf(url), port: Number(url.port || (isSecure ? 443 : 80)), login: loginIn(headers) };
  if (isTunnel) return destination;

  const framing = headers.filter((line) => /^(?:content-length|transfer-encoding):/i.test(line));
  const [line = "content-length: 0"] = framing;
  const [isKnown, length] = /^(?:content-length:\s*(\d{1,15})|transfer-encoding:\s*chunked)\s*$/i.exec(line) ?? [];
  if (!isKnown || framing.length > 1) return undefined;
  return {
    ...destination,
    exchange: {
      isSecure,
      method,
      version,
      path: path.startsWith("/") ? path : `/${path}`,
      headers: [`Host: ${url.host}`, ...closing(headers.filter((each) => !/^host:/i.test(each)))],
      bodyBytes: length === undefined ? undefined : Number(length),
    },
  };
}

/** The origin that a request is for. A tunnel is taken to carry TLS. */
export function originOf(request: ProxyRequest): URL {
  const isPlain = request.exchange && !request.exchange.isSecure;
  return new URL(`${isPlain ? "http" : "https"}://${authorityOf(request)}`);
}

function loginIn(headers: readonly string[]): string | undefined {
  const [encoded] = headers.flatMap((line) => /^proxy-authorization:\s*basic\s+(\S+)/i.exec(line)?.[1] ?? []);
  return encoded && Buffer.from(encoded, "base64").toString();
}
