import type { SetupSite } from "../../lib/setup/protection.ts";
import { BUILT_IN_CATALOG } from "../../lib/supplychain/advisories/built-in.ts";
import { AdvisorySources } from "../../lib/supplychain/sources.ts";
import type { Context } from "./context.ts";

export function setupSiteFor(context: Context): SetupSite {
  const { home, env, cwd, now, config } = context;
  // Not sourcesFor, which may start a refresh: neither command should race with one of its own.
  const sources = async (): Promise<AdvisorySources> =>
    new AdvisorySources(home, (await config()).settings, BUILT_IN_CATALOG);
  return { home, env, cwd, now, config, sources, executable: process.execPath, isProject: false };
}
