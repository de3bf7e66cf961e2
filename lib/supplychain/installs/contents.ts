import { basename, join } from "node:path";
import { satisfies } from "@renovatebot/pep440";
import { noting, quietly } from "../../platform/errors.ts";
import { statOf } from "../../platform/paths.ts";
import { MIB, readBytes, readText } from "../../platform/read.ts";
import type { Invocation } from "../../shell/types.ts";
import { UNKNOWN } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import { readBunLockb } from "../ecosystems/npm/formats/bun-lockb.ts";
import { listedIn } from "../ecosystems/pypi/formats/requirements.ts";
import { canonicalName } from "../ecosystems/table.ts";
import { locatorFor, type Place } from "../inventory/locate.ts";
import { takeInventory } from "../inventory/scan.ts";
import type { Entry, Problem } from "../inventory/types.ts";
import type { Package } from "../package.ts";
import { siblingsOf } from "./_members.ts";
import { exists, folderOf, isInstalled, lacksModules, nearest, projectOf } from "./_project.ts";
import type { Excerpts } from "./_python.ts";
import { groupsOf, metadataOf } from "./_python.ts";
import { isRemovedBefore } from "./_steps.ts";
import { Arguments, grammar } from "./arguments.ts";
import type { InstallPlan } from "./plan.ts";
import type { RequestedPackage } from "./types.ts";

const MAX_LOCK_BYTES = 128 * MIB;
const XARGS = grammar("a arg-file I J d delimiter E L n max-args P max-procs s max-chars", "*");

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
  const { call, lists = [], constraints = [] } = plan;
  const cwd = folderOf(plan);
  // What the same command line has just written to a file is not on the disk yet.
  const texts = [
    ...[...lists, ...constraints].flatMap((list) => streamOf(plan, list)?.text ?? []),
    ...(lists.length + constraints.length > 0 ? call.writtenInputs : []),
  ];
  const piped = texts.flatMap(listedIn);
  if (call.isRemote) return { requests: plan.requests, listed: piped, problems: [] };

  const { local = [], fetched = [] } = Object.groupBy([...plan.requests, ...argumentsFromFiles(plan)], (request) =>
    plan.prefersLocal && isInstalled(request, cwd) ? "local" : "fetched",
  );
  const inline = metadataOf(plan, plan.script);
  const { own, siblings } = inline.length > 0 ? { own: scriptLockfile(plan), siblings: [] } : projectFiles(plan);
  const files = [
    ...own.filter((path) => !isBinaryLock(path)),
    ...siblings,
    ...local.flatMap(({ name }) => nearest([join("node_modules", name, "package.json")], cwd) ?? []),
  ];
  const { scripts = [], plain = [] } = Object.groupBy(lists, (list) => (list.endsWith(".py") ? "scripts" : "plain"));
  const found = takeInventory({ trees: files.map((path) => ({ path })), venvs: [], lists: listFiles(plan, plain) });
  const read = [
    // A wildcard among the members also takes in templates and broken fixtures.
    { sources: found.sources, problems: found.problems.filter(({ path }) => !siblings.includes(path)) },
    ...own.filter(isBinaryLock).map(binaryLock),
    ...inline,
    ...scripts.flatMap((script) => metadataOf(plan, script)),
    ...groupsOf(plan),
  ];
  const asked = [...fetched, ...piped, ...read.flatMap(({ sources }) => sources.flatMap(({ entries }) => entries))];
  const all = [...read, constraintsOn(asked, plan)];

  const listed = all
    .flatMap(({ sources }) => sources)
    .flatMap((source) => {
      const locator = locatorFor(source);
      // Asking for another version is how a bad one is got rid of. npm keeps a second copy for whoever else needs it.
      const isReplaced = (entry: Entry): boolean =>
        !plan.isRunner &&
        source.role !== "list" &&
        fetched.some((request) => replaces(request, entry)) &&
        (entry.ecosystem !== "npm" || locator.via(entry).length === 0);
      const isRenewed = (entry: Entry): boolean =>
        source.role === "lock" && plan.renewals.some((request) => isSamePackage(request, entry));
      return source.entries.flatMap((entry): IncomingPackage[] =>
        isReplaced(entry) || isRenewed(entry) ? [] : [{ ...entry, place: () => locator.place(entry) }],
      );
    });
  return { requests: fetched, listed: [...listed, ...piped], problems: all.flatMap(({ problems }) => problems) };
}

