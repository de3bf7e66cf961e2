import type { Route } from "../../guards/url/guard.ts";
import { dialOrder, hostOf } from "../../guards/url/host.ts";
import { authorityOf } from "./hosts.ts";
import type { ProxyRequest } from "./request.ts";
import { originOf } from "./request.ts";
import { Wire } from "./wire.ts";

/** Sends a request on its way, to an address that the guard checked. The name is not resolved again. */
export async function dial({ addresses, proxy }: Route, request: ProxyRequest): Promise<Wire> {
  let failure: unknown;
  for (const host of dialOrder(addresses, request.host)) {
    try {
      return await (proxy
        ? throughProxy(new URL(proxy), { ...request, host })
        : dialDirectly({ hostname: host, port: request.port }, request));
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

/** Connects, and sends the head of a plain HTTP request. */
export async function dialDirectly(to: Parameters<typeof Wire.connect>[0], request: ProxyRequest): Promise<Wire> {
  const { exchange } = request;
  const wire = await Wire.connect(to);
  if (!exchange) return wire;
  const target = (exchange.isSecure ? originOf(request).origin : "") + exchange.path;
  await wire.write(headOf(`${exchange.method} ${target} ${exchange.version}`, exchange.headers));
  return wire;
}

async function throughProxy(proxy: URL, request: ProxyRequest): Promise<Wire> {
  const hostname = hostOf(proxy);
  const isTls = proxy.protocol === "https:";
  const tls = isTls
    ? { rejectUnauthorized: true, ...(!/^[\d.]+$|:/.test(hostname) && { serverName: hostname }) }
    : undefined;
  const wire = await Wire.connect({ hostname, port: Number(proxy.port || (isTls ? 443 : 80)), tls });
  const login = Buffer.from(`${decodeURIComponent(proxy.username)}:${decodeURIComponent(proxy.password)}`);
  const signIn = proxy.username ? [`Proxy-Authorization: Basic ${login.toString("base64")}`] : [];
  const authority = authorityOf(request);
  const { exchange } = request;
  if (exchange) {
    const { method, path, version, headers } = exchange;
    await wire.write(headOf(`${method} http://${authority}${path} ${version}`, [...headers, ...signIn]));
    return wire;
  }
  await wire.write(headOf(`CONNECT ${authority} HTTP/1.1`, [`Host: ${authority}`, ...signIn]));
  const [, status = "nonsense"] = /^HTTP\/1\.[01] (\d{3})/.exec(await wire.readHead()) ?? [];
  if (status.startsWith("2")) return wire;
  wire.abort();
  throw new Error(`the upstream proxy answered ${status}`);
}

export function headOf(first: string, headers: readonly string[]): string {
  return `${[first, ...headers].join("\r\n")}\r\n\r\n`;
}
