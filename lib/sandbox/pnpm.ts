import { isAbsolute, join } from "node:path";
import { repositoryRoot, statOf } from "../platform/paths.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { SandboxRequest } from "./types.ts";

/** Where pnpm keeps its store outside the sandbox. */
export function pnpmStore({ env, home }: SandboxRequest): string {
  return join(env.PNPM_HOME || join(env.XDG_DATA_HOME || join(home.user, ".local/share"), "pnpm"), "store");
}

/**
 * Settings files, by their paths below the home, that keep pnpm's store at its usual path. It cannot link from there
 * into a mounted project, so it would pick another, and refuse a `node_modules` from the other side of the sandbox.
 */
export function pnpmSettings({ request, layout, paths }: LayoutBuilder): Record<string, string> {
  const { argv, cwd } = request;
  const isUsed =
    argv.some((word) => /\bpnpm/.test(word)) ||
    [cwd, repositoryRoot(cwd)].some((folder) => folder && statOf(join(folder, "pnpm-lock.yaml")));
  if (!isUsed) return {};
  const store = pnpmStore(request);
  if (!isAbsolute(store) || !layout.takesFiles(paths.places.landingOrSelf(store))) return {};
  return {
    ".config/pnpm/config.yaml": `storeDir: ${JSON.stringify(store)}\n`,
    // Before pnpm 11.
    ".config/pnpm/rc": `store-dir=${store}\n`,
  };
}
