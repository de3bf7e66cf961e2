import { isAbsolute, join, resolve } from "node:path";
import { expandTilde } from "../config/home.ts";
import { vetCredentialFile } from "../guards/env/credential-files.ts";
import { UsageError } from "../platform/errors.ts";
import { isWithin, repositoryRoot, statOf } from "../platform/paths.ts";
import { entriesOf, textOf } from "./_files.ts";
import { projectRoot } from "./checkout.ts";
import { blanksFor, MIXED_FILES, withoutCredentials } from "./credentials.ts";
import { adviseOnGit } from "./git-hints.ts";
import { watchLockedFiles } from "./git-locked.ts";
import { type Overlay, overlayRepositories } from "./git-overlay.ts";
import { type Setting, supplyGitSettings } from "./git-settings.ts";
import { hideSecrets } from "./hide-secrets.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { Locks } from "./locks.ts";
import { settleMasks } from "./masks.ts";
import { GIT_FOLDER, isMutual, repositoryAt } from "./repository.ts";
import type { SandboxRequest } from "./types.ts";

const SYSTEM_SETTINGS: readonly string[] = [
  ...["/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc", "/etc/pip.conf", "/etc/xdg/pip/pip.conf"],
  ...["/etc/uv/uv.toml", "/etc/gitconfig", "/etc/environment"],
];

/**
 * Shows the working directory, the workspace and the repository around it, and the paths that the user named. Returns
 * those trees.
 */
export function showProject(builder: LayoutBuilder): string[] {
  const { layout, request, workspace } = builder;
  const { cwd } = request;
  if (!builder.mayBeProject(cwd))
    throw new UsageError(`the sandbox would make all of ${cwd} writable; start it in a project's folder`);
  // One mount, since a file cannot be moved or linked from one to another.
  layout.add({ kind: "write", path: workspace?.isWritten ? workspace.root : cwd });
  const root = projectRoot(request);
  const around = [workspace?.root, root].flatMap((path) => (path && builder.offer(path)) || []);
  const trees = [cwd, ...around, ...(root !== undefined && around.includes(root) ? openHistory(builder, root) : [])];
  for (const path of request.readable) trees.push(grant(builder, path, "read"));
  for (const path of request.writable) trees.push(grant(builder, path, "write"));
  // `--allow-read ..` takes back the workspace, but not the working directory.
  if (!layout.isWritable(cwd) && !builder.granted.has(cwd)) layout.add({ kind: "write", path: cwd });
  return trees;
}

/** Lets the command commit from anywhere in a work tree, as it can at the top. Returns the folder that this takes. */
function openHistory(builder: LayoutBuilder, root: string): string[] {
  const repository = repositoryAt(root);
  if (!repository || !isMutual(repository) || !builder.offer(repository.common)) return [];
  builder.layout.add({ kind: "write", path: repository.common });
  return [repository.common];
}

function traceGiven(given: string, { cwd, home }: SandboxRequest): ReturnType<typeof trace> {
  return trace(resolve(cwd, expandTilde(given, home.user)));
}

function grant(builder: LayoutBuilder, given: string, kind: "read" | "write"): string {
  const { layout, request, paths } = builder;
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
  builder.granted.add(landing);
  // A file is left without a mount where it can be, since many programs write one by replacing it.
  if (!isInPlace || statOf(landing)?.isDirectory()) layout.add({ kind, path: landing });
  layout.addLinks(links);
  return landing;
}

