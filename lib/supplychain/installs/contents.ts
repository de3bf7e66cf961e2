import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { satisfies } from "@renovatebot/pep440";
import { upwards } from "../../platform/paths.ts";
import { type Invocation, UNKNOWN } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import { listedIn } from "../ecosystems/pypi/formats/requirements.ts";
import { canonicalName } from "../ecosystems/table.ts";
import { locatorFor, type Place } from "../inventory/locate.ts";
import { hasMember } from "../inventory/reconcile.ts";
import { takeInventory } from "../inventory/scan.ts";
import type { Entry, Problem } from "../inventory/types.ts";
import type { Package } from "../package.ts";
import type { InstallPlan } from "./plan.ts";
import type { ProjectFiles, RequestedPackage } from "./types.ts";

/** A package that an install would bring. */
export interface IncomingPackage extends Package {
  /** Where a file lists it. Without this, the command itself names it. */
  readonly place?: () => Place;
}

interface Contents {
  /** Those named in the command that would be fetched. */
  readonly requests: readonly RequestedPackage[];
  readonly listed: readonly IncomingPackage[];
  readonly problems: readonly Problem[];
}

/** Looks at the disk to see what a plan would bring: the lockfile, the manifest, the `-r` files, or a local copy. */
export function contentsOf(plan: InstallPlan): Contents {
  const { call, project, lists = [] } = plan;
  const cwd = pathOf(plan.folder ?? ".", call.cwd);
  // What the same command line has just written to a file is not on the disk yet.
  const texts = [
    ...lists.flatMap((list) => streamOf(plan, list)?.text ?? []),
    ...(lists.length > 0 ? call.writtenInputs : []),
  ];
  const piped = texts.flatMap(listedIn);
  if (call.isRemote) return { requests: plan.requests, listed: piped, problems: [] };

  const { local = [], fetched = [] } = Object.groupBy(plan.requests, (request) =>
    plan.prefersLocal && isInstalled(request, cwd) ? "local" : "fetched",
  );
  const files = [
    ...(project ? projectFiles(project, pathOf(project.folder ?? ".", cwd)) : []),
    ...local.flatMap(({ name }) => nearest([join("node_modules", name, "package.json")], cwd) ?? []),
  ];
  // A file that is not there yet may be made earlier in the same command line. If not, the install fails by itself.
  const named = lists
    .flatMap((list) => [list, ...filesBehind(streamOf(plan, list))])
    .map((list) => pathOf(list, cwd))
    .filter((path) => !/^\/(?:dev|proc)\//.test(path) && exists(path));
  const { sources, problems } = takeInventory({ trees: files.map((path) => ({ path })), venvs: [], lists: named });

  const listed = sources.flatMap((source) => {
    const locator = locatorFor(source);
    // Asking for another version is how a bad one is got rid of. npm keeps a second copy for whoever else needs it.
    const isReplaced = (entry: Entry): boolean =>
      !plan.isRunner &&
      source.role !== "list" &&
      fetched.some((request) => replaces(request, entry)) &&
      (entry.ecosystem !== "npm" || locator.via(entry).length === 0);
    const isRenewed = (entry: Entry): boolean =>
      project?.lockfiles.includes(basename(source.path)) === true &&
      plan.renewals.some((request) => isSamePackage(request, entry));
    return source.entries.flatMap((entry): IncomingPackage[] =>
      isReplaced(entry) || isRenewed(entry) ? [] : [{ ...entry, place: () => locator.place(entry) }],
    );
  });
  return { requests: fetched, listed: [...listed, ...piped], problems };
}

function isSamePackage({ name }: RequestedPackage, locked: Package): boolean {
  return canonicalName(locked.ecosystem, name) === canonicalName(locked.ecosystem, locked.name);
}

function replaces(request: RequestedPackage, locked: Package): boolean {
  const { version, range } = request;
  if (!isSamePackage(request, locked) || locked.version === null) return false;
  if (version !== null || range === "latest") return true;
  if (!/^[\d<>=^~!]/.test(range)) return false;
  // Poetry borrows npm's ^ and ~.
  const isPep440 = locked.ecosystem === "PyPI" && !/^(?:\^|~(?!=))/.test(range);
  return isPep440 ? !satisfies(locked.version, range) : !Bun.semver.satisfies(locked.version, range);
}

/** What `-r /dev/stdin` or `-r <(…)` reads. */
function streamOf({ call }: InstallPlan, list: string): Invocation["stdin"] {
  if (/^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/.test(list)) return call.stdin;
  return call.argv.find(({ text, pipe }) => pipe && text === list)?.pipe;
}

/** The files that a stream passes on whole, through `<` or `cat`. A filter such as grep may leave the bad line out. */
function filesBehind(stream: Invocation["stdin"]): readonly string[] {
  if (stream?.file) return [stream.file.text];
  return stream?.feeds.every(({ program }) => program === "cat") ? stream.feeds.flatMap(({ args }) => args) : [];
}

function exists(path: string): boolean {
  return !path.includes(UNKNOWN) && existsSync(path);
}

function nearest(names: readonly string[], start: string): string | undefined {
  if (start.includes(UNKNOWN)) return undefined;
  return upwards(start)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(exists);
}

/** `npx tsc` runs the project's TypeScript, not the package that is called tsc. */
function isInstalled({ name, version, range }: RequestedPackage, cwd: string): boolean {
  const places = [join("node_modules", ".bin", name), join("node_modules", name, "package.json")];
  return version === null && range === "" && nearest(places, cwd) !== undefined;
}

function projectFiles({ manifests, lockfiles }: ProjectFiles, start: string): string[] {
  const manifest = nearest(manifests, start);
  const lockfile = nearest(lockfiles, manifest ? dirname(manifest) : start);
  if (manifest === undefined) return lockfile !== undefined && dirname(lockfile) === start ? [lockfile] : [];
  if (lockfile === undefined || dirname(lockfile) === dirname(manifest))
    return [manifest, ...(lockfile ? [lockfile] : [])];
  const root = [...manifests, "pnpm-workspace.yaml"].map((name) => join(dirname(lockfile), name)).filter(exists);
  const { sources } = takeInventory({ trees: root.map((path) => ({ path })), venvs: [] });
  return sources.some((source) => hasMember(source, dirname(manifest))) ? [manifest, lockfile, ...root] : [manifest];
}

/** Whether a plan may fetch packages on this machine, which is when the install firewall stands in its way. */
export function mayFetch(plan: InstallPlan): boolean {
  const { call, prefersLocal, requests } = plan;
  const isLocal =
    prefersLocal && requests.every((request) => isInstalled(request, pathOf(plan.folder ?? ".", call.cwd)));
  return !call.isRemote && !isLocal;
}
