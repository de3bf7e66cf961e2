// Each project's own package caches, which lie where the managers look for theirs.

import { mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { causeOf } from "../platform/errors.ts";
import { isWithin, statOf } from "../platform/paths.ts";
import { checkoutOf } from "./checkout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import { pnpmStore } from "./pnpm.ts";
import type { SandboxRequest } from "./types.ts";

/** A folder of the host that is writable at `path` inside. */
interface KeptCache {
  readonly source: string;
  readonly path: string;
}

const BUN_CACHE = ".bun/install/cache";

/** Their paths below the home. Left out is what answers without asking: pnpm's and Yarn's indexes, and npx's trees. */
const CACHES: Readonly<Record<string, string>> = {
  npm: ".npm/_cacache",
  pnpm: ".local/share/pnpm/store",
  yarn: ".cache/yarn",
  bun: BUN_CACHE,
  pip: ".cache/pip",
  uv: ".cache/uv",
  cargo: ".cargo/registry",
};

/** Plug'n'Play loads packages straight from this one, so every command gets it. */
const YARN_ARCHIVES = ".yarn/berry/cache";

/** The caches for a sandbox whose home is `home`. Only an install gets them all: no other command is vetted. */
export function keptCaches({ request, layout, paths, variables }: LayoutBuilder, home: string): KeptCache[] {
  const firewall = request.network?.firewall;
  const folder = cacheFolderOf(request);
  const caches = [{ source: join(folder, "yarn-archives"), path: join(home, YARN_ARCHIVES) }];
  if (!firewall && !statOf(folder)) return [];
  // An index that was fetched unvetted may be one that uv would take again without asking.
  const shelf = join(folder, firewall?.isVetting ? "vetted" : "unvetted");
  for (const [name, below] of firewall?.mayUseCache ? Object.entries(CACHES) : []) {
    const isMoved = name === "pnpm" && request.backend === "bwrap";
    const path = isMoved ? paths.places.landingOrSelf(pnpmStore(request)) : join(home, below);
    caches.push({ source: join(shelf, name), path });
  }
  const mounts = layout.mounts().filter(({ kind }) => kind !== "private");
  const isFree = ({ path }: KeptCache): boolean =>
    (request.backend === "bwrap" ? layout.takesFiles(path) : true) &&
    !layout.shows(path) &&
    !mounts.some((mount) => isWithin(mount.path, path) || (mount.kind === "link" && isWithin(path, mount.path)));
  const kept = caches.filter(isFree);
  // Each is a mount of its own, so that no command can put a link in its place.
  try {
    for (const { source } of kept) mkdirSync(source, { recursive: true, mode: 0o700 });
    // Yarn 1 would look elsewhere for root, and Bun follows the first unless it is told.
    if (firewall?.mayUseCache)
      Object.assign(variables, { XDG_CACHE_HOME: join(home, ".cache"), BUN_INSTALL_CACHE_DIR: join(home, BUN_CACHE) });
    return kept;
  } catch (error) {
    request.warn(`the sandbox keeps no package cache, since ${folder} cannot be made: ${causeOf(error)}`);
    return [];
  }
}

/** Below Hermes' home, which no sandbox sees. Another checkout that later takes the same path does not inherit it. */
function cacheFolderOf(request: SandboxRequest): string {
  const checkout = checkoutOf(request);
  const { ino, birthtimeMs } = statSync(checkout);
  const digest = Bun.SHA256.hash(`${ino} ${birthtimeMs} ${checkout}`, "hex").slice(0, 20);
  const name = basename(checkout)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 60);
  return join(request.home.root, "cache", "sandbox", `${name}-${digest}`);
}
