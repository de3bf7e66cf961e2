import { dirname, join } from "node:path";
import { remembered } from "../../platform/lazy.ts";
import { displayPath, isPresent } from "../../platform/paths.ts";
import { counted } from "../../platform/prose.ts";
import type { Report } from "../types.ts";
import { isOpen } from "./_common.ts";
import type { Provenance } from "./view.ts";

type RepositoryFinder = Provenance["repositoryOf"];

/** A finder that looks at each folder once. */
export function repositoryFinder(): RepositoryFinder {
  const find: RepositoryFinder = remembered((path: string) => {
    const has = (name: string): boolean => isPresent(join(path, name));
    if (has(".git") || ["HEAD", "objects", "refs"].every(has)) return path;
    return dirname(path) === path ? undefined : find(dirname(path));
  });
  return find;
}

/** How one repository fared. Its name is untrusted text. */
interface RepositorySummary {
  readonly name: string;
  readonly outcome: string;
  readonly needsAttention: boolean;
}

/** Sums a report up by repository, the worst first. With fewer than two there is nothing to sum up. */
export function byRepository(report: Report, { repositoryOf, cwd }: Provenance): RepositorySummary[] {
  const rootOf = ({ path }: { readonly path: string }): string | undefined => repositoryOf(path);
  const files = Map.groupBy(report.scanned, rootOf);
  const problems = Map.groupBy(report.problems, rootOf);
  const unread = Map.groupBy(report.unread, rootOf);
  const sightings = report.findings.flatMap((finding) =>
    [...Map.groupBy(finding.locations, rootOf)].map(([root, places]) => {
      return { ...finding, root, isOld: places.every(({ isOld }) => isOld) };
    }),
  );
  const findings = Map.groupBy(sightings, ({ root }) => root);
  const roots = [...new Set([...files.keys(), ...problems.keys(), ...unread.keys(), ...findings.keys()])];
  if (roots.filter((root) => root !== undefined).length < 2) return [];

  const summaries = roots.map((root) => {
    const here = findings.get(root) ?? [];
    const { error = [], warning = [] } = Object.groupBy(here.filter(isOpen), ({ level }) => level);
    const troubles = problems.get(root)?.length ?? 0;
    const counts = Object.entries({
      finding: error.length,
      problem: troubles,
      "unread file": new Set(unread.get(root)?.map(({ path }) => path)).size,
      warning: warning.length,
      "old finding": here.filter(({ isOld, acknowledged }) => isOld && !acknowledged).length,
      "acknowledged finding": here.filter(({ acknowledged }) => acknowledged).length,
    }).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
    const packages = files.get(root)?.reduce((sum, file) => sum + file.packages, 0) ?? 0;
    return {
      name: root === undefined ? "(in no repository)" : displayPath(root, cwd),
      outcome: `${counts.join(", ") || "nothing found"}; ${counted(packages, "package")}`,
      needsAttention: error.length + troubles > 0,
      errors: error.length,
      others: here.length,
      troubles,
    };
  });
  return summaries.sort((a, b) => b.errors - a.errors || b.troubles - a.troubles || b.others - a.others);
}