/** The project's files that may list packages, and those of the rest of its workspace. */
function projectFiles(plan: InstallPlan): { own: string[]; siblings: string[] } {
  const project = projectOf(plan);
  if (plan.needs === "node_modules" && !lacksModules(plan, project, () => siblingsOf(plan, project)))
    return { own: [], siblings: [] };
  // Cargo.toml only marks a project: Cargo.lock says what is built. An empty file marks one too, as `touch yarn.lock` does for Yarn.
  const mayList = (path: string): boolean => basename(path) !== "Cargo.toml" && statOf(path)?.size !== 0;
  return {
    own: [project.manifest ?? [], project.lockfile ?? [], project.workspace].flat().filter(mayList),
    siblings: plan.manager === "cargo" ? [] : siblingsOf(plan, project),
  };
}

function isBinaryLock(path: string): boolean {
  return basename(path) === "bun.lockb";
}

function binaryLock(path: string): Excerpts {
  const problems: Problem[] = [];
  const listing = noting(problems, path, () => readBunLockb(readBytes(path, MAX_LOCK_BYTES)));
  return {
    sources: listing ? [{ ...listing, path, format: "bun-lockb", ecosystem: "npm", role: "lock" }] : [],
    problems,
  };
}

/** The packages in the files that become arguments, as in `xargs pip install < list` and `npm install $(cat list)`. */
function argumentsFromFiles(plan: InstallPlan): RequestedPackage[] {
  const { launcher, argv, cwd } = plan.call;
  if (plan.isRunner || !plan.isUnresolved || plan.call.isRemote) return [];
  const ofXargs = launcher?.program === "xargs" ? launcher : undefined;
  const files = [
    ...filesBehind(ofXargs?.stdin),
    ...(ofXargs ? new Arguments(ofXargs.args, XARGS, "stop").values("a", "arg-file") : []),
    ...argv.flatMap(({ text, feeds }) => (text === UNKNOWN ? filesBehind({ feeds }) : [])),
  ];
  const words = [...new Set(files)].flatMap((file) => {
    const text = quietly(() => readText(pathOf(file, cwd), MIB)) ?? "";
    return text.replace(/(?:^|\s)#.*/gm, "").match(/[^\s"']+/g) ?? [];
  });
  return plan.requestsFor(new Arguments(words, grammar("", "")).operands.filter(({ isDoubtful }) => !isDoubtful));
}

/** uv locks `tool.py` in `tool.py.lock`. */
function scriptLockfile(plan: InstallPlan): string[] {
  const path = pathOf(`${plan.script}.lock`, folderOf(plan));
  const isUsed = plan.manager === "uv" && plan.project?.lockfiles.length !== 0;
  return isUsed && exists(path) && !isRemovedBefore(plan, path, []) ? [path] : [];
}

/** The lists on the disk. One that is not there yet may be made earlier in the same text; if not, the install fails by itself. */
function listFiles(plan: InstallPlan, lists: readonly string[]): string[] {
  return lists
    .flatMap((list) => [list, ...filesBehind(streamOf(plan, list))])
    .map((list) => pathOf(list, folderOf(plan)))
    .filter((path) => !/^\/(?:dev|proc)\//.test(path) && exists(path));
}

/** The pins of the `-c` files that may take effect. Any may be a dependency's, unless no dependencies are installed. */
function constraintsOn(asked: readonly Package[], plan: InstallPlan): Excerpts {
  const { sources, problems } = takeInventory({ trees: [], venvs: [], lists: listFiles(plan, plan.constraints ?? []) });
  const mayApply = (pin: Entry): boolean => {
    const same = asked.filter((each) => isSamePackage(each, pin));
    // A request for another exact version makes the install fail before it fetches the pinned one.
    return same.length > 0 ? same.some(({ version }) => version === null) : !plan.skipsDependencies;
  };
  return { sources: sources.map((source) => ({ ...source, entries: source.entries.filter(mayApply) })), problems };
}

function isSamePackage({ name }: Package, locked: Package): boolean {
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
