import { UrlGuard } from "../../lib/guards/url/guard.ts";
import { offlineResolver, systemResolver } from "../../lib/guards/url/resolve.ts";
import { HttpClient } from "../../lib/net/http/client.ts";
import type { Context } from "./context.ts";

/** The URL guard for this run, once its warnings are printed. */
export async function urlGuardFor({ config, home, env, offline, messages }: Context): Promise<UrlGuard> {
  const guard = new UrlGuard(await config(), { home, env, resolver: offline ? offlineResolver : systemResolver });
  for (const warning of guard.warnings) messages.warn(warning);
  return guard;
}

export async function httpClientFor(context: Context): Promise<HttpClient> {
  return new HttpClient(await urlGuardFor(context), context.offline);
}