/** Hides the secrets in all that is shown, and locks what would run later. `shallow` folders are not entered. */
export function protect(
  builder: LayoutBuilder,
  locks: Locks,
  trees: readonly string[],
  shallow: readonly string[],
): void {
  const { layout, request, paths } = builder;
  for (const folder of new Set([request.cwd, builder.workspace?.root, repositoryRoot(request.cwd)]))
    if (folder !== undefined) locks.reserveIn(folder);
  // A secret folder that the user named is meant whole.
  const searched = trees.filter((tree) => !(builder.granted.has(tree) && builder.isSecret(tree)));
  const isMeant = (path: string): boolean => trees.some((tree) => !searched.includes(tree) && isWithin(path, tree));
  const hermesRoot = paths.places.landingOrSelf(request.home.root);
  if (!builder.granted.has(hermesRoot) && statOf(hermesRoot)) layout.hide(hermesRoot, true);
  for (const place of paths.places.existing().filter((path) => layout.shows(path) && !isMeant(path))) {
    if (builder.isSecret(place)) builder.hide(place);
    else if (!builder.granted.has(place) && paths.protections("write", place, "/").length > 0) layout.lock(place);
  }
  // Each of git's loose objects would be opened as a possible key.
  const entered = searched.filter((tree) => tree === request.cwd || !GIT_FOLDER.test(tree));
  hideSecrets(builder, [...entered, ...deniedFolders(builder)], (path, name) => {
    locks.visit(path, name);
    if (name === ".git") cleanGitSettings(builder, path);
    else if (MIXED_FILES.test(name)) stripCredentials(builder, path);
  });
  for (const tree of trees)
    if (GIT_FOLDER.test(tree) || statOf(join(tree, "worktrees"))) cleanGitSettings(builder, tree);
  for (const path of SYSTEM_SETTINGS) stripCredentials(builder, path);
  for (const path of shallow.flatMap((folder) => entriesOf(folder).map(({ name }) => join(folder, name))))
    if (paths.hasUnreadableName(path) && builder.isSecret(path)) builder.hide(path);
  for (const given of request.writable) reopen(builder, given);
}

/** Covers the secret files, and sets git up so that it commits none of the covers. */
export function mask(
  builder: LayoutBuilder,
  { placeholders }: Locks,
  trees: readonly string[],
  git: readonly Setting[],
): Overlay {
  const masking = settleMasks(builder, trees);
  const overlay = overlayRepositories(builder, placeholders, trees, masking.masked);
  const isSignedOutside = supplyGitSettings(builder, git, overlay.anywhere);
  for (const mount of builder.masks.values()) builder.layout.add(mount);
  adviseOnGit(builder, masking, isSignedOutside);
  builder.afterwards.push(watchLockedFiles(builder));
  return overlay;
}

/** Mounts an `--allow-write` path again if a folder above it has since been locked or hidden. */
function reopen({ layout, request }: LayoutBuilder, given: string): void {
  const { landing } = traceGiven(given, request);
  if (!layout.isCoveredFromAbove(landing)) return;
  if (!statOf(landing))
    throw new UsageError(`--allow-write ${given}: a folder above it is locked; create it first, or name that folder`);
  layout.add({ kind: "write", path: landing });
}

/** The folders in which the user's absolute deny globs start, which may lie in the system or in a toolchain. */
function deniedFolders(builder: LayoutBuilder): string[] {
  const { settings, home } = builder.request;
  const globs = settings["security.deny_read_paths"].map((glob) => expandTilde(glob.trim(), home.user));
  const bases = globs.filter(isAbsolute).map((glob) => glob.replace(/\/[^/]*[*?[{].*/s, "") || "/");
  return bases
    .map((base) => builder.paths.places.landingOrSelf(base))
    .filter((base) => !(builder.isSecret(base) && builder.hide(base)));
}

/** Shows git's settings without credentials: a remote's URL often holds a token, and CI stores one as a header. */
function cleanGitSettings(builder: LayoutBuilder, git: string): void {
  for (const name of ["config", "config.worktree", "FETCH_HEAD"]) stripCredentials(builder, join(git, name));
  for (const folder of ["modules", "worktrees"].flatMap((name) => gitFoldersIn(join(git, name))))
    cleanGitSettings(builder, folder);
}

/** A submodule's name may have slashes in it, so its git folder lies at any depth. */
function gitFoldersIn(folder: string): string[] {
  const below = entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
  return below.flatMap((path) => (statOf(join(path, "HEAD")) ? path : gitFoldersIn(path)));
}

function stripCredentials({ layout, paths, granted, masks, blanks }: LayoutBuilder, name: string): void {
  const path = paths.places.landingOrSelf(name);
  const original = layout.shows(path) && !granted.has(path) && !masks.has(path) ? textOf(path) : "";
  const text = original && withoutCredentials(original);
  Object.assign(blanks, blanksFor(text));
  if (text !== original) masks.set(path, { kind: "text", path, text });
}

/** Mounts `terminal.credential_files` in `folder`, which stands for the profile's home. */
export function showCredentialFiles({ layout, request, paths }: LayoutBuilder, folder: string): void {
  for (const entry of request.settings["terminal.credential_files"]) {
    const file = vetCredentialFile(entry, request.home.profile, paths);
    if (file.state === "mountable") layout.add({ kind: "import", path: join(folder, entry), source: file.path });
    else if (file.state === "refused")
      request.warn(`terminal.credential_files: ${entry} ${file.reason}, so it is withheld`);
  }
}
