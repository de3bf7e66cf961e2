import { printable, printableJson } from "../../platform/terminal.ts";
import type { Severity } from "../../supplychain/advisories/advisory.ts";
import { packageId } from "../../supplychain/ecosystems/table.ts";
import type { Location, Report, ReportFinding } from "../types.ts";
import { clipped, notesOf, repositoryPath, sentenceFor } from "./_common.ts";
import { prose } from "./markdown.ts";
import type { View } from "./view.ts";

const SCHEMA_VERSION = "15.0.6";
const SEVERITIES: Readonly<Record<Severity, string>> = {
  critical: "Critical",
  high: "High",
  moderate: "Medium",
  low: "Low",
};
/** GitLab's limits. */
const [MAX_NAME, MAX_SOLUTION, MAX_IDENTIFIERS] = [255, 7000, 20];

/** GitLab's dependency scanning report. It has no suppressions, so an acknowledged finding is a message of the scan. */
export function renderGitlab(report: Report, view: View): string {
  const tool = { id: "hermes", name: "hermes", version: view.version, vendor: { name: "hermes" } };
  const time = view.now.toISOString().slice(0, "yyyy-mm-ddThh:mm:ss".length);
  const vulnerabilities = report.findings
    .filter(({ acknowledged }) => !acknowledged)
    .flatMap((finding) => finding.locations.map((location) => vulnerabilityOf(finding, location, view)));
  const json = {
    version: SCHEMA_VERSION,
    scan: {
      type: "dependency_scanning",
      analyzer: tool,
      scanner: tool,
      start_time: time,
      end_time: time,
      status: report.status === "incomplete" ? "failure" : "success",
      messages: notesOf(report, view).map(({ isProblem, text }) => ({
        level: isProblem ? "warn" : "info",
        value: printable(text),
      })),
    },
    // GitLab knows no lines here, so a package that a file lists twice is one vulnerability.
    vulnerabilities: [...new Map(vulnerabilities.map((each) => [each.id, each])).values()],
    // The schema requires this list, but GitLab takes a project's dependencies from a CycloneDX report.
    dependency_files: [],
  };
  return printableJson(json, 2);
}

/** One finding in one file. GitLab renders the description and the solution as Markdown. */
function vulnerabilityOf(
  finding: ReportFinding,
  location: Location,
  view: View,
): Record<string, unknown> & { id: string } {
  const { id, aliases, title, summary, severity, package: subject, about, detail, remediation, references } = finding;
  const file = repositoryPath(location.path, view);
  const identity = JSON.stringify([id, subject && packageId(subject), about, detail, location.server, file]);
  const { isOld } = location;
  return {
    id: Bun.randomUUIDv5(identity, "url"),
    name: clipped(printable(title || id), MAX_NAME),
    description: `${prose(sentenceFor(finding, location))}\n\n${prose(summary)}`,
    severity: SEVERITIES[severity],
    solution: clipped(remediation.map((step, index) => `${index + 1}. ${prose(step)}`).join("\n"), MAX_SOLUTION),
    identifiers: [id, ...aliases].slice(0, MAX_IDENTIFIERS).map((each) => ({
      type: /^(CVE|GHSA)-/.exec(each)?.[1]?.toLowerCase() ?? "hermes",
      name: clipped(each, MAX_NAME),
      value: clipped(each, MAX_NAME),
    })),
    links: references.filter((url) => /^https?:\/\/\S+$/.test(url)).map((url) => ({ url })),
    details:
      isOld === undefined ? undefined : { baseline: { name: "Baseline", type: "text", value: isOld ? "old" : "new" } },
    location: {
      file,
      dependency: { package: { name: subject?.name ?? about ?? id }, version: subject?.version ?? "" },
    },
  };
}
