import { isAbsolute } from "node:path";
import { printable } from "../../platform/terminal.ts";
import type { Report } from "../types.ts";
import { clipped, repositoryPath, sentenceFor } from "./_common.ts";
import { renderText } from "./text.ts";
import type { View } from "./view.ts";

const MAX_MESSAGE = 1300;

/** Workflow annotations, and then the text report for the log. GitHub shows ten of each level, so the gravest come first. */
export function renderGithub(report: Report, view: View): string {
  const annotation = (level: string, path: string, line: number | null, title: string, text: string): string => {
    const file = repositoryPath(path, view);
    const isInRepository = isAbsolute(path) && !isAbsolute(file);
    const properties = Object.entries({ ...(isInRepository && { file, line }), title: clipped(title, 200) }).flatMap(
      ([name, value]) =>
        value === null ? [] : `${name}=${escaped(String(value)).replaceAll(":", "%3A").replaceAll(",", "%2C")}`,
    );
    return `::${level} ${properties.join(",")}::${escaped(clipped(isInRepository ? text : `${file}: ${text}`, MAX_MESSAGE))}`;
  };
  const findings = report.findings
    .filter(({ acknowledged }) => !acknowledged)
    .flatMap((finding) =>
      finding.locations.map((place) => {
        const text = `${sentenceFor(finding, place)} ${finding.remediation[0] ?? ""}`;
        const title = `${place.isOld ? "Already in the baseline: " : ""}${finding.title} [${finding.id}]`;
        return annotation(place.isOld ? "notice" : finding.level, place.path, place.line, title, text);
      }),
    );
  const problems = report.problems.map(({ path, message }) =>
    annotation("error", path, null, "Could not be checked", message),
  );
  return [...findings, ...problems, renderText(report, view)].join("\n");
}

/** Escapes text for a workflow command. Line breaks take the runner's own escapes, so that a file's name is kept exactly. */
function escaped(text: string): string {
  return printable(text.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A"));
}
