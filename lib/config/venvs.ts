import { join, resolve } from "node:path";
import * as v from "valibot";
import { check, parseJson } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { noting } from "../platform/errors.ts";
import { MIB, namesIn, readTextIfPresent } from "../platform/read.ts";
import type { Home } from "./home.ts";

/** Places that may hold a Python environment, and the records of them that could not be read. */
interface Venvs {
  readonly folders: string[];
  readonly problems: { path: string; message: string }[];
}

const InstallFacts = v.object({
  packages: v.optional(v.object({ venv: v.optional(v.object({ environment: v.optional(v.string()) })) })),
});

/** Where Hermes Agent's installers put its code. */
export function agentCheckouts({ profile, root }: Home, env: Env): string[] {
  const named = env.HERMES_INSTALL_DIR ? [env.HERMES_INSTALL_DIR] : [];
  return [
    ...named,
    join(profile, "hermes-agent"),
    join(root, "hermes-agent"),
    "/usr/local/lib/hermes-agent",
    "/opt/hermes",
  ];
}

/** The active environment, and everywhere that Hermes Agent's installers put its own. Not all of them exist. */
export function findVenvs(home: Home, env: Env, cwd: string): Venvs {
  const recorded = recordedVenvs(join(home.root, "installs"));
  const folders = [
    env.VIRTUAL_ENV,
    env.CONDA_PREFIX,
    ...recorded.folders,
    ...agentCheckouts(home, env).flatMap((checkout) => [join(checkout, "venv"), join(checkout, ".venv")]),
    env.HERMES_LAZY_INSTALL_TARGET,
    "/opt/data/lazy-packages",
    // The same folder, as the container's host sees it.
    join(home.root, "lazy-packages"),
  ];
  const absolute = folders.flatMap((folder) => (folder ? [resolve(cwd, folder)] : []));
  return { folders: [...new Set(absolute)], problems: recorded.problems };
}

/** The environments named in `installs/<key>/facts.json`, where newer installs record their live one. */
function recordedVenvs(installs: string): Venvs {
  const venvs: Venvs = { folders: [], problems: [] };
  for (const key of noting(venvs.problems, installs, () => namesIn(installs)) ?? []) {
    const install = join(installs, key);
    const path = join(install, "facts.json");
    const read = (): unknown => parseJson(readTextIfPresent(path, 4 * MIB) ?? "{}");
    const name = noting(venvs.problems, path, () => check(InstallFacts, read()))?.packages?.venv?.environment;
    if (name) venvs.folders.push(resolve(install, name), resolve(install, "environments", name));
  }
  return venvs;
}
