import { dirname } from "node:path";
import { isWithin, lazy, pathBelow, upwards } from "../../platform/mod.ts";
import { canonicalName, type Origin, packageId } from "../package.ts";
import type { Entry, Source } from "./types.ts";

/** What the lockfiles of one folder settle. */
interface Locked {
  readonly names: Set<string>;
  readonly origins: Map<string, Origin>;
}

/**
 * Reads each file in the light of its neighbours. A manifest keeps only what no lockfile settles, so a stale lockfile
 * hides nothing. An installed package takes the origin that its lockfile records.
 */
export function reconcile(sources: readonly Source[]): Source[] {
  const folders = Map.groupBy(sources, (source) => `${source.ecosystem} ${dirname(source.path)}`);
  const filesIn = (folder: string, like: Source): Source[] => folders.get(`${like.ecosystem} ${folder}`) ?? [];
  const summaries = new Map(
    sources.filter(({ role }) => role === "lock").map((lock) => [lock, lazy(() => summarise(lock))]),
  );
  const locksIn = (folder: string, like: Source): Locked[] =>
    filesIn(folder, like).flatMap((source) => summaries.get(source)?.() ?? []);

  const rootOf = (source: Source): string => {
    const folder = dirname(source.path);
    return (
      [...upwards(dirname(folder))].find((above) => filesIn(above, source).some((file) => hasMember(file, folder))) ??
      folder
    );
  };
  const manifests = sources.filter((source) => source.role === "manifest");
  const workspaces = Map.groupBy(manifests, (manifest) => `${manifest.ecosystem} ${rootOf(manifest)}`);

  return sources.flatMap((source) => {
    if (source.role !== "manifest" && (source.role !== "installed" || source.ecosystem !== "npm")) return [source];
    const root = rootOf(source);
    const locks = [...new Set([dirname(source.path), root])].flatMap((folder) => locksIn(folder, source));
    if (source.role === "installed")
      return [{ ...source, entries: source.entries.map((entry) => withLockedOrigin(entry, locks)) }];
    const members = workspaces.get(`${source.ecosystem} ${root}`) ?? [];
    const entries = source.entries
      .filter((entry) => !locks.some((lock) => settles(lock, entry)))
      .map(
        (entry): Entry =>
          members.some((member) => provides(member, entry, source)) ? { ...entry, origin: "local" } : entry,
      );
    return entries.length === 0 && locks.length > 0 ? [] : [{ ...source, entries }];
  });
}

function summarise(lock: Source): Locked {
  const locked: Locked = { names: new Set(), origins: new Map() };
  for (const entry of lock.entries) {
    locked.names.add(canonicalName(entry.ecosystem, entry.name));
    const id = packageId(entry);
    if (locked.origins.get(id) !== "registry") locked.origins.set(id, entry.origin);
  }
  return locked;
}

function hasMember(root: Source, folder: string): boolean {
  const rootFolder = dirname(root.path);
  if (!root.members || folder === rootFolder || !isWithin(folder, rootFolder)) return false;
  const matches = (glob: string): boolean =>
    new Bun.Glob(glob.replace(/^!?(?:\.\/)?|\/$/g, "")).match(pathBelow(folder, rootFolder));
  return root.members.findLast(matches)?.startsWith("!") === false;
}

function settles(lock: Locked, entry: Entry): boolean {
  if (entry.version !== null && entry.origin === "registry") return lock.origins.has(packageId(entry));
  return lock.names.has(canonicalName(entry.ecosystem, entry.name));
}

/** Whether a workspace member is the package that an entry asks for. */
function provides(member: Source, entry: Entry, asker: Source): boolean {
  const { name = "", version } = member.project ?? {};
  if (canonicalName(entry.ecosystem, name) !== canonicalName(entry.ecosystem, entry.name)) return false;
  // Python projects name themselves to pull in their own extras; an npm package that does so means a published release.
  if (member === asker && entry.ecosystem === "npm") return false;
  return entry.version === null || entry.version === version;
}

function withLockedOrigin(entry: Entry, locks: readonly Locked[]): Entry {
  if (entry.origin !== "registry") return entry;
  const ids = [packageId(entry), packageId({ ...entry, version: null })];
  const origins = ids.flatMap((id) => locks.flatMap((lock) => lock.origins.get(id) ?? []));
  return origins.includes("registry") ? entry : { ...entry, origin: origins[0] ?? entry.origin };
}
