import { redact } from "../../redact/redact.ts";
import { SEVERITIES } from "../../supplychain/advisories/advisory.ts";
import type { FailedCheck, ReportFinding } from "../types.ts";

/** Merges the failures of one check and thing into a finding with all their places. Errors come first, then the gravest. */
export function findingsOf(failedChecks: readonly FailedCheck[]): ReportFinding[] {
  const alike = Map.groupBy(failedChecks, ({ check, about, detail }) => JSON.stringify([check.id, about, detail]));
  const findings = [...alike.values()].flatMap((same) =>
    same.slice(0, 1).map(({ check, kind, about, detail, package: subject }): ReportFinding => {
      const places = new Map(same.map((each) => [`${each.line} ${each.path}`, each]));
      const server = kind === "mcp" ? about : undefined;
      const locations = [...places.values()].map(({ path, line = null }) => ({ path, line, via: [], server }));
      const release = subject ? { ecosystem: subject.ecosystem, name: subject.name, version: subject.version } : null;
      return { ...check, kind, package: release, about, detail: redact(detail), locations, acknowledged: false };
    }),
  );
  const rank = ({ level, severity }: ReportFinding): number =>
    (level === "error" ? 0 : SEVERITIES.length) + SEVERITIES.indexOf(severity);
  return findings.sort((a, b) => rank(a) - rank(b));
}
