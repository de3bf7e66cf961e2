import type { Answers } from "../supplychain/sources.ts";
import { type ScopedAck, withAck } from "./acks/apply.ts";
import { findingsOf } from "./checks/faults.ts";
import { withHistory } from "./checks/history.ts";
import { findMaliciousPackages } from "./checks/packages.ts";
import type { Survey } from "./collect/types.ts";
import type { Report, Scanned } from "./types.ts";

interface DoctorOptions {
  readonly acks: readonly ScopedAck[];
  readonly now: Date;
  /** Warnings fail the run too. */
  readonly strict: boolean;
}

/** Packages, then advisory matches, then acknowledgements, then the verdict. */
export function diagnose(survey: Survey, answers: Answers, { acks, now, strict }: DoctorOptions): Report {
  const { histories = [] } = survey;
  const packages = withHistory(findMaliciousPackages(survey.sources, answers.advisoriesFor), histories, answers);
  const found = [...packages, ...findingsOf(survey.faults)];
  const findings = found.map((finding) => withAck(finding, acks, now));
  const problems = [...survey.problems, ...answers.problems, ...answers.outages];
  const fails = findings.some(({ acknowledged, level }) => !acknowledged && (level === "error" || strict));
  const otherwise = problems.length > 0 ? "incomplete" : "clean";
  return {
    status: fails ? "findings" : otherwise,
    findings,
    scanned: survey.sources.map(summarise),
    problems,
    ignored: survey.ignored,
    sources: answers.sources,
    history:
      histories.length > 0
        ? {
            commits: sum(new Map(histories.map(({ root, commits }) => [root, commits])).values()),
            revisions: sum(histories.map(({ revisions }) => revisions)),
          }
        : undefined,
  };
}

function sum(numbers: Iterable<number>): number {
  return [...numbers].reduce((total, each) => total + each, 0);
}

function summarise({ path, format, entries, servers }: Survey["sources"][number]): Scanned {
  const unpinned = entries.filter(({ origin, version }) => origin === "registry" && version === null).length;
  return { path, format, packages: entries.length, unpinned, servers };
}
