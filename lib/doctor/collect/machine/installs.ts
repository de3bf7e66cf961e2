import { join } from "node:path";
import type { RunContext } from "../../../config/home.ts";
import { distinctFiles } from "../../../platform/paths.ts";
import { BUN_SETTINGS, PNPM_SETTINGS } from "../../../supplychain/ecosystems/npm/settings.ts";
import { npmCaches, type Search, searchFrom, valuesIn } from "./_search.ts";

/** Where packages are installed outside any project. Every folder exists. */
interface MachineScope {
  /** Folders that are laid out as a node_modules is. */
  readonly modules: string[];
  /** Python environments and site folders. */
  readonly venvs: string[];
  /** Folders of editor extensions. */
  readonly extensions: string[];
}

/** Found by the tools' defaults, variables and settings. No package manager is asked. */
export function machineScope(where: RunContext): MachineScope {
  const search = searchFrom(where);
  return {
    modules: distinctFiles(nodePlaces(search)),
    venvs: distinctFiles(pythonPlaces(search)),
    extensions: distinctFiles(editorPlaces(search)),
  };
}

function nodePlaces(search: Search): string[] {
  const { home, env, under, data, configs, caches, prefixes } = search;
  // pnpm's settings take in npm's.
  const setting = (key: string): string[] => valuesIn(search, PNPM_SETTINGS, key);
  const pnpmHomes = [env.PNPM_HOME, "~/Library/pnpm", ...under(data, "pnpm")];
  const bunHomes = [env.BUN_INSTALL, "~/.bun", ...under(caches, ".bun")];

  const nodes = [
    ...[...setting("prefix"), ...prefixes, env.N_PREFIX, join(home.root, "node")],
    ...under(["~"], ".npm*", ".node", "n", ".nodenv/versions/*"),
    ...under([env.NVM_DIR, "~/.nvm", ...under([...configs, ...data], "nvm")], "versions/node/*", "v*"),
    ...under([env.FNM_DIR, "~/.fnm", ...under(data, "fnm")], "node-versions/*/installation"),
    ...under([env.VOLTA_HOME, "~/.volta"], "tools/image/node/*", "tools/image/packages/*", "tools/image/packages/*/*"),
    ...under(pnpmHomes, "nodejs/*"),
  ];
  return [
    ...under(nodes, "lib/node_modules"),
    ...under([env.APPDATA], "npm/node_modules"),
    ...under(["~"], "node_modules", ".node_modules", ".yarn/global/node_modules"),
    ...under(npmCaches(search), "_npx/*/node_modules", "_npx/*/lib/node_modules"),
    ...under(
      [...setting("global-dir"), "~/.pnpm-global", ...under(pnpmHomes, "global")],
      "*/node_modules",
      "*/.pnpm/*/node_modules",
      "*/*/node_modules",
    ),
    ...under(caches, "pnpm/dlx/*/*/node_modules"),
    ...under([...configs, ...data], "yarn/global/node_modules"),
    ...under(bunHomes, "install/global/node_modules", "install/cache"),
    ...under([env.BUN_INSTALL_GLOBAL_DIR, ...valuesIn(search, BUN_SETTINGS, "globalDir")], "node_modules"),
    ...under([env.BUN_INSTALL_CACHE_DIR, ...valuesIn(search, BUN_SETTINGS, "cache", "dir")], "."),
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
