import type { Env } from "../../platform/env.ts";
import { UsageError } from "../../platform/errors.ts";
import { isAddress, isInRanges, parseRange } from "./address.ts";
import { hostOf } from "./host.ts";

/** The proxy that the environment names for a URL. Bun would match NO_PROXY against the pinned address, not the name. */
export function proxyFor(url: URL, env: Env): string | undefined {
  const names = [`${url.protocol.slice(0, -1)}_proxy`, "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  const variable = names.find((name) => env[name]);
  if (variable === undefined || isExempt(url, env.no_proxy || env.NO_PROXY || "")) return undefined;
  const value = env[variable] ?? "";
  const proxy = URL.parse(value.includes("://") ? value : `http://${value}`);
  // Going direct instead would sidestep whatever the proxy is there for.
  if (!proxy || !/^https?:$/.test(proxy.protocol))
    throw new UsageError(`${variable} must be an http:// or https:// proxy`);
  return proxy.href;
}

function isExempt(url: URL, noProxy: string): boolean {
  const host = hostOf(url);
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const [, name = entry, onlyPort] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
      if (name === "" || (onlyPort !== undefined && onlyPort !== port)) return false;
      const range = parseRange(name);
      if (range) return isAddress(host) && isInRanges(host, [range]);
      return name === "*" || `.${host}`.endsWith(`.${name.replace(/^\*?\.|\.$/g, "")}`);
    });
}
