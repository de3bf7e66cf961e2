/** Which URLs may be fetched. */

export { isAddress, isMetadataHost } from "./address.ts";
export { type Route, UrlGuard } from "./guard.ts";
export { dialOrder, hostOf } from "./host.ts";
export { lookalikeReason } from "./lookalike.ts";
export { offlineResolver, systemResolver } from "./resolve.ts";
