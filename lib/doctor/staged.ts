import { basename, dirname, resolve } from "node:path";
import { findProjectPolicy, ignoredBy, type Settings } from "../config/mod.ts";
import { isWithin, upwards } from "../platform/mod.ts";
import {
  formatOf,
  inventoryOfFiles,
  isInstallRecord,
  isMcpConfig,
  readMcpConfigs,
  type Source,
} from "../supplychain/mod.ts";
import { redacted, type Surroundings, type Survey, surveyServers } from "./scope.ts";
import { Index, policyAt } from "./snapshot.ts";

interface StagedOptions {
  readonly settings: Settings;
  readonly policyFrom?: string | undefined;
}

/**
 * Lists the packages of the dependency files that the next commit changes, under `paths` if any are given.
 * Unchanged files are read only for what they say about those, so an old finding does not stop an unrelated commit.
 */
export async function surveyStaged(
  paths: readonly string[],
  where: Surroundings,
  options: StagedOptions,
): Promise<Survey> {
  const { cwd, env } = where;
  const index = new Index(cwd, env);
  const readPolicy = options.policyFrom === undefined ? index.readPolicy : policyAt(options.policyFrom, cwd, env);
  const policy = await findProjectPolicy(cwd, cwd, readPolicy);
  const isExcluded = policy ? ignoredBy(policy, index.root) : () => false;
  const isIgnored = (path: string): boolean => upwards(path).some(isExcluded);
  const trees = paths.map((path) => resolve(cwd, path));
  const isTouched = (path: string): boolean =>
    (index.changed.has(path) || index.changed.has(landingOrSelf(index, path))) &&
    (trees.length === 0 || trees.some((tree) => isWithin(path, tree)));

  const known = index.changed.size === 0 ? [] : index.paths.filter(isReadable);
  const { ignored = [], files = [] } = Object.groupBy(known, (path) => (isIgnored(path) ? "ignored" : "files"));
  const { configs = [], listings = [] } = Object.groupBy(files, (path) =>
    isMcpConfig(path, basename(path)) ? "configs" : "listings",
  );
  const touched = new Set(listings.filter(isTouched));
  const read = listings.filter(neededFor(touched));
  index.prefetch(read);
  const { sources, problems } = inventoryOfFiles(read, index.read);
  const counted = withRelatives(touched, sources, isTouched, read);
  const mcp = await surveyServers(readMcpConfigs(configs.filter(isTouched), index.read), where, options.settings);
  return redacted({
    sources: [...sources.filter(({ path, role }) => counted.has(path) || role === "installed"), ...mcp.sources],
    concerns: mcp.concerns,
    problems: [...problems.filter(({ path }) => counted.has(path)), ...mcp.problems],
    ignored: ignored.filter(isTouched),
    policies: policy ? [policy] : [],
  });
}

function landingOrSelf(index: Index, path: string): string {
  try {
    return index.landing(path);
  } catch {
    return path;
  }
}

/** What an installed package merely ships is not installed. */
function isReadable(path: string): boolean {
  if (/[\\/](?:node_modules|site-packages|dist-packages)[\\/]/.test(path)) return isInstallRecord(path);
  const name = basename(path);
  return formatOf(path, name) !== undefined || name === "bun.lockb" || isMcpConfig(path, name);
}

/** A manifest is read in the light of the lockfiles above it and the workspace's other members, and a list may include any file. */
function neededFor(touched: ReadonlySet<string>): (path: string) => boolean {
  const ecosystems = new Set(
    [...touched]
      .map((path) => formatOf(path))
      .flatMap((format) => (format?.role === "manifest" ? format.ecosystem : [])),
  );
  const above = new Set([...touched].flatMap((path) => [...upwards(dirname(path))]));
  const hasBinaryLock = [...touched].some((path) => basename(path) === "bun.lockb");
  return (path) => {
    const format = isInstallRecord(path) ? undefined : formatOf(path);
    if (touched.has(path) || format?.name === "requirements") return true;
    if (format?.role === "lock") return above.has(dirname(path)) && (hasBinaryLock || ecosystems.has(format.ecosystem));
    return format?.role === "manifest" && ecosystems.has(format.ecosystem);
  };
}

/** The touched files, what they include, and the nearest lockfile of each manifest, which answers for its dependencies. */
function withRelatives(
  touched: ReadonlySet<string>,
  sources: readonly Source[],
  isTouched: (path: string) => boolean,
  read: readonly string[],
): Set<string> {
  const includesOf = new Map(
    sources.map(({ path, includes = [] }) => [
      path,
      includes.map((name) => resolve(dirname(path), name.replaceAll("\\", "/"))),
    ]),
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
