import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Settings } from "../config/schema.ts";
import { findProgram } from "../platform/programs.ts";
import { counted } from "../platform/prose.ts";
import { foldedName } from "../supplychain/ecosystems/definition.ts";
import { canonicalVersion } from "../supplychain/ecosystems/table.ts";
import { spelled } from "../supplychain/package.ts";
import { commit, finishPending } from "./_commit.ts";
import { fileChangesOf, type Overwrite, requireWritable } from "./_files.ts";
import type { Addition, Installer, Job } from "./_installer.ts";
import { pipInstaller } from "./_pip.ts";
import { uvInstaller } from "./_uv.ts";
import { vetFor } from "./_vet.ts";
import { withScratch, withVenvLock } from "./_workspace.ts";
import { InstallFailure } from "./errors.ts";
import { type Feature, versionOf } from "./features.ts";
import { closureOf, type Installed, isWhole, statusOf } from "./status.ts";
import type { Change, Ensured, EnsureOptions } from "./types.ts";
import { distributionsIn, type Venv } from "./venv.ts";

/** Repair, resolve, vet, stage, commit. Until the last step, the venv is only read. */
export function transact(
  feature: Feature,
  venv: Venv,
  options: EnsureOptions,
  permitted: () => Promise<Settings>,
): Promise<Ensured> {
  const { home, env, onProgress = () => {} } = options;
  onProgress("Waiting for another install");
  const work = async (): Promise<Ensured> => {
    if (!options.isDryRun) finishPending(venv);
    if (statusOf(feature, distributionsIn(venv.site)).state === "installed")
      return { feature: feature.name, venv: venv.root, changes: [] };
    const settings = await permitted();
    if (!existsSync(venv.python)) throw new InstallFailure("no-venv", `${venv.python} is missing; make the venv anew`);
    if (!options.isDryRun) requireWritable(venv.root);
    const isOffline = options.isOffline ?? false;
    return withScratch(home, venv, (scratch) =>
      install({ feature, venv, env, userHome: home.user, isOffline, scratch }, options, settings),
    );
  };
  return withVenvLock(venv, home, work);
}

async function install(job: Job, options: EnsureOptions, settings: Settings): Promise<Ensured> {
  const { feature, venv, scratch } = job;
  const { home, env, onProgress = () => {} } = options;
  const uv = findProgram("uv", env, [join(home.profile, "bin"), join(home.root, "bin")]);
  const installer = uv ? uvInstaller(uv, job) : pipInstaller(job);
  const vet = vetFor(options, settings);
  const present = distributionsIn(venv.site);

  // Before the resolver too, since that would run the code of a package that has to be built.
  onProgress("Checking the pins");
  await vet(feature.pins.map((pin) => ({ name: pin.name, version: versionOf(pin) })));
  onProgress(`Resolving with ${uv ? "uv" : "pip"}`);
  const additions = await planned(feature, present, installer);
  onProgress(`Checking ${counted(additions.length, "package")}`);
  await vet(additions);
  const changes = additions.map((addition) => changeFor(addition, present));
  const ensured = { feature: feature.name, venv: venv.root, changes };
  if (options.isDryRun) return ensured;
  requireAsked(changes, options);

  onProgress(`Downloading ${counted(additions.length, "package")}`);
  const prefix = join(scratch, "staged");
  await installer.stage(additions, prefix);
  const staged = distributionsIn(join(prefix, relative(venv.root, venv.site)));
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
  const now = distributionsIn(venv.site);
  if (statusOf(feature, now).state === "installed") return { ...ensured, changes: [] };
  if (!Bun.deepEquals(now, present))
    throw new InstallFailure(
      "installer",
      "another program changed the venv meanwhile, so nothing was installed; try again",
    );
  const { removals, overwrites } = fileChangesOf(prefix, staged, present, venv);
  requireAskedToOverwrite(overwrites, options);
  commit(venv, feature.name, prefix, removals);
  return ensured;
}

/** What to install: what the installer would add, and the damaged packages that it takes for installed. */
async function planned(feature: Feature, present: Installed, installer: Installer): Promise<Addition[]> {
  const missing = await installer.resolve(feature.pins.map(({ spec }) => spec));
  const damaged = [...closureOf(feature, present)]
    .filter(([name, found]) => !isWhole(found) && !missing.some((each) => foldedName(each.name) === name))
    .map(([name, { version }]) => `${name}==${version}`);
  const additions = [...missing, ...(damaged.length > 0 ? await installer.resolve(damaged, true) : [])];
  if (additions.length === 0)
    throw new InstallFailure("installer", "the installer finds nothing to do, yet the feature is not whole");
  const unhashed = additions.find(({ hashes }) => hashes.length === 0);
  if (unhashed)
    throw new InstallFailure(
      "unverified",
      `the index gives no SHA-256 for ${spelled(unhashed)}, and the installer is too old to work one out`,
    );
  return additions;
}

function changeFor({ name, version }: Addition, present: Installed): Change {
  const old = present.get(foldedName(name));
  if (!old || isSameVersion(old.version, version)) return { name, version, replaces: undefined };
  if (!existsSync(join(old.folder, "RECORD")))
    throw new InstallFailure("installer", `${old.folder} does not list its files, so it cannot be replaced`);
  return { name, version, replaces: old.version };
}

function isSameVersion(a: string, b: string): boolean {
  return canonicalVersion("PyPI", a) === canonicalVersion("PyPI", b);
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
