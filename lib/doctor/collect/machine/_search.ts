// Where to look for what package managers keep outside any project.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { RunContext } from "../../../config/home.ts";
import { expandTilde } from "../../../config/home.ts";
import { expandedText } from "../../../config/tree.ts";
import { scalarText, valueAt } from "../../../platform/data.ts";
import type { Env } from "../../../platform/env.ts";
import { quietly } from "../../../platform/errors.ts";
import { namesIn } from "../../../platform/read.ts";
import { PNPM_SETTINGS } from "../../../supplychain/ecosystems/npm/settings.ts";
import type { SettingsFormat } from "../../../supplychain/ecosystems/settings.ts";
import { readSettings } from "../../../supplychain/ecosystems/settings.ts";

/** The existing paths that fit one of the patterns, below any of the folders. */
type Under = (folders: readonly (string | undefined)[], ...patterns: string[]) => string[];

/** What the search for each ecosystem starts from. */
export interface Search extends RunContext {
  readonly under: Under;
  readonly data: readonly (string | undefined)[];
  readonly configs: readonly (string | undefined)[];
  readonly caches: readonly (string | undefined)[];
  /** Folders with a `bin` and a `lib`, which any language may be installed in. */
  readonly prefixes: readonly (string | undefined)[];
}

export function searchFrom(where: RunContext): Search {
  const { home, env, cwd } = where;
  const under: Under = (folders, ...patterns) =>
    folders.flatMap((folder) =>
      folder ? patterns.flatMap((pattern) => matching(resolve(cwd, expandTilde(folder, home.user)), pattern)) : [],
    );
  // Whatever was installed before a variable was set is still in the default place.
  const data = [env.XDG_DATA_HOME, "~/.local/share", "~/Library/Application Support", env.LOCALAPPDATA, env.APPDATA];
  const caches = [env.XDG_CACHE_HOME, "~/.cache", "~/Library/Caches", env.LOCALAPPDATA];
  const prefixes = [
    ...["~/.local", "/usr", "/usr/local", "/opt/homebrew", "/opt/local", "/home/linuxbrew/.linuxbrew", env.PREFIX],
    ...under([env.ASDF_DATA_DIR, "~/.asdf", env.MISE_DATA_DIR, ...under(data, "mise")], "installs/*/*"),
    ...under([env.CONDA_PREFIX, "/opt/conda", ...under(["~", "/opt"], ...CONDA_FOLDERS)], ".", "envs/*"),
    ...prefixesOnPath(env),
  ];
  const configs = [
    env.XDG_CONFIG_HOME,
    "~/.config",
    "~/Library/Preferences",
    "~/Library/Application Support",
    env.APPDATA,
  ];
  return { ...where, under, data, configs, caches, prefixes };
}

/** A key's values in a manager's settings, with the environment and without it. */
export function valuesIn({ home, env }: Search, format: SettingsFormat, ...keys: string[]): string[] {
  return [env, {}]
    .flatMap((variables) => readSettings(format, { userHome: home.user, env: variables }))
    .map(({ values }) => expandedText(scalarText(valueAt(values, ...keys) ?? ""), env));
}

export function npmCaches(search: Search): string[] {
  return [
    ...valuesIn(search, PNPM_SETTINGS, "cache"),
    "~/.npm",
    ...search.under([search.env.LOCALAPPDATA], "npm-cache"),
  ];
}

const CONDA_FOLDERS: readonly string[] = [
  "miniconda*",
  "anaconda*",
  "miniforge*",
  "mambaforge",
  "micromamba",
  ".conda",
];

/** The folder above each `bin` on PATH, and above the real files of the interpreters there. */
function prefixesOnPath(env: Env): string[] {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const programs = folders.flatMap((folder) => ["node", "python3"].map((name) => join(folder, name)));
  const real = programs.flatMap((path) => quietly(() => dirname(realpathSync(path))) ?? []);
  return [...folders, ...real].map((folder) => dirname(folder));
}

/** The paths below a folder that fit a pattern in which `*` ends a name. */
function matching(folder: string, pattern: string): string[] {
  const step = (folders: string[], part: string): string[] =>
    folders.flatMap((each) => {
      const names = part.endsWith("*")
        ? quietly(() => namesIn(each))?.filter((name) => name.startsWith(part.slice(0, -1)))
        : [part];
      return (names ?? []).map((name) => join(each, name));
    });
  return pattern
    .split("/")
    .reduce(step, [folder])
    .filter((path) => existsSync(path));
}
