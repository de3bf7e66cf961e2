import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { RunContext } from "../../config/home.ts";
import {
  asAllowed,
  findProjectPolicy,
  ignoredBy,
  type PolicyReader,
  type ProjectPolicy,
} from "../../config/project.ts";
import { isInstructionFile } from "../../guards/content/files.ts";
import { UsageError } from "../../platform/errors.ts";
import { isWithin, landingPath, upwards } from "../../platform/paths.ts";
import { indicatorNames } from "../../supplychain/advisories/catalog.ts";
import { inventoryOfFiles, isInstallRecord } from "../../supplychain/inventory/files.ts";
import { endsInAny, FORMATS, formatOf } from "../../supplychain/inventory/formats.ts";
import { includedPath } from "../../supplychain/inventory/includes.ts";
import type { Source } from "../../supplychain/inventory/types.ts";
import { readMcpConfigs } from "../../supplychain/mcp/config.ts";
import { isMcpConfig } from "../../supplychain/mcp/locations.ts";
import { isAutorunFile } from "../checks/autorun/files.ts";
import { indicatorsAmong, knownIndicators } from "../checks/indicators.ts";
import { surveyStagedAutorun } from "./autorun.ts";
import { GitIndex, policyAt } from "./git-files.ts";
import { surveyInstructions } from "./instructions.ts";
import { combined, surveyServers } from "./survey.ts";
import { policiesOf } from "./trees.ts";
import type { Survey, SurveyOptions } from "./types.ts";

interface Tree {
  readonly path: string;
  readonly policy: ProjectPolicy | undefined;
  readonly isExcluded: (path: string) => boolean;
}

/**
 * Lists the packages of the dependency files that the next commit changes, under `paths` if any are given.
 * Unchanged files are read only for what they say about those, so an old finding does not stop an unrelated commit.
 */
export async function surveyStaged(
  paths: readonly string[],
  where: RunContext,
  options: SurveyOptions,
): Promise<Survey> {
  const { policyFrom } = options;
  const { cwd, env } = where;
  const index = new GitIndex(cwd, env);
  const readPolicy = policyFrom === undefined ? index.readPolicy : policyAt(policyFrom, cwd, env, cwd);
  return surveyIndex(index, await treesOf(paths, index, cwd, readPolicy, options), where, options);
}

/** Reads the files that an index counts as changed, within these trees. */
export async function surveyIndex(
  index: GitIndex,
  trees: readonly Tree[],
  where: RunContext,
  { settings, catalog, teamRecords }: SurveyOptions,
): Promise<Survey> {
  const treesAround = (path: string): Tree[] => trees.filter((tree) => isWithin(path, tree.path));
  const isTouched = (path: string): boolean => treesAround(path).length > 0 && index.isChanged(path);
  const isIgnored = (path: string): boolean => {
    const around = treesAround(path);
    return around.length > 0 && around.every(({ isExcluded }) => upwards(path).some(isExcluded));
  };

  const { known, isComplete } = knownFiles(index, isIgnored);
  const { ignored = [], files = [] } = Object.groupBy(known, (path) => (isIgnored(path) ? "ignored" : "files"));
  const byKind = Object.groupBy(files, (path) => {
    if (isInstructionFile(path, basename(path))) return "prose";
    if (isMcpConfig(path, basename(path))) return "configs";
    return isAutorunFile(path, basename(path)) ? "starters" : "listings";
  });
  const { configs = [], listings = [], prose = [] } = byKind;
  // Any JSON file that is named may be a bill of materials.
  const named = trees.flatMap(({ path }) => (path.endsWith(".json") && !known.includes(path) ? path : []));
  const listed = surveyListings([...listings, ...named], index, (path) => treesAround(path).length > 0);
  // One at a time, or two that are linked on the disk would be taken for the same.
  const servers = configs.filter(isTouched).flatMap((path) => readMcpConfigs([path], index.read));
  const mcp = await surveyServers(servers, where, settings);
  const content = await surveyInstructions(prose.filter(isTouched), where, { level: "warning", read: index.read });
  const autorun = await surveyStagedAutorun(
    files,
    index.changed,
    { ...where, settings },
    { read: index.read, isTouched },
  );
  const indicators = knownIndicators(catalog, teamRecords);
  const watched = indicatorNames(indicators);
  const spotted = [...index.changed].filter(
    (path) => watched.has(basename(path)) && isTouched(path) && !isIgnored(path),
  );
  const unfollowed = isComplete ? [] : [{ path: index.root, message: "too many links to folders to follow them all" }];
  const failedChecks = indicatorsAmong(spotted, indicators);
  return {
    ...combined([listed, mcp, content, autorun, { failedChecks, problems: unfollowed }]),
    ignored: ignored.filter(isTouched),
    policies: policiesOf(trees),
  };
}

/** The packages that a commit brings in: those of the dependency files that it changes in scope, and of their relatives. */
function surveyListings(
  listings: readonly string[],
  index: GitIndex,
  isInScope: (path: string) => boolean,
): Pick<Survey, "sources" | "problems"> {
  const isTouched = (path: string): boolean => isInScope(path) && index.isChanged(path);
  const touched = new Set(listings.filter(isTouched));
  const read = listings.filter(neededFor(touched, index.root, [...index.changed]));
  index.prefetch(read);
  const { sources, problems } = inventoryOfFiles(read, index.read, index.root);
  const counted = withRelatives(touched, sources, isTouched, read);
  const listed = sources.filter(({ path, role }) => counted.has(path) || role === "installed");
  const repinned = sources
    .filter(({ path }) => !counted.has(path) && isInScope(path))
    .flatMap((source) => repinnedIn(source, index));
  return { sources: [...listed, ...repinned], problems: problems.filter(({ path }) => counted.has(path)) };
}

