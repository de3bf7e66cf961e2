import { resolve } from "node:path";
import { spanMs } from "../../lib/config/values.ts";
import { UsageError } from "../../lib/platform/errors.ts";
import { isPresent } from "../../lib/platform/paths.ts";
import { liftingAcks } from "../../lib/supplychain/advisories/acks.ts";
import { BUILT_IN_CATALOG } from "../../lib/supplychain/advisories/built-in.ts";
import type { LiveSetting } from "../../lib/supplychain/osv/live.ts";
import { AdvisorySources } from "../../lib/supplychain/sources.ts";
import { Vetter } from "../../lib/supplychain/vet.ts";
import type { Context } from "./context.ts";

export const ADVISORIES_FLAG = {
  advisories: {
    valueHint: "FILE",
    repeats: true,
    description: "For this run, also check against this OSV JSON or list",
  },
} as const;

/**
 * Opens the advisory sources, with `files` among the team's, and starts the feed's refresh if one is due.
 * This run uses the feed as it is.
 */
export async function sourcesFor(context: Context, files: readonly string[] = []): Promise<AdvisorySources> {
  const { settings } = await context.config();
  const given = files.map((file) => {
    const path = resolve(context.cwd, file);
    if (file === "" || !isPresent(path)) throw new UsageError(`--advisories ${file}: no such file or folder`);
    return path;
  });
  const paths = { "security.advisory_paths": [...settings["security.advisory_paths"], ...given] };
  const sources = new AdvisorySources(context.home, { ...settings, ...paths }, BUILT_IN_CATALOG);
  if (spanMs(settings["security.auto_update"]) > 0) await (await import("./refresh.ts")).refreshIfDue(context);
  return sources;
}

/** What it takes to ask OSV's API. The HTTP client is loaded only if the cache has no answer. */
export async function liveFor(context: Context, purpose: LiveSetting["purpose"]): Promise<LiveSetting> {
  const { home, env, now } = context;
  const client: LiveSetting["client"] = async () => (await import("./network.ts")).httpClientFor(context);
  return { config: await context.config(), home, env, now, client, purpose };
}

/** The vetter for this run. With `live`, OSV's API is asked too, unless hermes is offline and may fail open. */
export async function vetterFor(context: Context, reach: "local" | "live"): Promise<Vetter> {
  const { settings } = await context.config();
  const failsOpen = settings["security.osv.fail_open"];
  const isLive = reach === "live" && !(context.offline && failsOpen);
  return new Vetter({
    sources: await sourcesFor(context),
    live: isLive ? await liveFor(context, "preflight") : undefined,
    failsOpen,
    acks: liftingAcks(settings, context.now),
    warn: context.messages.warn,
  });
}
