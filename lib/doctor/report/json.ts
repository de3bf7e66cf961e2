import { displayPath } from "../../platform/paths.ts";
import { printableJson } from "../../platform/terminal.ts";
import type { Report, ReportFinding } from "../types.ts";
import type { Provenance, View } from "./view.ts";

/** The fields that tell one machine's report from another's. */
export function stampOf({ host, cwd, now, version }: Provenance): object {
  return { host: host(), directory: cwd, time: now.toISOString(), version };
}

/** An item with its path shortened, and the repository that it lies in. */
export function placed<T extends { path: string }>(item: T, { cwd, repositoryOf }: Provenance): object {
  const root = repositoryOf(item.path);
  return { ...item, path: displayPath(item.path, cwd), repository: root && displayPath(root, cwd) };
}

function ageOf(isOld: boolean | undefined): "old" | "new" | undefined {
  return isOld === undefined ? undefined : isOld ? "old" : "new";
}

/** The report for programs. Fields may be added to schema 1, and none is ever renamed or dropped. */
export function renderJson(report: Report, view: View): string {
  const { cwd } = view;
  const shortened = <T extends { path: string }>(item: T): T => ({ ...item, path: displayPath(item.path, cwd) });
  const findingJson = ({ ack, ...finding }: ReportFinding): object => ({
    id: finding.id,
    aliases: finding.aliases,
    kind: finding.kind,
    level: finding.level,
    severity: finding.severity,
    title: finding.title,
    summary: finding.summary,
    package: finding.package,
    about: finding.about,
    server: finding.kind === "mcp" ? finding.about : undefined,
    detail: finding.detail,
    affected: finding.affected,
    sources: finding.sources,
    locations: finding.locations.map(({ path, line, server, isOld }) =>
      placed({ path, line, server, baseline: ageOf(isOld) }, view),
    ),
    via: [...new Set(finding.locations.flatMap(({ via }) => via))],
    windows: finding.windows?.map(shortened),
    remediation: finding.remediation,
    references: finding.references,
    baseline: ageOf(finding.isOld),
    acknowledged: finding.acknowledged,
    ack: ack && shortened({ id: ack.id, package: ack.package, until: ack.until, reason: ack.reason, path: ack.path }),
  });
  const json = {
    schema: 1,
    status: report.status,
    ...stampOf(view),
    findings: report.findings.map(findingJson),
    scanned: report.scanned.map((file) => placed(file, view)),
    problems: report.problems.map((problem) => placed(problem, view)),
    unread: report.unread.map((each) => placed(each, view)),
    ignored: report.ignored.map((path) => displayPath(path, cwd)),
    overruled: report.overruled.length > 0 ? report.overruled.map((path) => displayPath(path, cwd)) : undefined,
    sources: report.sources,
    coverage: report.coverage.map(({ ecosystem, source, knownUpTo }) => ({
      ecosystem,
      source,
      updated: knownUpTo.toISOString().slice(0, 10),
    })),
    history: report.history,
    sandbox: report.sandbox,
    access: report.access?.map(({ platform, profile, isOpen, whom, strangers }) => ({
      platform,
      profile: profile ?? "default",
      open: isOpen,
      admits: whom,
      unauthorized_dm_behavior: strangers ?? null,
    })),
    policy_from: report.policyFrom,
    baseline: report.baseline,
    excluded: report.excluded?.map((path) => displayPath(path, cwd)),
  };
  return printableJson(json, 2);
}
