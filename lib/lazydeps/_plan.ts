// Works out what an install has to add.
import { foldedName } from "../supplychain/ecosystems/definition.ts";
import { canonicalVersion } from "../supplychain/ecosystems/table.ts";
import { type Addition, type Installer, requireHashes } from "./_installer.ts";
import type { Built } from "./_source.ts";
import { InstallFailure } from "./errors.ts";
import type { Feature } from "./features.ts";
import { closureOf, type Installed, isWhole } from "./status.ts";
import { distributionsIn, type Venv } from "./venv.ts";

interface Situation {
  readonly feature: Feature;
  readonly venv: Venv;
  readonly present: Installed;
  readonly installer: Installer;
}

export function isSameVersion(a: string, b: string): boolean {
  return canonicalVersion("PyPI", a) === canonicalVersion("PyPI", b);
}

/** What is built here, what the installer would add, and the damaged packages that it takes for installed. */
export async function planned(situation: Situation, built: readonly Built[]): Promise<Addition[]> {
  const { feature, venv, present, installer } = situation;
  const own = built.map(({ addition }) => addition);
  const specs = [
    ...feature.pins.filter((pin) => !own.some(({ name }) => name === pin.name)).map(({ spec }) => spec),
    ...built.flatMap(({ requires }) => requires),
  ];
  const missing = specs.length > 0 ? await missingFor(specs, situation) : [];
  const damaged = [...closureOf(feature, present)]
    .filter(([name, found]) => !isWhole(found) && ![...own, ...missing].some((each) => foldedName(each.name) === name))
    .map(([name, { version }]) => `${name}==${version}`);
  const repairs = damaged.length > 0 ? await installer.resolve(damaged, true) : [];
  const additions = [...own, ...requireHashes([...missing, ...repairs])];
  if (additions.length === 0)
    throw new InstallFailure("installer", "the installer finds nothing to do, yet the feature is not whole");
  if (venv.sealed) requireUnshadowed(additions, venv.sealed);
  return additions;
}

/** An installer sees only the venv. So for a target, it is asked again for the versions that are there, if those will do. */
async function missingFor(specs: readonly string[], { venv, present, installer }: Situation): Promise<Addition[]> {
  const newest = await installer.resolve(specs);
  if (!venv.sealed) return newest;
  const inTarget = distributionsIn(venv.site);
  const kept = newest.flatMap(({ name, version }) => {
    const old = inTarget.get(foldedName(name));
    return old && !isSameVersion(old.version, version) ? `${name}==${old.version}` : [];
  });
  const plan = kept.length > 0 ? await installer.resolve([...specs, ...kept]).catch(() => newest) : newest;
  return plan.filter(({ name, version }) => {
    const old = present.get(foldedName(name));
    return !(old && isWhole(old) && isSameVersion(old.version, version));
  });
}

/** Hermes Agent looks in its venv first, so a second copy in the target would never be imported. */
function requireUnshadowed(additions: readonly Addition[], sealed: Venv): void {
  const inVenv = distributionsIn(sealed.site);
  for (const { name, version } of additions) {
    const old = inVenv.get(foldedName(name));
    if (old)
      throw new InstallFailure(
        "installer",
        `it needs ${name} ${version}, but the ${old.version} in ${sealed.root} would hide a copy in HERMES_LAZY_INSTALL_TARGET`,
      );
  }
}
