import { counted } from "../../platform/prose.ts";
import { palette, printable } from "../../platform/terminal.ts";
import { spelled } from "../../supplychain/package.ts";
import type { Report, ReportFinding } from "../types.ts";
import { byStanding, clipped, overruledText, repositoryPath, windowText } from "./_common.ts";
import { fixtureAdvice } from "./_fixtures.ts";
import { byRepository } from "./repositories.ts";
import { gapLines, sourceLine } from "./sources.ts";
import { closingLine } from "./text.ts";
import type { View } from "./view.ts";

/** The most that is written, since GitHub drops a job summary of more than 1 MiB. */
const MAX_BYTES = 900_000;
const [MAX_ITEMS, MAX_PLACES] = [100, 5];

/** The report as a job summary or a comment. */
export function renderMarkdown(report: Report, view: View): string {
  const { open, old, acknowledged } = byStanding(report);
  const path = (absolute: string): string => name(repositoryPath(absolute, view));
  const packages = report.scanned.reduce((sum, file) => sum + file.packages, 0);
  const unpinned = report.scanned.reduce((sum, file) => sum + file.unpinned, 0);
  const blocks = [
    "## hermes doctor",
    `**${closingLine(report, { ...view, colours: palette(false) })}**`,
    ...gapLines(report, view, (command) => (/^[\w. -]+$/.test(command) ? `\`${command}\`` : prose(command))),
    ...list(
      "Could not be checked",
      report.problems.map((problem) => `${path(problem.path)}: ${prose(problem.message)}`),
    ),
    ...fixtureAdvice(report, view).map(prose),
    ...list(
      "Not read",
      report.unread.map((each) => `${path(each.path)}: ${prose(each.message)}`),
    ),
    ...list(
      "By repository",
      byRepository(report, view).map((each) => `${name(each.name)}: ${each.outcome}`),
    ),
    ...[...Map.groupBy(open, ({ id }) => id).values()].flatMap((same) => incident(same, path)),
    ...list(
      `Already in ${name(report.baseline ?? "")}, and still present`,
      old.map((finding) => `${item(finding, path)} (${name(finding.id)})`),
    ),
    ...list(
      "Acknowledged, but still present",
      acknowledged.map((finding) => `${item(finding, path)} (${name(finding.id)})`),
    ),
    ...list("Ignored, as .hermes.yaml asks", report.ignored.map(path)),
    ...list("Left out by `--exclude`", (report.excluded ?? []).map(path)),
    ...report.overruled.map((each) => overruledText(path(each))),
    `Scanned ${counted(packages, "package")} in ${counted(report.scanned.length, "place")}` +
      `${unpinned > 0 ? `; ${counted(unpinned, "version range")} could not be checked` : ""}. ` +
      `Advisories: ${report.sources.map((source) => sourceLine(source, view.now)).join("; ")}.` +
      (report.policyFrom === undefined ? "" : ` Policy from ${name(report.policyFrom)}.`),
  ];
  let bytes = 0;
  const kept = blocks.filter((block) => {
    bytes += Buffer.byteLength(block) + 2;
    return bytes <= MAX_BYTES;
  });
  if (kept.length < blocks.length) kept.push("The rest is left out; the JSON report has it.");
  return kept.join("\n\n");
}

function bullets(items: readonly string[]): string {
  const rest = items.length > MAX_ITEMS ? [`and ${items.length - MAX_ITEMS} more`] : [];
  return [...items.slice(0, MAX_ITEMS), ...rest].map((text) => `- ${text}`).join("\n");
}

function list(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`### ${title}`, bullets(items)] : [];
}

function incident(findings: readonly ReportFinding[], path: (absolute: string) => string): string[] {
  return findings
    .slice(0, 1)
    .flatMap(({ id, title, summary, severity, level, remediation, references }) => [
      `### ${level === "warning" ? "WARNING" : severity.toUpperCase()}: ${prose(title)} (${name(id)})`,
      prose(summary),
      bullets(findings.map((finding) => item(finding, path))),
      remediation.map((step, index) => `${index + 1}. ${prose(step)}`).join("\n"),
      ...references
        .slice(0, 1)
        .flatMap((url) => (/^https:\/\/[\w./%?=#+~-]+$/.test(url) ? [`Read more: <${url}>`] : [])),
    ]);
}

function item(
  { package: subject, about, detail = "", locations, windows = [], ack, acknowledged, isOld }: ReportFinding,
  path: (absolute: string) => string,
): string {
  const what =
    about !== undefined || subject === null
      ? `${name(about ?? "")} ${prose(detail)}`
      : `${name(spelled(subject))} (${subject.ecosystem})`;
  const places = locations.slice(0, MAX_PLACES).map((place) => {
    const via = [...new Set(place.via)].slice(0, 4).map(name).join(", ");
    const age = place.isOld && !isOld ? " (old)" : "";
    return path(place.path) + (place.line === null ? "" : ` line ${place.line}`) + (via && ` via ${via}`) + age;
  });
  const more = locations.length > MAX_PLACES ? ` and ${locations.length - MAX_PLACES} more` : "";
  const state =
    ack &&
    `; ${acknowledged ? "acknowledged" : "the acknowledgement has expired"}${ack.until ? ` (until ${ack.until})` : ""}`;
  const past = windows.slice(0, MAX_PLACES).map((window) => `; ${prose(windowText(window))}`);
  const reason = ack?.reason ? `: ${prose(ack.reason)}` : "";
  return `${what} in ${places.join(", ")}${more}${past.join("")}${state ?? ""}${reason}`;
}

/** Renders a name: a plain one in a code span, any other escaped, which is safe in every dialect of Markdown. */
function name(text: string): string {
  return /^[\w@./+-]{1,300}$/.test(text) ? `\`${text}\`` : prose(text);
}

const ENTITIES: Readonly<Record<string, string>> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** The `@` of a mention or mail address, but not of a scope. GitHub finds those despite escapes, so an invisible joiner is added. */
const ADDRESSEE = /@(?=[a-z][\w-]*(?![\w/-]))/gi;

/** Escapes text so that it cannot become markup, a link, a mention or a block of its own. */
export function prose(text: string): string {
  return printable(clipped(text.trim(), 1000))
    .replace(/[\\`*_[\]()|~!#$@{}]|:(?=\/\/|\w+:)|(?<=\bwww)\.|^[-+=]|(?<=^\d+)\./gi, "\\$&")
    .replace(/[<>&]/g, (char) => ENTITIES[char] ?? char)
    .replace(ADDRESSEE, "@&#8288;");
}
