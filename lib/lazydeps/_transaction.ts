import { existsSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { Settings } from "../config/schema.ts";
import { findProgram } from "../platform/programs.ts";
import { counted } from "../platform/prose.ts";
import { foldedName } from "../supplychain/ecosystems/definition.ts";
import { commit, finishPending } from "./_commit.ts";
import { fileChangesOf, type Overwrite } from "./_files.ts";
import type { Addition, Installer, Job } from "./_installer.ts";
import { pipInstaller } from "./_pip.ts";
import { isSameVersion, planned } from "./_plan.ts";
import { type Built, fetchSource, type Source } from "./_source.ts";
import { createTarget, requireCreatable, stampFor } from "./_target.ts";
import { uvInstaller } from "./_uv.ts";
import { type Vet, vetFor } from "./_vet.ts";
import { withScratch, withVenvLock } from "./_workspace.ts";
import { InstallFailure } from "./errors.ts";
import { type Feature, type Pin, versionOf } from "./features.ts";
import { closureOf, type Installed, isWhole, statusOf } from "./status.ts";
import type { Change, Ensured, EnsureOptions } from "./types.ts";
import { distributionsIn, packagesOf, placesOf, type Venv } from "./venv.ts";

/** Repair, resolve, vet, stage, commit. Until the last step, the venv is only read. */
export function transact(
  feature: Feature,
  venv: Venv,
  options: EnsureOptions,
  permitted: () => Promise<Settings>,
): Promise<Ensured> {
  const { home, env, onProgress = () => {} } = options;
  // A target may not exist yet, so it is the venv that is locked.
  const real = venv.sealed ?? venv;
  onProgress("Waiting for another install");
  const work = async (): Promise<Ensured> => {
    if (!options.isDryRun) finishPending(venv);
    if (statusOf(feature, packagesOf(venv)).state === "installed")
      return { feature: feature.name, ...placesOf(venv), changes: [] };
    const settings = await permitted();
    if (!existsSync(venv.python)) throw new InstallFailure("no-venv", `${venv.python} is missing; make the venv anew`);
    if (!options.isDryRun) requireCreatable(venv.root);
    const isOffline = options.isOffline ?? false;
    return withScratch(home, real, (scratch) =>
      install(
        feature,
        venv,
        { venv: real, env, userHome: home.user, isOffline, scratch },
        options,
        vetFor(options, settings),
      ),
    );
  };
  return withVenvLock(real, home, work);
}

async function install(feature: Feature, venv: Venv, job: Job, options: EnsureOptions, vet: Vet): Promise<Ensured> {
  const { home, env, onProgress = () => {} } = options;
  const uv = findProgram("uv", env, [join(home.profile, "bin"), join(home.root, "bin")]);
  const installerFor = (each: Job): Installer => (uv ? uvInstaller(uv, each) : pipInstaller(each));
  const installer = installerFor(job);
  const stamp = venv.sealed && (await stampFor(venv, job));
  const present = packagesOf(venv);
  const vettedPlan = async (built: readonly Built[]): Promise<[Addition[], Ensured]> => {
    onProgress(`Resolving with ${uv ? "uv" : "pip"}`);
    const additions = await planned({ feature, venv, present, installer }, built);
    onProgress(`Checking ${counted(additions.length, "package")}`);
    await vet(additions);
    const changes = additions.map((addition) => changeFor(addition, present));
    if (!options.isDryRun) requireAsked(changes, options);
    return [additions, { feature: feature.name, ...placesOf(venv), changes }];
  };

  onProgress("Checking the pins");
  await vet(feature.pins.map((pin) => ({ name: pin.name, version: versionOf(pin) })));
  const sources: Source[] = [];
  for (const pin of pinsToBuild(feature, present)) {
    onProgress(`Checking the build tools of ${pin.name}`);
    sources.push(await fetchSource(pin, { job, installerFor, vet }));
  }
  const declared = await vettedPlan(sources);
  if (options.isDryRun) return declared[1];
  const built: Built[] = [];
  for (const { addition, build } of sources) {
    onProgress(`Building ${addition.name}`);
    built.push(await build());
  }
  // A wheel may need more than its source declared.
  const [additions, ensured] = built.length > 0 ? await vettedPlan(built) : declared;

  onProgress(`Downloading ${counted(additions.length, "package")}`);
  const prefix = join(job.scratch, "staged");
  await installer.stage(additions, prefix, venv.sealed ? "target" : "prefix");
  const staged = distributionsIn(join(prefix, relative(venv.root, venv.site)));
  // With this record it would pass for a local package, which no advisory is matched against.
  for (const { folder } of staged.values()) rmSync(join(folder, "direct_url.json"), { force: true });
  requireExactly(additions, staged);
  const after = new Map([...present, ...staged]);
  if (statusOf(feature, after).state !== "installed")
    throw new InstallFailure(
      "installer",
      "the installer left out a package that it needs; look at the installer's settings",
    );
  // What the venv has already, and the feature is about to rely on.
  const relied = [...closureOf(feature, after)].filter(([name]) => !staged.has(name));
  await vet(relied.map(([name, { version }]) => ({ name, version })));

  // The lock does not hold back pip or uv, and the plan is only good for the venv it saw.
  const now = packagesOf(venv);
  if (statusOf(feature, now).state === "installed") return { ...ensured, changes: [] };
  if (!Bun.deepEquals(now, present))
    throw new InstallFailure(
      "installer",
      "another program changed the venv meanwhile, so nothing was installed; try again",
    );
  const { removals, overwrites } = fileChangesOf(prefix, staged, present, venv);
  requireAskedToOverwrite(overwrites, options);
  if (stamp) createTarget(venv, stamp);
  commit(venv, feature.name, prefix, removals);
  return ensured;
}

/** The pins that have no wheel, and are not there yet. */
function pinsToBuild(feature: Feature, present: Installed): Pin[] {
  const isThere = (pin: Pin): boolean => {
    const found = present.get(foldedName(pin.name));
    return found !== undefined && isWhole(found) && isSameVersion(found.version, versionOf(pin) ?? "");
  };
  return feature.pins.filter((pin) => feature.builds.includes(pin.name) && !isThere(pin));
}

function changeFor({ name, version }: Addition, present: Installed): Change {
  const old = present.get(foldedName(name));
  if (!old || isSameVersion(old.version, version)) return { name, version, replaces: undefined };
  if (!existsSync(join(old.folder, "RECORD")))
    throw new InstallFailure("installer", `${old.folder} does not list its files, so it cannot be replaced`);
  return { name, version, replaces: old.version };
}

function requireAsked(changes: readonly Change[], { mayReplace }: EnsureOptions): void {
  const replacing = changes.flatMap(({ name, version, replaces }) =>
    replaces ? [`${name} ${replaces} with ${version}`] : [],
  );
  if (replacing.length > 0 && !mayReplace)
    throw new InstallFailure(
      "needs-upgrade",
      `it would replace ${replacing.join(", ")}. --dry-run shows the plan, and --upgrade carries it out`,
    );
}

function requireAskedToOverwrite(overwrites: readonly Overwrite[], { mayReplace }: EnsureOptions): void {
  const [first] = overwrites;
  if (!first || mayReplace) return;
  const whose = first.owner ? `, which belongs to ${first.owner}` : "";
  const more = overwrites.length > 1 ? `, and ${counted(overwrites.length - 1, "other file")}` : "";
  throw new InstallFailure("needs-upgrade", `it would overwrite ${first.path}${whose}${more}. --upgrade allows that`);
}

/** Throws unless what was staged is what was vetted. An installer's own settings can add to a command line. */
function requireExactly(additions: readonly Addition[], staged: Installed): void {
  const isStaged = ({ name, version }: Addition): boolean =>
    isSameVersion(staged.get(foldedName(name))?.version ?? "", version);
  if (staged.size !== additions.length || !additions.every(isStaged))
    throw new InstallFailure("installer", "the installer did not produce exactly the packages that were checked");
}
