import { dirname, isAbsolute, join, resolve } from "node:path";
import { expandTilde } from "../config/mod.ts";
import { vetCredentialFile } from "../guards/mod.ts";
import { isWithin, repositoryRoot, statOf, UsageError } from "../platform/mod.ts";
import { entriesOf, textOf } from "./_files.ts";
import { MIXED_FILES, withoutCredentials } from "./credentials.ts";
import { trace } from "./layout.ts";
import type { Locks } from "./locks.ts";
import type { Site } from "./site.ts";
import { hideSecrets } from "./sweep.ts";
import type { Request } from "./types.ts";

const SYSTEM_SETTINGS: readonly string[] = [
  ...["/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc", "/etc/pip.conf", "/etc/xdg/pip/pip.conf"],
  ...["/etc/uv/uv.toml", "/etc/gitconfig", "/etc/environment"],
];

const GIT_FOLDER = /\/\.git(?:\/modules\/.+)?$/;

/** Shows the working directory, the repository around it and the paths that the user named. Returns those trees. */
export function showProject(site: Site): string[] {
  const { layout, request, userHome } = site;
  const { cwd } = request;
  const isProtected = site.paths.protections("write", cwd, "/").some(({ verdict }) => verdict === "block");
  if (site.isTooWide(cwd) || isProtected || site.isSecret(cwd))
    throw new UsageError(`the sandbox would make all of ${cwd} writable; start it in a project's folder`);
  layout.add({ kind: "write", path: cwd });
  const root = repositoryRoot(cwd);
  // A home may be a repository of dotfiles.
  const around = root === undefined || isWithin(userHome, root) ? [] : [root, ...sharedGitFolder(root)];
  const trees = [cwd, ...around.flatMap((path) => site.offer(path) ?? [])];
  for (const path of request.readable) trees.push(grant(site, path, "read"));
  for (const path of request.writable) trees.push(grant(site, path, "write"));
  return trees;
}

/**
 * The history of a linked work tree or a submodule lies elsewhere. Its `.git` file could name any folder, so that one
 * has to name it back.
 */
function sharedGitFolder(root: string): string[] {
  const [, named] = /^gitdir: (.+)/.exec(textOf(join(root, ".git"))) ?? [];
  if (!named) return [];
  const folder = resolve(root, named);
  const [, workTree] = /^\s*worktree = (.+)/m.exec(textOf(join(folder, "config"))) ?? [];
  if (GIT_FOLDER.test(folder) && workTree && resolve(folder, workTree) === root) return [folder];
  const isMutual = resolve(folder, textOf(join(folder, "gitdir")).trim()) === join(root, ".git");
  return isMutual && dirname(folder).endsWith("/worktrees") ? [dirname(dirname(folder))] : [];
}

function traceGiven(given: string, { cwd, home }: Request): ReturnType<typeof trace> {
  return trace(resolve(cwd, expandTilde(given, home.user)));
}

function grant(site: Site, given: string, kind: "read" | "write"): string {
  const { layout, request, paths } = site;
  const { landing, links } = traceGiven(given, request);
  const refuse = (why: string): never => {
    throw new UsageError(`--allow-${kind} ${given}: ${why}`);
  };
  const isInPlace = kind === "write" && layout.isWritable(landing);
  if (given === "" || (!isInPlace && !statOf(landing))) refuse("no such file or folder");
  if (!isWithin(landing, request.cwd) && links.some(({ path }) => isWithin(path, request.cwd)))
    refuse(`a link in the project leads to ${landing}; name that if you mean it`);
  if (paths.protections("read", landing, "/").some(({ rule }) => rule === "path.hermes-secrets"))
    refuse("it holds Hermes' own secrets");
  if (landing === "/" || /^\/(?:proc|dev)(?:\/|$)/.test(landing)) refuse("that would leave no boundary");
  site.granted.add(landing);
  // A file is left without a mount where it can be, since many programs write one by replacing it.
  if (!isInPlace || statOf(landing)?.isDirectory()) layout.add({ kind, path: landing });
  layout.addLinks(links);
  return landing;
}

