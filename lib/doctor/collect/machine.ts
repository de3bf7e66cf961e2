import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { expandTilde } from "../../config/home.ts";
import { expandedText } from "../../config/tree.ts";
import { scalarText, valueAt } from "../../platform/data.ts";
import type { Env } from "../../platform/env.ts";
import { quietly } from "../../platform/errors.ts";
import { distinctFiles } from "../../platform/paths.ts";
import { namesIn } from "../../platform/read.ts";
import { BUN_SETTINGS, PNPM_SETTINGS } from "../../supplychain/ecosystems/npm/settings.ts";
import type { SettingsFormat } from "../../supplychain/ecosystems/settings.ts";
import { readSettings } from "../../supplychain/ecosystems/settings.ts";

/** Where packages are installed outside any project. Every folder exists. */
interface MachineScope {
  /** Folders that are laid out as a node_modules is. */
  readonly modules: string[];
  /** Python environments and site folders. */
  readonly venvs: string[];
  /** Folders of editor extensions. */
  readonly extensions: string[];
}

/** The existing paths that fit one of the patterns, below any of the folders. */
type Under = (folders: readonly (string | undefined)[], ...patterns: string[]) => string[];

/** What the search for each ecosystem starts from. */
interface Search extends RunContext {
  readonly under: Under;
  readonly data: readonly (string | undefined)[];
  readonly caches: readonly (string | undefined)[];
  /** Folders with a `bin` and a `lib`, which any language may be installed in. */
  readonly prefixes: readonly (string | undefined)[];
}

/** Found by the tools' defaults, variables and settings. No package manager is asked. */
export function machineScope(where: RunContext): MachineScope {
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
  const search = { ...where, under, data, caches, prefixes };
  return {
    modules: distinctFiles(nodePlaces(search)),
    venvs: distinctFiles(pythonPlaces(search)),
    extensions: distinctFiles(editorPlaces(search)),
  };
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

function nodePlaces({ home, env, under, data, caches, prefixes }: Search): string[] {
  const config = [env.XDG_CONFIG_HOME, "~/.config", "~/Library/Preferences"];
  const valuesOf = (format: SettingsFormat, ...keys: string[]): string[] =>
    [env, {}]
      .flatMap((variables) => readSettings(format, { userHome: home.user, env: variables }))
      .map(({ values }) => expandedText(scalarText(valueAt(values, ...keys) ?? ""), env));
  // pnpm's settings take in npm's.
  const setting = (key: string): string[] => valuesOf(PNPM_SETTINGS, key);
  const pnpmHomes = [env.PNPM_HOME, "~/Library/pnpm", ...under(data, "pnpm")];
  const bunHomes = [env.BUN_INSTALL, "~/.bun", ...under(caches, ".bun")];

  const nodes = [
    ...[...setting("prefix"), ...prefixes, env.N_PREFIX, join(home.root, "node")],
    ...under(["~"], ".npm*", ".node", "n", ".nodenv/versions/*"),
    ...under([env.NVM_DIR, "~/.nvm", ...under([...config, ...data], "nvm")], "versions/node/*", "v*"),
    ...under([env.FNM_DIR, "~/.fnm", ...under(data, "fnm")], "node-versions/*/installation"),
    ...under([env.VOLTA_HOME, "~/.volta"], "tools/image/node/*", "tools/image/packages/*", "tools/image/packages/*/*"),
    ...under(pnpmHomes, "nodejs/*"),
  ];
  return [
    ...under(nodes, "lib/node_modules"),
    ...under([env.APPDATA], "npm/node_modules"),
    ...under(["~"], "node_modules", ".node_modules", ".yarn/global/node_modules"),
    ...under(
      [...setting("cache"), "~/.npm", ...under([env.LOCALAPPDATA], "npm-cache")],
      "_npx/*/node_modules",
      "_npx/*/lib/node_modules",
    ),
    ...under(
      [...setting("global-dir"), "~/.pnpm-global", ...under(pnpmHomes, "global")],
      "*/node_modules",
      "*/.pnpm/*/node_modules",
      "*/*/node_modules",
    ),
    ...under(caches, "pnpm/dlx/*/*/node_modules"),
    ...under([...config, ...data], "yarn/global/node_modules"),
    ...under(bunHomes, "install/global/node_modules", "install/cache"),
    ...under([env.BUN_INSTALL_GLOBAL_DIR, ...valuesOf(BUN_SETTINGS, "globalDir")], "node_modules"),
    ...under([env.BUN_INSTALL_CACHE_DIR, ...valuesOf(BUN_SETTINGS, "cache", "dir")], "."),
    ...under([env.TMPDIR || "/tmp"], "bunx-*/node_modules", "bunx-*/*/node_modules"),
  ];
}

function pythonPlaces({ env, under, data, caches, prefixes }: Search): string[] {
  const pythons = [
    ...[env.PYTHONUSERBASE, ...prefixes],
    ...under([env.PYENV_ROOT, "~/.pyenv"], "versions/*", "versions/*/envs/*"),
    ...under([env.UV_PYTHON_INSTALL_DIR, ...under(data, "uv/python")], "*"),
    ...under([env.WORKON_HOME, "~/.virtualenvs"], "*"),
    ...under(["~/Library/Python", "/Library/Frameworks/Python.framework/Versions"], "*"),
  ];
  const pipxHomes = [
    env.PIPX_HOME,
    env.PIPX_GLOBAL_HOME,
    "~/.local/pipx",
    "~/pipx",
    "/opt/pipx",
    ...under(data, "pipx"),
  ];
  return [
    ...under(pythons, "lib/py*/site-packages", "lib/py*/dist-packages", "lib64/py*/site-packages"),
    ...under([env.APPDATA], "Python/*/site-packages"),
    ...under(pipxHomes, "venvs/*", ".cache/*", "shared"),
    ...under([env.UV_TOOL_DIR, ...under(data, "uv/tools"), ...under(caches, "pipx")], "*"),
    ...under(
      // The install firewall gives uv a cache inside its own.
      under([env.UV_CACHE_DIR, ...under(caches, "uv", "uv/cache")], ".", "hermes"),
      "archive-v*/*",
      "environments-v*/*",
      "environments-v*/*/*/lib/py*/site-packages",
    ),
  ];
}

function editorPlaces({ env, under, data }: Search): string[] {
  return [
    ...under(
      ["~"],
      ".vscod*/extensions",
      ".cursor*/extensions",
      ".windsurf*/extensions",
      ".var/app/*/data/vscode/extensions",
    ),
    ...under(data, "code-server/extensions"),
    ...under([env.VSCODE_EXTENSIONS], "."),
  ];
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
