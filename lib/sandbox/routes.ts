import type { Boundary } from "../firewall/sandboxed/upstream.ts";
import { destinationOf, LOOPBACK } from "../net/proxy/hosts.ts";
import type { Network } from "./types.ts";

export const NOT_ALLOWED = "not an allowed host";

/** How a sandbox's proxy reaches a destination, or why not. A name that is not listed is never looked up, since a query can carry data. */
export function sandboxRoutes(
  { hosts, guard }: Pick<Network, "hosts" | "guard">,
  isOffline: boolean,
): Boundary["routeOf"] {
  return async (url, reach) => {
    const listed = hosts.find(destinationOf(url));
    if (!listed && !reach) return NOT_ALLOWED;
    const mayBePrivate = listed === "exactly" || reach === "private";
    const { route, refusal } = await (await guard()).judge(`${url.origin}/`, mayBePrivate);
    if (refusal) return refusal.message;
    if (!isOffline) return route;
    const isLoopback = route.addresses.length > 0 && route.addresses.every((each) => LOOPBACK.test(each));
    return isLoopback ? { ...route, proxy: undefined } : "hermes is offline";
  };
}
