import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RunContext } from "../config/home.ts";
import { findVenvs } from "../config/venvs.ts";
import { UsageError } from "../platform/errors.ts";
import { landingPath } from "../platform/paths.ts";
import { MIB, namesIn, readTextIfPresent } from "../platform/read.ts";
import { foldedName } from "../supplychain/ecosystems/definition.ts";
import { namedInRecord, siteFoldersOf } from "../supplychain/ecosystems/pypi/installed.ts";

/** A virtual environment. A system's or a conda Python never is one. */
export interface Venv {
  readonly root: string;
  readonly python: string;
  readonly site: string;
  /** Set if this is only a folder of packages, which Hermes Agent adds to that venv's. */
  readonly sealed?: Venv;
}

export interface Distribution {
  readonly version: string;
  /** Its `.dist-info` or `.egg-info`. */
  readonly folder: string;
}

function venvAt(folder: string): Venv | undefined {
  if (!existsSync(join(folder, "pyvenv.cfg"))) return undefined;
  const root = landingPath(folder);
  const [site] = siteFoldersOf(root).filter((each) => each !== root);
  const python = process.platform === "win32" ? join(root, "Scripts", "python.exe") : join(root, "bin", "python");
  return site === undefined ? undefined : { root, python, site };
}

/** The named venv, or else Hermes Agent's, or else the active one. Throws a UsageError if the named one is no venv. */
export function findVenv(named: string | undefined, { home, env, cwd }: RunContext): Venv | undefined {
  if (named !== undefined) {
    const venv = named === "" ? undefined : venvAt(resolve(cwd, named));
    if (!venv) throw new UsageError(`${named}: not a virtual environment. hermes installs nowhere else`);
    return venv;
  }
  const { folders } = findVenvs(home, { ...env, VIRTUAL_ENV: undefined, CONDA_PREFIX: undefined }, cwd);
  const active = env.VIRTUAL_ENV ? [resolve(cwd, env.VIRTUAL_ENV)] : [];
  return [...folders, ...active].values().map(venvAt).find(Boolean);
}

/** Where installs go: the folder that HERMES_LAZY_INSTALL_TARGET names, or else the venv itself. */
export function findDestination(named: string | undefined, context: RunContext): Venv | undefined {
  const venv = findVenv(named, context);
  const target = context.env.HERMES_LAZY_INSTALL_TARGET?.trim();
  if (!venv || !target) return venv;
  const root = landingPath(resolve(context.cwd, target));
  return root === venv.site ? venv : { root, site: root, python: venv.python, sealed: venv };
}

/** A destination as reports name it. */
export function placesOf({ root, sealed }: Venv): { venv: string; target?: string } {
  return sealed ? { venv: sealed.root, target: root } : { venv: root };
}

export function stampFile({ root }: Venv): string {
  return join(root, ".python-abi");
}

/** The Python that a target was filled for, such as `3.11:.cpython-311-x86_64-linux-gnu.so`. Empty if it does not say. */
export function stampOf(target: Venv): string {
  return readTextIfPresent(stampFile(target), MIB)?.trim() ?? "";
}

/** What Hermes Agent can import. The venv's packages hide the target's, and those for another Python do not count. */
export function packagesOf(venv: Venv): Map<string, Distribution> {
  if (!venv.sealed) return distributionsIn(venv.site);
  const [python] = /\d+\.\d+(?=t?\/site-packages$)/.exec(venv.sealed.site) ?? [];
  const stamp = stampOf(venv);
  const isStale = python && stamp && !stamp.startsWith(`${python}:`);
  return new Map([...(isStale ? [] : distributionsIn(venv.site)), ...distributionsIn(venv.sealed.site)]);
}

/** What a site folder holds, by canonical name. Only the folder is listed; Python is not started. */
export function distributionsIn(site: string): Map<string, Distribution> {
  return new Map(
    namesIn(site).flatMap((entry): [string, Distribution][] => {
      if (!/\.(?:dist|egg)-info$/.test(entry)) return [];
      const [name, version = "0"] = namedInRecord(entry);
      return [[foldedName(name), { version, folder: join(site, entry) }]];
    }),
  );
}

/** The folder of an install in progress. It exists only while files are moved in, or after that was cut short. */
export function pendingFolder({ root }: Venv): string {
  return join(root, ".hermes-pending");
}
