import type { Settings } from "../config/schema.ts";
import { lazy } from "../platform/lazy.ts";
import { liftingAcks } from "../supplychain/advisories/acks.ts";
import { BUILT_IN_CATALOG } from "../supplychain/advisories/built-in.ts";
import { type Package, spelled } from "../supplychain/package.ts";
import { AdvisorySources } from "../supplychain/sources.ts";
import { Vetter } from "../supplychain/vet.ts";
import { InstallFailure } from "./errors.ts";
import type { EnsureOptions } from "./types.ts";

/** Throws an InstallFailure if any of these is malware, or could not be checked. */
export type Vet = (releases: readonly Pick<Package, "name" | "version">[]) => Promise<void>;

export function vetFor(
  { home, env, now, config, client, isOffline, warn, catalog }: EnsureOptions,
  settings: Settings,
): Vet {
  const failsOpen = settings["security.osv.fail_open"];
  const vetter = lazy(async () => {
    const live =
      isOffline && failsOpen
        ? undefined
        : { config: await config(), home, env, now, client, purpose: "preflight" as const };
    return new Vetter({
      sources: new AdvisorySources(home, settings, catalog ?? BUILT_IN_CATALOG),
      live,
      failsOpen,
      acks: liftingAcks(settings, now),
      warn,
    });
  });
  return async (releases) => {
    const packages = releases.map(
      ({ name, version }): Package => ({ ecosystem: "PyPI", name, version, origin: "registry" }),
    );
    const { advisoriesAgainst, problems, outages } = await (await vetter()).vet(packages);
    const named = packages.flatMap((each) => advisoriesAgainst(each).map(({ id }) => `${spelled(each)} (${id})`));
    if (named.length > 0) throw new InstallFailure("malware", `it would install known malware: ${named.join(", ")}`);
    const [gap] = [...problems, ...outages];
    if (gap) throw new InstallFailure("unverified", `its packages could not be checked: ${gap.path}: ${gap.message}`);
  };
}
