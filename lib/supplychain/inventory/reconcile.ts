import { dirname } from "node:path";
import { lazy } from "../../platform/lazy.ts";
import { pathBelow, upwards } from "../../platform/paths.ts";
import { Recent } from "../../platform/recent.ts";
import { canonicalName, packageId } from "../ecosystems/table.ts";
import type { Origin, Package } from "../package.ts";
import type { Entry, Source } from "./types.ts";

/** What a lockfile settles: its entries, by canonical name. */
type Locked = ReadonlyMap<string, readonly Entry[]>;

/** Files come in the order of a walk, so the lockfiles that one needs were mostly needed just before. */
const REMEMBERED_LOCKS = 16;

/**
 * Reads each file in the light of its neighbours. A manifest keeps only what no lockfile settles, so a stale lockfile
 * hides nothing. An installed package that does not record its origin takes the one that its lockfile has for that version.
 */
export function reconcile(sources: readonly Source[]): Source[] {
  const folders = Map.groupBy(sources, (source) => `${source.ecosystem} ${dirname(source.path)}`);
  const filesIn = (folder: string, like: Source): Source[] => folders.get(`${like.ecosystem} ${folder}`) ?? [];
  const summaries = new Recent<Locked, Source>(REMEMBERED_LOCKS);
  const locksIn = (folder: string, like: Source): Locked[] =>
    filesIn(folder, like).flatMap((source) =>
      source.role === "lock" ? summaries.get(source, () => summarise(source)) : [],
    );

  const memberTests = new Map(sources.map((source) => [source, lazy(() => memberTest(source))]));
  const rootOf = (source: Source, folder = dirname(source.path)): string => {
    const isRoot = (above: string): boolean =>
      filesIn(above, source).some((file) => memberTests.get(file)?.()(pathBelow(folder, above)));
    const root = [...upwards(folder)].slice(1).find(isRoot);
    // Maven's modules nest, and are all built together.
    return root !== undefined && source.ecosystem === "Maven" ? rootOf(source, root) : (root ?? folder);
  };
  const manifests = sources.filter((source) => source.role === "manifest");
  const memberKey = (like: Source, root: string, name = ""): string =>
    `${like.ecosystem} ${root} ${like.ecosystem && canonicalName(like.ecosystem, name)}`;
  const members = Map.groupBy(manifests, (manifest) => memberKey(manifest, rootOf(manifest), manifest.project?.name));

  const localReleases = new Set(
    manifests.map(
      ({ ecosystem, project }) =>
        ecosystem && packageId({ ecosystem, name: project?.name ?? "", version: project?.version ?? null }),
    ),
  );

  return sources.flatMap((source) => {
    if (source.role !== "manifest" && (source.role !== "installed" || source.ecosystem !== "npm")) return [source];
    const root = rootOf(source);
    const locks = [...new Set([dirname(source.path), root])].flatMap((folder) => locksIn(folder, source));
    if (source.role === "installed")
      return [{ ...source, entries: source.entries.map((entry) => withLockedOrigin(entry, locks, localReleases)) }];
    const isMember = (entry: Entry): boolean =>
      members.get(memberKey(source, root, entry.name))?.some((member) => provides(member, entry, source)) ?? false;
    const entries = source.entries
      .filter((entry) => !locks.some((lock) => settles(lock, entry)))
      .map((entry): Entry => (isMember(entry) ? { ...entry, origin: "local" } : entry));
    return entries.length === 0 && locks.length > 0 && !source.includes?.length ? [] : [{ ...source, entries }];
  });
}

function summarise(lock: Source): Locked {
  return Map.groupBy(lock.entries, ({ ecosystem, name }) => canonicalName(ecosystem, name));
}

/** Where a lockfile takes a release from, once for each time that it lists it. */
function originsIn(lock: Locked, release: Package): Origin[] {
  const id = packageId(release);
  const named = lock.get(canonicalName(release.ecosystem, release.name)) ?? [];
  return named.filter((entry) => packageId(entry) === id).map(({ origin }) => origin);
}

/** Whether a file declares a folder below it to be a member of its workspace. */
export function hasMember(source: Source, folder: string): boolean {
  return memberTest(source)(pathBelow(folder, dirname(source.path)));
}

/** Tells whether a relative path is one of the workspace members that a file declares. */
function memberTest({ members = [] }: Source): (path: string) => boolean {
  const plain = (glob: string): string => glob.replace(/^!?(?:\.\/)?|\/$/g, "");
  const literal = new Set(members.filter((glob) => !/[!*?[{]/.test(glob)).map(plain));
  const globs = members
    .filter((glob) => !literal.has(plain(glob)) || glob.startsWith("!"))
    .map((glob) => ({ glob: new Bun.Glob(plain(glob)), includes: !glob.startsWith("!") }));
  return (path) => globs.findLast(({ glob }) => glob.match(path))?.includes ?? literal.has(path);
}

function settles(lock: Locked, entry: Entry): boolean {
  if (entry.version !== null && entry.origin === "registry") return originsIn(lock, entry).length > 0;
  return lock.has(canonicalName(entry.ecosystem, entry.name));
}

/** Whether a workspace member of the right name is the package that an entry asks for. */
function provides(member: Source, entry: Entry, asker: Source): boolean {
  // Python projects name themselves to pull in their own extras; an npm package that does so means a published release.
  if (member === asker && entry.ecosystem === "npm") return false;
  return entry.version === null || entry.version === member.project?.version;
}

/** An installed package with its lockfile's origin. An entry with no version needs evidence, as it may have moved on. */
function withLockedOrigin(
  entry: Entry,
  locks: readonly Locked[],
  localReleases: ReadonlySet<string | undefined>,
): Entry {
  if (entry.origin !== "registry" || entry.evidence === "recorded") return entry;
  const isBorneOut = entry.evidence === "tagged" || localReleases.has(packageId(entry));
  const releases = isBorneOut ? [entry, { ...entry, version: null }] : [entry];
  const origins = releases.flatMap((release) => locks.flatMap((lock) => originsIn(lock, release)));
  return origins.includes("registry") ? entry : { ...entry, origin: origins[0] ?? entry.origin };
}
