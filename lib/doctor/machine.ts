import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expandTilde } from "../config/mod.ts";
import { findProgram, landingPath, MIB, namesIn, readTextIfPresent } from "../platform/mod.ts";
import type { Surroundings } from "./scope.ts";

/** Where packages are installed outside any project. Every folder exists. */
export interface MachineScope {
  /** Folders that are laid out as a node_modules is. */
  readonly modules: string[];
  /** Python environments and site folders. */
  readonly venvs: string[];
  /** Folders of editor extensions. */
  readonly extensions: string[];
}

const EDITORS =
  "vscode vscode-insiders vscode-oss vscode-server vscode-server-insiders cursor cursor-server windsurf windsurf-server".split(
    " ",
  );

/** Found by the tools' defaults and variables. No package manager is asked. */
export function machineScope({ home, env, cwd }: Surroundings): MachineScope {
  const data = env.XDG_DATA_HOME || "~/.local/share";
  const caches = [env.XDG_CACHE_HOME || "~/.cache", "~/Library/Caches", env.LOCALAPPDATA];
  const npmrc = (key: string): string | undefined =>
    env[`npm_config_${key}`] ??
    env[`NPM_CONFIG_${key.toUpperCase()}`] ??
    [
      ...(quietly(() => readTextIfPresent(join(home.user, ".npmrc"), MIB)) ?? "").matchAll(
        /^\s*(\w+)\s*=\s*"?([^"\r\n]*[^"\s])/gm,
      ),
    ]
      .findLast(([, name]) => name === key)?.[2]
      ?.replace("${HOME}", "~");
  const prefixOf = (program: string): string | undefined => {
    const path = findProgram(program, env);
    return path && quietly(() => dirname(dirname(landingPath(path))));
  };
  const under = (folders: readonly (string | undefined)[], ...patterns: string[]): string[] =>
    folders.flatMap((folder) =>
      folder ? patterns.flatMap((pattern) => matching(resolve(cwd, expandTilde(folder, home.user)), pattern)) : [],
    );
  const system = ["/usr", "/usr/local", "/opt/homebrew", "/home/linuxbrew/.linuxbrew"];
  const versionManagers = under(["~"], ".asdf/installs/*/*", ".local/share/mise/installs/*/*");

  const nodePrefixes = [
    ...[npmrc("prefix"), prefixOf("node"), "~/.npm-global", "~/.local", ...system, ...versionManagers],
    ...under([env.NVM_DIR, "~/.nvm"], "versions/node/*"),
    ...under([env.FNM_DIR, `${data}/fnm`], "node-versions/*/installation"),
    ...under([env.VOLTA_HOME, "~/.volta"], "tools/image/packages/*", "tools/image/packages/*/*"),
  ];
  const modules = [
    ...under(nodePrefixes, "lib/node_modules"),
    ...under([env.APPDATA], "npm/node_modules"),
    ...under([npmrc("cache"), "~/.npm"], "_npx/*/node_modules"),
    ...under(
      [env.PNPM_HOME, `${data}/pnpm`, "~/Library/pnpm"],
      "global/*/node_modules",
      "global/*/.pnpm/*/node_modules",
      "global/*/*/node_modules",
    ),
    ...under(caches, "pnpm/dlx/*/*/node_modules"),
    ...under([env.XDG_CONFIG_HOME || "~/.config"], "yarn/global/node_modules"),
    ...under([env.BUN_INSTALL, "~/.bun"], "install/global/node_modules", "install/cache"),
  ];

  const pythonPrefixes = [
    ...[env.PYTHONUSERBASE, prefixOf("python3"), "~/.local", ...system, ...versionManagers],
    ...under([env.PYENV_ROOT, "~/.pyenv"], "versions/*"),
    ...under([`${data}/uv`], "python/*"),
    ...under(["~/miniconda3", "~/anaconda3", "~/miniforge3", "~/micromamba", "~/.conda", "/opt/conda"], ".", "envs/*"),
    ...under(["~/Library/Python", "/Library/Frameworks/Python.framework/Versions"], "*"),
  ];
  const venvs = [
    ...under(pythonPrefixes, "lib/python*/site-packages", "lib/python*/dist-packages", "lib64/python*/site-packages"),
    ...under([env.APPDATA], "Python/*/site-packages"),
    ...under(
      [env.PIPX_HOME, `${data}/pipx`, "~/.local/pipx", "~/Library/Application Support/pipx", "/opt/pipx"],
      "venvs/*",
      ".cache/*",
    ),
    ...under([env.UV_TOOL_DIR, `${data}/uv/tools`, ...under(caches, "pipx")], "*"),
    ...under([env.UV_CACHE_DIR, ...under(caches, "uv")], "archive-v*/*", "environments-v*/*"),
  ];
  const extensions = [
    ...under(["~"], ...EDITORS.map((editor) => `.${editor}/extensions`)),
    ...under([env.VSCODE_EXTENSIONS], "."),
  ];
  return { modules: [...new Set(modules)], venvs: [...new Set(venvs)], extensions: [...new Set(extensions)] };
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

/** A guess at a place that cannot be looked at is just a wrong guess. */
function quietly<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