/** Hides the secrets in all that is shown, and locks what would run later. `shallow` folders are not entered. */
export function protect(site: Site, locks: Locks, trees: readonly string[], shallow: readonly string[]): void {
  const { layout, request, paths } = site;
  for (const folder of new Set([request.cwd, repositoryRoot(request.cwd) ?? request.cwd])) locks.reserveIn(folder);
  // A secret folder that the user named is meant whole.
  const searched = trees.filter((tree) => !(site.granted.has(tree) && site.isSecret(tree)));
  const isMeant = (path: string): boolean => trees.some((tree) => !searched.includes(tree) && isWithin(path, tree));
  const hermesRoot = paths.places.landingOrSelf(request.home.root);
  if (!site.granted.has(hermesRoot) && statOf(hermesRoot)) layout.hide(hermesRoot, true);
  for (const place of paths.places.existing().filter((path) => layout.shows(path) && !isMeant(path))) {
    if (site.isSecret(place)) site.hide(place);
    else if (!site.granted.has(place) && paths.protections("write", place, "/").length > 0) layout.lock(place);
  }
  // Each of git's loose objects would be opened as a possible key.
  const entered = searched.filter((tree) => tree === request.cwd || !GIT_FOLDER.test(tree));
  hideSecrets(site, [...entered, ...deniedFolders(site)], (path, name) => {
    locks.visit(path, name);
    if (name === ".git") cleanGitSettings(site, path);
    else if (MIXED_FILES.test(name)) clean(site, path);
  });
  for (const tree of trees) if (GIT_FOLDER.test(tree) || statOf(join(tree, "worktrees"))) cleanGitSettings(site, tree);
  for (const path of SYSTEM_SETTINGS) clean(site, path);
  for (const path of shallow.flatMap((folder) => entriesOf(folder).map(({ name }) => join(folder, name))))
    if (paths.hasUnreadableName(path) && site.isSecret(path)) site.hide(path);
  for (const given of request.writable) reopen(site, given);
}

/** A file in the project needs no mount to be writable, until a folder above it is locked or hidden. */
function reopen({ layout, request }: Site, given: string): void {
  const { landing } = traceGiven(given, request);
  if (!layout.isCoveredFromAbove(landing)) return;
  if (!statOf(landing))
    throw new UsageError(`--allow-write ${given}: a folder above it is locked; create it first, or name that folder`);
  layout.add({ kind: "write", path: landing });
}

/** The fixed beginnings of the user's own absolute globs, which may lie in the system or in a toolchain. */
function deniedFolders(site: Site): string[] {
  const { settings, home } = site.request;
  const globs = settings["security.deny_read_paths"].map((glob) => expandTilde(glob.trim(), home.user));
  const bases = globs.filter(isAbsolute).map((glob) => glob.replace(/\/[^/]*[*?[{].*/s, "") || "/");
  return bases
    .map((base) => site.paths.places.landingOrSelf(base))
    .filter((base) => !(site.isSecret(base) && site.hide(base)));
}

/** A remote's URL often holds a token, and a CI job's checkout stores one as a header. */
function cleanGitSettings(site: Site, git: string): void {
  const modules = entriesOf(join(git, "modules")).filter((entry) => entry.isDirectory());
  for (const name of ["config", "FETCH_HEAD"]) clean(site, join(git, name));
  for (const { name } of modules) cleanGitSettings(site, join(git, "modules", name));
}

function clean({ layout, paths, granted }: Site, name: string): void {
  const path = paths.places.landingOrSelf(name);
  const original = layout.shows(path) && !granted.has(path) ? textOf(path) : "";
  const text = original && withoutCredentials(original);
  if (text !== original) layout.add({ kind: "text", path, text });
}

/** Mounts `terminal.credential_files` in `folder`, which stands for the profile's home. */
export function showCredentialFiles({ layout, request, paths }: Site, folder: string): void {
  for (const entry of request.settings["terminal.credential_files"]) {
    const file = vetCredentialFile(entry, request.home.profile, paths);
    if (file.state === "mountable") layout.add({ kind: "import", path: join(folder, entry), source: file.path });
    else if (file.state === "refused")
      request.warn(`terminal.credential_files: ${entry} ${file.reason}, so it is withheld`);
  }
}
