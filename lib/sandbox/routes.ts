import type { Route } from "../guards/url/guard.ts";
import { destinationOf, LOOPBACK } from "../net/proxy/hosts.ts";
import type { Network } from "./types.ts";

/** How a sandbox's proxy reaches a destination, or why not. A name that is not listed is never looked up, since a query can carry data. */
export function sandboxRoutes(
  { hosts, guard }: Pick<Network, "hosts" | "guard">,
  isOffline: boolean,
): (url: URL) => Promise<Route | string> {
  return async (url) => {
    const listed = hosts.find(destinationOf(url));
    if (!listed) return "not an allowed host";
    const { route, refusal } = await (await guard()).judge(`${url.origin}/`, listed === "exactly");
    if (refusal) return refusal.message;
    if (!isOffline) return route;
    const isLoopback = route.addresses.length > 0 && route.addresses.every((each) => LOOPBACK.test(each));
    return isLoopback ? { ...route, proxy: undefined } : "hermes is offline";
  };
}
