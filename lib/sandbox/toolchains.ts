import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin, statOf } from "../platform/mod.ts";
import { entriesOf } from "./_files.ts";
import type { Site } from "./site.ts";

/** What the programs in a `bin` or `shims` folder need from beside it. `etc`, caches and credentials are left out. */
const SIBLINGS: readonly string[] = [
  ...["bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg", "conda-meta", "conf", "jre", "release"],
  ...["ssl/cacert.pem", "ssl/cert.pem", "versions", "version", "installs", "plugins", "tools"],
];
/** A GOPATH has these names too, for its cache and its checkouts. */
const GO_SIBLINGS: readonly string[] = ["go.env", "VERSION", "pkg", "src"];

/** Where a manager on PATH keeps the toolchains that it starts, below the home. */
const STORES: Readonly<Record<string, readonly string[]>> = {
  rustup: [".rustup/toolchains", ".rustup/settings.toml"],
  uv: [".local/share/uv/python"],
  mise: [".local/share/mise/installs"],
  asdf: [".tool-versions"],
};

/** Shows the folders on PATH, read-only, with what their programs need to run. Returns those folders. */
export function showToolchains(site: Site): string[] {
  const folders = new Set<string>();
  const { env, home } = site.request;
  const onPath = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  for (const folder of onPath) showPrograms(site, folder, folders);
  for (const [manager, stores] of Object.entries(STORES))
    if (onPath.some((folder) => statOf(join(folder, manager))))
      for (const store of stores) site.offer(join(home.user, store));
  return [...folders];
}

function showPrograms(site: Site, given: string, done: Set<string>): void {
  const folder = site.offer(given);
  // An earlier command may have put any link into a writable folder. The system's own lead nowhere new.
  if (!folder || done.has(folder) || site.layout.isWritable(folder) || /^(?:\/usr)?\/s?bin$/.test(folder)) return;
  done.add(folder);
  for (const path of siblingsOf(folder, site)) site.offer(path);
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) showLinked(site, path, done);
    // pnpm's home is on PATH, and holds its cache.
    else if (entry.name === "store" && entry.isDirectory()) site.layout.add({ kind: "private", path });
  }
}

function siblingsOf(folder: string, site: Site): string[] {
  const { request, paths, userHome } = site;
  const prefix = dirname(folder);
  const isProfile = dirname(prefix) === join(paths.places.landingOrSelf(request.home.root), "profiles");
  const isShared = isProfile || site.isTooWide(prefix) || isWithin(userHome, prefix);
  if (isShared || !/^(?:s?bin|shims)$/.test(basename(folder))) return [];
  // ~/.local/share holds every application's data.
  if (basename(prefix) === ".local") return [join(prefix, "lib")];
  return [...SIBLINGS, ...(statOf(join(prefix, "go.env")) ? GO_SIBLINGS : [])].map((name) => join(prefix, name));
}

/** pipx, uv and global npm installs put a link on PATH, and the program somewhere else. */
function showLinked(site: Site, link: string, done: Set<string>): void {
  const program = site.paths.places.landingOrSelf(link);
  const stats = statOf(program);
  if (!stats?.isFile() || (stats.mode & 0o111) === 0) return;
  const wasShown = site.layout.shows(program);
  if (!site.offer(link) || wasShown) return;
  const [modules] = /^.*?\/node_modules(?=\/)/.exec(program) ?? [];
  if (modules) site.offer(modules);
  else if (basename(dirname(program)) === "bin") showPrograms(site, dirname(program), done);
}
