import { userConfigPath } from "../config/load.ts";
import type { Problem } from "../supplychain/inventory/types.ts";
import type { LiveSetting } from "../supplychain/osv/live.ts";
import type { Package } from "../supplychain/package.ts";
import type { AdvisorySources } from "../supplychain/sources.ts";
import { collectAcks, withAck } from "./acks/apply.ts";
import { type AgeLimit, coverageOf, staleProblems } from "./checks/coverage.ts";
import { findingsOf } from "./checks/findings.ts";
import { findMaliciousPackages, withHistory } from "./checks/packages.ts";
import type { ExaminedHost } from "./checks/posture/profile.ts";
import { takeSurvey } from "./collect/take.ts";
import type { ScanScope, Survey, SurveyListener } from "./collect/types.ts";
import { buildReport } from "./report/build.ts";
import type { Report } from "./types.ts";

interface DoctorOptions extends ScanScope, SurveyListener {
  readonly sources: AdvisorySources;
  /** With it, OSV's API is asked too. */
  readonly live?: LiveSetting | undefined;
  /** Warnings fail the run too. */
  readonly strict: boolean;
  /** With it, older advisories make the scan incomplete. */
  readonly maxAge?: AgeLimit;
  /** A git revision. What it already has is shown, but fails nothing. */
  readonly baseline?: string | undefined;
}

interface DoctorRun {
  readonly report: Report;
  /** Facts about the host that are no findings, such as who can reach a gateway. */
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
}

/** Scans `paths`, or with none the working directory and the host: files, packages, matches, acknowledgements, report. */
export async function runDoctor(
  paths: readonly string[],
  host: ExaminedHost,
  options: DoctorOptions,
): Promise<DoctorRun> {
  const { settings, home, now } = host;
  const { sources, live, strict, policyFrom, maxAge, baseline } = options;
  const { catalog, teamRecords } = sources;
  const checksHost = paths.length === 0 && !options.onlyMcp && !options.isStaged && !options.onlyInstructions;
  // Started now, so that it runs beside the scan.
  const sandbox = checksHost ? (await import("../sandbox/backends.ts")).describeBackend(host) : undefined;

  const survey = await takeSurvey(paths, host, { ...options, settings, catalog, teamRecords });
  const packages = packagesIn(survey);
  const answers = await sources.lookUp(packages, live);
  const coverage = coverageOf(packages, sources, answers, now);
  const stale = maxAge ? staleProblems(coverage, maxAge, home, now) : [];
  const matches = withHistory(findMaliciousPackages(survey.sources, answers.advisoriesFor), survey, answers);
  const ofHost = checksHost
    ? await (await import("./checks/host.ts")).examineHost(host, { sources, survey, matches, policyFrom })
    : { failedChecks: [], problems: [] };
  const found = [...matches, ...findingsOf([...survey.failedChecks, ...ofHost.failedChecks])];
  const acks = collectAcks(settings, userConfigPath(home), survey.policies);
  const scan = { paths, where: host, options: { ...options, settings, catalog, teamRecords }, survey, answers };
  const compared =
    baseline === undefined ? found : await (await import("./baseline.ts")).withBaseline(found, baseline, scan);
  const findings = compared.map((finding) => withAck(finding, acks, now, catalog));
  const report = buildReport(withProblems(survey, [...ofHost.problems, ...stale]), answers, coverage, findings, strict);
  return {
    report: { ...report, policyFrom, baseline, sandbox: await sandbox, access: ofHost.access },
    notes: ofHost.notes ?? [],
    warnings: [...new Set(answers.notes)],
  };
}

/** Every package of a survey, a file at a time, since those of a whole estate do not fit in memory together. */
function packagesIn({ sources, histories = [] }: Survey): Iterable<Package> {
  return {
    *[Symbol.iterator]() {
      for (const { entries } of sources) yield* entries;
      for (const { packages } of histories) yield* packages;
    },
  };
}

/** Adds the problems at paths that have none yet: a broken config.yaml stops both the survey and the host's checks. */
function withProblems(survey: Survey, more: readonly Problem[]): Survey {
  const added = more.filter(({ path }) => !survey.problems.some((each) => each.path === path));
  return { ...survey, problems: [...survey.problems, ...added] };
}