/** The paths that were named, or else the whole repository, each with the policy that applies to it. */
function treesOf(
  paths: readonly string[],
  index: GitIndex,
  cwd: string,
  read: PolicyReader,
  { settings, exclusions }: SurveyOptions,
): Promise<Tree[]> {
  const treeAt = async (path: string, folder: string): Promise<Tree> => {
    const policy = asAllowed(await findProjectPolicy(folder, cwd, read), settings);
    const isIgnored = policy ? ignoredBy(policy, path) : (): boolean => false;
    return { path, policy, isExcluded: exclusions?.besides(isIgnored, path) ?? isIgnored };
  };
  if (paths.length === 0) return Promise.all([treeAt(index.root, cwd)]);
  const named = paths.map((given) => stagedPath(given, index, cwd));
  return Promise.all(named.map((path) => treeAt(path, isWithin(path, index.root) ? path : index.root)));
}

/** A PATH as the index spells it. Throws if it names nothing, since a typing slip would pass every commit. */
function stagedPath(given: string, index: GitIndex, cwd: string): string {
  if (given === "") throw new UsageError("an empty PATH names nothing to scan");
  const spelled = resolve(cwd, given);
  const path = isWithin(spelled, index.root) ? spelled : landingPath(spelled);
  if (!isWithin(path, index.root) && !isWithin(index.root, path))
    throw new UsageError(`${given}: not in this repository`);
  const landing = index.landingOrSelf(path);
  if (index.has(landing)) return path;
  if (existsSync(path) || index.paths.some((each) => isWithin(each, landing))) return landing;
  throw new UsageError(`${given}: no such file or folder`);
}

/** The files in the index that hermes can read. A name through a link counts only if the real one would not be scanned. */
function knownFiles(index: GitIndex, isIgnored: (path: string) => boolean): { known: string[]; isComplete: boolean } {
  if (index.changed.size === 0) return { known: [], isComplete: true };
  const own = index.paths.filter((path) => isReadable(path, index.root));
  const scanned = new Set(own.filter((path) => !isIgnored(path)));
  const { names, isComplete } = index.aliases();
  const others = names.filter((path) => isReadable(path, index.root) && !scanned.has(index.landingOrSelf(path)));
  return { known: [...own, ...others], isComplete };
}

/** Whether hermes scans a file of this name. Inside installed packages, only their install records count. */
function isReadable(path: string, root: string): boolean {
  if (isInstallRecord(path, root)) return true;
  if (/[\\/](?:node_modules|site-packages|dist-packages)[\\/]/.test(path.slice(root.length))) return false;
  const name = basename(path);
  return (
    formatOf(path, name) !== undefined ||
    name === "bun.lockb" ||
    isMcpConfig(path, name) ||
    isAutorunFile(path, name) ||
    isInstructionFile(path, name)
  );
}

/** Picks the files needed to read the touched ones: the lockfiles above a manifest, other manifests, and lists that may be included. */
function neededFor(touched: ReadonlySet<string>, root: string, changed: readonly string[]): (path: string) => boolean {
  const ecosystems = new Set<string | undefined>(
    [...touched]
      .map((path) => formatOf(path))
      .flatMap((format) => (format?.role === "manifest" ? (format.ecosystem ?? []) : [])),
  );
  const above = new Set([...touched].flatMap((path) => [...upwards(dirname(path))]));
  const hasBinaryLock = [...touched].some((path) => basename(path) === "bun.lockb");
  const mayBeRepinned = FORMATS.filter(({ relatedEndings = [] }) =>
    changed.some((path) => endsInAny(path, relatedEndings)),
  );
  return (path) => {
    const format = isInstallRecord(path, root) ? undefined : formatOf(path);
    if (touched.has(path) || format?.hasIncludes) return true;
    if (format && mayBeRepinned.includes(format)) return true;
    if (format?.role === "lock") return above.has(dirname(path)) && (hasBinaryLock || ecosystems.has(format.ecosystem));
    return format?.role === "manifest" && ecosystems.has(format.ecosystem);
  };
}

/** Of an unchanged file, the packages whose versions come from other files, if the commit changes one of those. */
function repinnedIn(source: Source, index: GitIndex): Source[] {
  const entries = source.entries.filter(({ pinnedAt }) => pinnedAt);
  return entries.length > 0 && source.related?.some((path) => index.isChanged(path))
    ? [{ ...source, entries, unread: [] }]
    : [];
}

/** The touched files, what they include, and the nearest lockfile of each manifest, which answers for its dependencies. */
function withRelatives(
  touched: ReadonlySet<string>,
  sources: readonly Source[],
  isTouched: (path: string) => boolean,
  read: readonly string[],
): Set<string> {
  const includesOf = new Map(
    sources.map(({ path, includes = [] }) => [path, includes.map((name) => includedPath(name, path))]),
  );
  const counted = new Set([...touched, ...[...includesOf.values()].flat().filter(isTouched)]);
  const locks = Map.groupBy(
    read.filter((path) => formatOf(path)?.role === "lock"),
    (path) => `${formatOf(path)?.ecosystem} ${dirname(path)}`,
  );
  for (const path of counted) {
    const format = formatOf(path);
    const folders = format?.role === "manifest" ? [...upwards(dirname(path))] : [];
    const nearest = folders.map((folder) => locks.get(`${format?.ecosystem} ${folder}`)).find(Boolean);
    for (const relative of [...(includesOf.get(path) ?? []), ...(nearest ?? [])]) counted.add(relative);
  }
  return counted;
}
