import type { Answers } from "../../supplychain/sources.ts";
import type { Survey } from "../collect/types.ts";
import { unreadIn } from "../collect/unread.ts";
import type { Coverage, Report, ReportFinding, ScannedFile } from "../types.ts";
import { isOpen } from "./_common.ts";

/** Sums a run up. It fails on an error that is neither acknowledged nor old, or if `strict` on a warning or an unread file too. */
export function buildReport(
  survey: Survey,
  answers: Answers,
  coverage: readonly Coverage[],
  findings: ReportFinding[],
  strict: boolean,
): Report {
  const { histories = [] } = survey;
  const unread = unreadIn(survey);
  const problems = [...survey.problems, ...(strict ? unread : []), ...answers.problems, ...answers.outages];
  const fails = findings.some((finding) => isOpen(finding) && (finding.level === "error" || strict));
  const otherwise = problems.length > 0 ? "incomplete" : "clean";
  const commits = new Map(histories.map((each) => [each.root, each.commits]));
  const revisions = histories.map((each) => each.revisions);
  return {
    status: fails ? "findings" : otherwise,
    findings,
    scanned: survey.sources.filter((each) => !each.unread?.length || each.entries.length > 0).map(summarise),
    problems,
    unread: strict ? [] : unread,
    ignored: survey.ignored,
    excluded: survey.excluded,
    overruled: survey.policies.flatMap(({ path, isOverruled }) => (isOverruled ? path : [])),
    sources: answers.sources,
    coverage,
    history: histories.length > 0 ? { commits: sum(commits.values()), revisions: sum(revisions) } : undefined,
  };
}

function sum(numbers: Iterable<number>): number {
  return [...numbers].reduce((total, each) => total + each, 0);
}

function summarise({ path, format, entries, servers }: Survey["sources"][number]): ScannedFile {
  const unpinned = entries.filter(({ origin, version }) => origin === "registry" && version === null).length;
  return { path, format, packages: entries.length, unpinned, servers };
}
