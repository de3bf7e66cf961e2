import { AdvisorySources, type LiveSetting } from "../lib/supplychain/mod.ts";
import type { Context } from "./_context.ts";

export async function sourcesFor({ home, config }: Context): Promise<AdvisorySources> {
  return new AdvisorySources(home, (await config()).settings);
}

/** What it takes to ask OSV's API. The HTTP client is loaded only if the cache has no answer. */
export async function liveFor(context: Context, purpose: LiveSetting["purpose"]): Promise<LiveSetting> {
  const { home, env, now } = context;
  const client: LiveSetting["client"] = async () => (await import("./_network.ts")).httpClientFor(context);
  return { config: await context.config(), home, env, now, client, purpose };
}
