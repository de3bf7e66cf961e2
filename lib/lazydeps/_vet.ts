import type { Settings } from "../config/schema.ts";
import { liftingAcks, unacknowledged } from "../supplychain/advisories/acks.ts";
import { BUILT_IN_CATALOG } from "../supplychain/advisories/built-in.ts";
import { type Package, spelled } from "../supplychain/package.ts";
import { AdvisorySources } from "../supplychain/sources.ts";
import { InstallFailure } from "./errors.ts";
import type { EnsureOptions } from "./types.ts";

/** Throws an InstallFailure if any of these is malware, or could not be checked. */
type Vet = (releases: readonly Pick<Package, "name" | "version">[]) => Promise<void>;

export function vetterFor(
  { home, env, now, config, client, isOffline, warn, catalog }: EnsureOptions,
  settings: Settings,
): Vet {
  const sources = new AdvisorySources(home, settings, catalog ?? BUILT_IN_CATALOG);
  const failsOpen = settings["security.osv.fail_open"];
  let isLive = !(isOffline && failsOpen);
  return async (releases) => {
    const packages = releases.map(
      ({ name, version }): Package => ({ ecosystem: "PyPI", name, version, origin: "registry" }),
    );
    const live = isLive ? { config: await config(), home, env, now, client, purpose: "preflight" as const } : undefined;
    const { advisoriesFor, problems, outages } = await sources.lookUp(packages, live);
    const named = packages.flatMap((each) =>
      unacknowledged(advisoriesFor(each), each, liftingAcks(settings, now), sources.catalog).map(
        ({ id }) => `${spelled(each)} (${id})`,
      ),
    );
    if (named.length > 0) throw new InstallFailure("malware", `it would install known malware: ${named.join(", ")}`);
    const [gap] = [...problems, ...(failsOpen ? [] : outages)];
    if (gap) throw new InstallFailure("unverified", `its packages could not be checked: ${gap.path}: ${gap.message}`);
    for (const { message } of outages) warn(`${message}. Only the local advisories were checked.`);
    // One outage is enough to wait for, and to be warned of.
    isLive &&= outages.length === 0;
  };
}
