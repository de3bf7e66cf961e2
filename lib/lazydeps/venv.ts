import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RunContext } from "../config/home.ts";
import { findVenvs } from "../config/venvs.ts";
import { UsageError } from "../platform/errors.ts";
import { landingPath } from "../platform/paths.ts";
import { namesIn } from "../platform/read.ts";
import { foldedName } from "../supplychain/ecosystems/definition.ts";
import { namedInRecord, siteFoldersOf } from "../supplychain/ecosystems/pypi/installed.ts";

/** A virtual environment. A system's or a conda Python never is one. */
export interface Venv {
  readonly root: string;
  readonly python: string;
  readonly site: string;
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
