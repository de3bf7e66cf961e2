import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { quietly } from "../../platform/errors.ts";
import { remembered } from "../../platform/lazy.ts";
import { MIB, readText } from "../../platform/read.ts";
import { printable, printableJson } from "../../platform/terminal.ts";
import type { Severity } from "../../supplychain/advisories/advisory.ts";
import { packageId } from "../../supplychain/ecosystems/table.ts";
import type { Report, ReportFinding } from "../types.ts";
import { clipped, notesOf, repositoryPath, sentenceFor } from "./_common.ts";
import type { View } from "./view.ts";

/** Each severity as GitHub's score, which is a string, and critical above 9. */
const SCORES: Readonly<Record<Severity, string>> = { critical: "9.8", high: "8.0", moderate: "5.5", low: "2.0" };
/** GitHub's limits, beyond which it refuses the file. */
const [MAX_RESULTS, MAX_DESCRIPTION] = [25_000, 1024];

/** The report as SARIF 2.1.0. GitHub ignores suppressions, so an acknowledged finding is a note of the run and no result. */
export function renderSarif(report: Report, view: View): string {
  // Each finding may bring a rule, and GitHub takes no more of those than of results.
  const open = report.findings.filter(({ acknowledged }) => !acknowledged).slice(0, MAX_RESULTS);
  const rules = [...Map.groupBy(open, ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));
  const run = {
    tool: { driver: { name: "hermes", semanticVersion: view.version, rules: rules.map(ruleOf) } },
    results: resultsOf(open, rules, view).slice(0, MAX_RESULTS),
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notificationsOf(report, view) }],
    columnKind: "utf16CodeUnits",
    properties: { status: report.status, sources: report.sources, baseline: report.baseline },
  };
  return printableJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }, 2);
}

/** A SARIF message, escaped so that `[text](target)` is no link and `{0}` no placeholder. */
function message(text: string, maxLength = 4000): { text: string } {
  const escaped = printable(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&");
  return { text: clipped(escaped, maxLength) };
}

function ruleOf({ id, title, summary, remediation, references, level, severity }: ReportFinding): object {
  return {
    id,
    shortDescription: message(title || id, MAX_DESCRIPTION),
    fullDescription: message(summary, MAX_DESCRIPTION),
    help: message([...remediation, ...references.slice(0, 1)].join(" ")),
    defaultConfiguration: { level },
    properties: { tags: ["security", "supply-chain"], precision: "very-high", "security-severity": SCORES[severity] },
  };
}

function uriOf(path: string, view: View): string {
  const place = repositoryPath(path, view).toWellFormed();
  return isAbsolute(place) ? pathToFileURL(place).href : place.split("/").map(encodeURIComponent).join("/");
}

function resultsOf(findings: readonly ReportFinding[], rules: readonly ReportFinding[], view: View): object[] {
  const indexOf = new Map(rules.map(({ id }, index) => [id, index]));
  const widthsIn = remembered(lineWidths);
  const seen = new Map<string, number>();
  return findings.flatMap((finding) =>
    finding.locations.map((location) => {
      const uri = uriOf(location.path, view);
      const line = location.line ?? 1;
      // Without the line or its neighbours, an alert keeps its identity while the lockfile changes around it.
      const identity = JSON.stringify([
        finding.id,
        finding.package && packageId(finding.package),
        finding.about ?? location.server,
        uri,
      ]);
      seen.set(identity, (seen.get(identity) ?? 0) + 1);
      const region = {
        startLine: line,
        startColumn: 1,
        endLine: line,
        endColumn: 1 + (widthsIn(location.path)[line - 1] || 1),
      };
      return {
        ruleId: finding.id,
        ruleIndex: indexOf.get(finding.id),
        level: finding.level,
        baselineState: location.isOld === undefined ? undefined : location.isOld ? "unchanged" : "new",
        message: message(sentenceFor(finding, location)),
        locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
        partialFingerprints: {
          primaryLocationLineHash: `${Bun.SHA256.hash(identity, "hex").slice(0, 16)}:${seen.get(identity)}`,
        },
      };
    }),
  );
}

function lineWidths(path: string): number[] {
  const lines = quietly(() => readText(path, 128 * MIB))?.split(/\r?\n/) ?? [];
  return lines.map(({ length }) => length);
}

function notificationsOf(report: Report, view: View): object[] {
  return notesOf(report, view).map(({ isProblem, text }) => ({
    level: isProblem ? "error" : "note",
    message: message(text),
  }));
}
