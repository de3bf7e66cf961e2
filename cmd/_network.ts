import { HttpClient, offlineResolver, systemResolver, UrlGuard } from "../lib/guards/mod.ts";
import type { Context } from "./_context.ts";

/** The URL guard for this run, once its warnings are printed. */
export async function urlGuardFor({ config, home, env, offline, messages }: Context): Promise<UrlGuard> {
  const guard = new UrlGuard(await config(), { home, env, resolver: offline ? offlineResolver : systemResolver });
  for (const warning of guard.warnings) messages.warn(warning);
  return guard;
}

export async function httpClientFor(context: Context): Promise<HttpClient> {
  return new HttpClient(await urlGuardFor(context), context.offline);
}
