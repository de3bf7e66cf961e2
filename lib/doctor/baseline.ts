// Tells the findings that a revision already had from new ones. Only a positive match makes one old.
import { dirname, join, resolve } from "node:path";
import type { RunContext } from "../config/home.ts";
import { displayPath, isPresent, isWithin, repositoryRoot, upwards } from "../platform/paths.ts";
import { packageId } from "../supplychain/ecosystems/table.ts";
import type { Answers } from "../supplychain/sources.ts";
import { findingsOf } from "./checks/findings.ts";
import { findMaliciousPackages } from "./checks/packages.ts";
import { GitIndex, type Revision, revisionAt } from "./collect/git-files.ts";
import { surveyIndex } from "./collect/staged.ts";
import { isFolder } from "./collect/trees.ts";
import type { Survey, SurveyOptions } from "./collect/types.ts";
import type { Location, ReportFinding } from "./types.ts";

/** The scan whose findings are to be compared. */
interface Scan {
  readonly paths: readonly string[];
  readonly where: RunContext;
  readonly options: SurveyOptions;
  readonly survey: Survey;
  readonly answers: Answers;
}

/**
 * Marks each place at which `name` has the same finding, and each finding that has no other place.
 * Throws a UsageError if a scanned repository lacks that revision, even when there is nothing to compare.
 */
export async function withBaseline(
  findings: readonly ReportFinding[],
  name: string,
  scan: Scan,
): Promise<ReportFinding[]> {
  const places = findings.flatMap(({ locations }) => locations.map(({ path }) => path));
  const old = new Set<string>();
  for (const revision of revisionsNamed(name, scan)) {
    const wanted = new Set(places.filter((path) => isWithin(path, revision.root)));
    for (const finding of wanted.size > 0 ? await findingsIn(revision, wanted, scan) : [])
      for (const location of finding.locations) old.add(identityOf(finding, location));
  }
  return findings.map((finding) => {
    // New places first, since reports cut long lists short.
    const locations = finding.locations
      .map((each) => ({ ...each, isOld: old.has(identityOf(finding, each)) }))
      .sort((a, b) => Number(a.isOld) - Number(b.isOld));
    return { ...finding, locations, isOld: locations.length > 0 && locations.every(({ isOld }) => isOld) };
  });
}

/** What makes two findings the same. The line is left out, since a lockfile changes around an entry. */
function identityOf({ id, package: subject, about, detail }: ReportFinding, { path, server }: Location): string {
  return JSON.stringify([id, subject && packageId(subject), about, detail, server, path]);
}

/** The revision in the repository of each PATH, or for a folder of clones in each of those. */
function revisionsNamed(name: string, { paths, where: { cwd, env }, options, survey }: Scan): Revision[] {
  const named = options.isStaged || paths.length === 0 ? [cwd] : paths.map((path) => resolve(cwd, path));
  const folders = named.flatMap((path) => {
    const folder = isFolder(path) ? path : dirname(path);
    const root = repositoryRoot(folder);
    const clones = root === undefined && !options.isStaged ? clonesIn(folder, survey) : [];
    return clones.length > 0 ? clones : (root ?? folder);
  });
  return [...new Set(folders)].map((folder) => revisionAt(name, folder, { env, cwd, flag: "--baseline" }));
}

/** The outermost repositories only: one inside another was fetched from elsewhere, and cannot vouch for itself. */
function clonesIn(folder: string, { sources, failedChecks }: Survey): string[] {
  const paths = [...sources, ...failedChecks].map(({ path }) => path).filter((path) => isWithin(path, folder));
  return paths.flatMap((path) => [...upwards(path)].findLast((each) => isPresent(join(each, ".git"))) ?? []);
}

/** The findings in the `wanted` files as a revision has them, read as if they were staged and judged by today's advisories. */
async function findingsIn(
  revision: Revision,
  wanted: ReadonlySet<string>,
  { paths, where, options, answers }: Scan,
): Promise<ReportFinding[]> {
  const index = new GitIndex(revision.root, where.env, { revision, wanted });
  // A bill of materials of any name is read only if it is named.
  const named = paths.map((path) => resolve(where.cwd, path)).filter((path) => wanted.has(path));
  const trees = [revision.root, ...named].map((path) => ({ path, policy: undefined, isExcluded: () => false }));
  const { sources, failedChecks, problems } = await surveyIndex(index, trees, where, options);
  for (const { path, message } of problems)
    options.warn(
      `${displayPath(path, where.cwd)} in ${revision.name}: ${message}. What could not be read there counts as new.`,
    );
  return [...findMaliciousPackages(sources, answers.advisoriesFor), ...findingsOf(failedChecks)];
}
