import { realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { quietly } from "../platform/errors.ts";
import { isWithin, statOf } from "../platform/paths.ts";
import { entriesOf } from "./_files.ts";
import type { LayoutBuilder } from "./layout-builder.ts";

/** What the programs in a `bin` or `shims` folder need from beside it. `etc`, caches and credentials are left out. */
const SIBLINGS: readonly string[] = [
  ...["bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg", "conda-meta", "conf", "jre", "release"],
  ...["ssl/cacert.pem", "ssl/cert.pem", "versions", "version", "installs", "plugins", "tools"],
];
/** The same for a Go toolchain only, since a GOPATH uses these names for its cache and its checkouts. */
const GO_SIBLINGS: readonly string[] = ["go.env", "VERSION", "pkg", "src"];

/** Where a manager on PATH keeps the toolchains that it starts, below the home. */
const STORES: Readonly<Record<string, readonly string[]>> = {
  rustup: [".rustup/toolchains", ".rustup/settings.toml"],
  uv: [".local/share/uv/python"],
  mise: [".local/share/mise/installs"],
  asdf: [".tool-versions"],
};

/** Shows the folders on PATH, read-only, with what their programs need to run. Returns those folders. */
export function showToolchains(builder: LayoutBuilder): string[] {
  const folders = new Set<string>();
  const { env, home } = builder.request;
  const onPath = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  for (const folder of onPath) showPrograms(builder, folder, folders);
  for (const [manager, stores] of Object.entries(STORES))
    if (onPath.some((folder) => statOf(join(folder, manager))))
      for (const store of stores) builder.offer(join(home.user, store));
  return [...folders];
}

function showPrograms(builder: LayoutBuilder, given: string, done: Set<string>): void {
  const folder = builder.offer(given);
  // An earlier command may have put any link into a writable folder. The system's own lead nowhere new.
  if (!folder || done.has(folder) || builder.layout.isWritable(folder) || /^(?:\/usr)?\/s?bin$/.test(folder)) return;
  done.add(folder);
  for (const path of siblingsOf(folder, builder)) builder.offer(path);
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) showLinked(builder, path, done);
    // pnpm's home is on PATH, and holds its cache.
    else if (entry.name === "store" && entry.isDirectory()) builder.layout.add({ kind: "private", path });
  }
}

function siblingsOf(folder: string, builder: LayoutBuilder): string[] {
  const { request, paths, userHome } = builder;
  const prefix = dirname(folder);
  const isProfile = dirname(prefix) === join(paths.places.landingOrSelf(request.home.root), "profiles");
  const isShared = isProfile || builder.isTooWide(prefix) || isWithin(userHome, prefix);
  if (isShared || !/^(?:s?bin|shims)$/.test(basename(folder))) return [];
  // ~/.local/share holds every application's data.
  if (basename(prefix) === ".local") return [join(prefix, "lib")];
  return [...SIBLINGS, ...(statOf(join(prefix, "go.env")) ? GO_SIBLINGS : [])].map((name) => join(prefix, name));
}

/** Shows the program behind a link on PATH, which is how pipx, uv and global npm installs lay theirs out. */
function showLinked(builder: LayoutBuilder, link: string, done: Set<string>): void {
  const program = quietly(() => realpathSync.native(link));
  const stats = program === undefined ? undefined : statOf(program);
  if (!program || !stats?.isFile() || (stats.mode & 0o111) === 0) return;
  const wasShown = builder.layout.shows(program);
  if (!builder.offer(link) || wasShown) return;
  const [modules] = /^.*?\/node_modules(?=\/)/.exec(program) ?? [];
  if (modules) builder.offer(modules);
  else if (basename(dirname(program)) === "bin") showPrograms(builder, dirname(program), done);
}
