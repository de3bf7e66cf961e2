import { displayPath } from "../../platform/paths.ts";
import { columns, counted, firstFew, wrapped } from "../../platform/prose.ts";
import { printable } from "../../platform/terminal.ts";
import { quoted } from "../../shell/words.ts";
import { spelled } from "../../supplychain/package.ts";
import { SOURCE_TITLES } from "../../supplychain/sources.ts";
import { INSTRUCTION_FILES, INSTRUCTIONS } from "../collect/instruction-names.ts";
import type { Location, Report, ReportFinding, StoredAck } from "../types.ts";
import { overruledText, windowText } from "./_common.ts";
import { gapLines, sourceLine } from "./sources.ts";
import type { View } from "./view.ts";

const MAX_LISTED = 10;
const MAX_VIA = 4;
const MAX_BRIEF = 3;

/** The report for people: what is wrong and what to do, then what was looked at, then one closing line. */
export function renderText(report: Report, view: View): string {
  const open = report.findings.filter(({ acknowledged }) => !acknowledged);
  const acknowledged = report.findings.filter((finding) => finding.acknowledged);
  if (view.isBrief && open.length + report.problems.length === 0) return briefLine(report, view);
  const sections = [
    ...[...Map.groupBy(open, ({ id }) => id).values()].map((findings) => incidentSection(findings, view)),
    acknowledgedSection(acknowledged, view),
    problemSection(report, view),
    report.overruled.map((path) => view.colours.yellow(overruledText(shown(path, view)))),
    coverageSection(report, view),
    [closingLine(report, view)],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
}

/** What a commit hook says if all is well. It still names what was let through, and why. */
function briefLine({ scanned, findings, ignored }: Report, view: View): string {
  if (scanned.length + findings.length + ignored.length === 0) return "";
  const listed = (label: string, names: readonly string[]): string =>
    names.length > 0 ? ` ${label}: ${printable(firstFew(names, MAX_BRIEF))}.` : "";
  const skipped = ignored.map((path) => displayPath(path, view.cwd));
  const subjects = findings.map(
    ({ id, about, package: subject }) => `${about ?? (subject && spelled(subject))} [${id}]`,
  );
  return (
    `hermes: no ${findings.length > 0 ? "other " : ""}known-malicious packages in ${counted(scanned.length, "staged file")}.` +
    listed("Acknowledged", subjects) +
    listed("Ignored, as .hermes.yaml asks", skipped)
  );
}

function shown(path: string, view: View): string {
  return printable(displayPath(path, view.cwd));
}

/** Cuts a long list short with a count of the rest, unless `--verbose` is given. */
function abridged(lines: readonly string[], indent: string, view: View): string[] {
  const all = view.verbose || lines.length <= MAX_LISTED + 1;
  const rest = all ? [] : [`and ${lines.length - MAX_LISTED} more (--verbose lists them)`];
  return [...(all ? lines : lines.slice(0, MAX_LISTED)), ...rest].map((line) => indent + line);
}

function incidentSection(findings: readonly ReportFinding[], view: View): string[] {
  const { bold, cyan, dim, red, yellow } = view.colours;
  const [first] = findings;
  if (!first) return [];
  const label = first.level === "warning" ? yellow(bold("WARNING")) : red(bold(first.severity.toUpperCase()));
  const heading = `${label}  ${bold(printable(first.title))}  ${dim(`[${printable(first.id)}]`)}`;
  if (first.level === "warning")
    return [
      heading,
      ...(first.kind === "host" ? wrapped(printable(first.summary), "  ") : []),
      ...findings.flatMap((finding) => packageLines(finding, view)),
      ...wrapped(printable(first.remediation.join(" ")), "  "),
    ];
  // An id that only such a file has is unknown without it.
  const given = first.sources.includes("team") ? view.advisoryFiles.map((file) => `--advisories ${quoted(file)}`) : [];
  return [
    heading,
    ...wrapped(printable(first.summary), "  "),
    "",
    ...findings.flatMap((finding) => packageLines(finding, view)),
    "",
    bold("  What to do"),
    ...first.remediation.flatMap((step, index) => wrapped(printable(step), `    ${index + 1}. `)),
    ...first.references.slice(0, 1).map((url) => `  Read more: ${printable(url)}`),
    `  Once it is dealt with: ${cyan(`${view.program} doctor --ack ${printable([ackArguments(findings, first), ...given].join(" "))}`)}`,
  ];
}

/** The arguments to suggest for `--ack`. Outside the catalog they name the package, as an OSV record can grow to take in others. */
function ackArguments(
  findings: readonly ReportFinding[],
  { id, sources, package: subject, about }: ReportFinding,
): string {
  if (sources.includes("catalog")) return id;
  if (findings.length > 1) return `${id} --package ${about === undefined ? "NAME@VERSION" : "NAME"}`;
  return `${id} --package ${quoted(about ?? (subject ? spelled(subject) : ""))}`;
}

function packageLines(finding: ReportFinding, view: View): string[] {
  const ack = finding.ack && ackLine(finding.ack, finding.acknowledged, view);
  const isCheck = finding.about !== undefined;
  const places = [
    ...finding.locations
      .filter(({ isPast }) => !isPast)
      .map((location) => locationLine(isCheck ? { ...location, server: undefined } : location, view)),
    ...(finding.windows ?? []).map((window) => `${shown(window.path, view)}  ${printable(windowText(window))}`),
  ];
  return [
    `  ${subjectOf(finding, view)}`,
    ...abridged(places, "    ", view),
    ...(ack ? [`    ${view.colours.yellow(ack)}`] : []),
  ];
}

function subjectOf(
  { package: subject, about, detail = "", sources, affected }: ReportFinding,
  { colours }: View,
): string {
  if (about !== undefined || subject === null) return `${colours.bold(printable(about ?? ""))} ${printable(detail)}`;
  const others = sources.filter((source) => source !== "catalog").map((source) => SOURCE_TITLES[source]);
  const listed = affected ? `${printable(affected)} listed by` : "also listed by";
  const note = [
    subject.ecosystem,
    ...(subject.version === null ? ["not pinned, but every version is malicious"] : []),
    ...(others.length > 0 ? [`${listed} ${others.join(" and ")}`] : []),
  ].join("; ");
  return `${colours.bold(printable(spelled(subject)))} ${colours.dim(`(${note})`)}`;
}

function locationLine({ path, line, via, server }: Location, view: View): string {
  const place = shown(path, view) + (line === null ? "" : `:${line}`);
  if (server !== undefined) return `${place}  as the MCP server ${printable(server)}`;
  const names = [...new Set(via)];
  return names.length === 0 ? place : `${place}  via ${printable(firstFew(names, MAX_VIA))}`;
}

function ackLine({ path, until, reason }: StoredAck, inForce: boolean, view: View): string {
  const state = inForce
    ? `acknowledged in ${shown(path, view)}${until ? ` until ${until}` : ""}`
    : `the acknowledgement in ${shown(path, view)} expired after ${until}`;
  return reason ? `${state}: ${printable(reason)}` : state;
}

function acknowledgedSection(findings: readonly ReportFinding[], view: View): string[] {
  if (findings.length === 0) return [];
  const lines = findings.flatMap((finding) => {
    const [label, ...rest] = packageLines(finding, view);
    return [`${label}  ${view.colours.dim(`[${printable(finding.id)}]`)}`, ...rest];
  });
  return [view.colours.bold("Acknowledged, but still present"), ...lines];
}

function problemSection({ problems }: Report, view: View): string[] {
  if (problems.length === 0) return [];
  const lines = problems.map(({ path, message }) => `  ${shown(path, view)}: ${printable(message)}`);
  return [view.colours.yellow(view.colours.bold("Could not be checked")), ...lines];
}

function coverageSection(report: Report, view: View): string[] {
  const { scanned, ignored, sources, policyFrom, history, sandbox } = report;
  const packages = scanned.reduce((sum, file) => sum + file.packages, 0);
  // An MCP server that is not pinned has a warning of its own.
  const unpinned = scanned.reduce((sum, file) => sum + (file.servers ? 0 : file.unpinned), 0);
  const rows = scanned.map((file) => [
    shown(file.path, view),
    [
      ...(file.servers ? [counted(file.servers, "MCP server")] : []),
      file.format === INSTRUCTIONS ? "agent instructions" : counted(file.packages, "package"),
      ...(file.unpinned > 0 ? [`${file.unpinned} not pinned`] : []),
    ].join(", "),
  ]);
  const skipped = ignored.map((path) => shown(path, view));
  const isOfPackages = view.subject !== INSTRUCTION_FILES;
  const extent = isOfPackages
    ? `${counted(packages, "package")} in ${counted(scanned.length, "place")}`
    : counted(scanned.length, "file");
  return [
    scanned.length === 0 ? `Found no ${view.subject} to scan.` : `Scanned ${extent}`,
    ...abridged(columns(rows), "  ", view),
    ...(unpinned > 0
      ? [`Could not check ${counted(unpinned, "version range")}; a lockfile would pin the versions.`]
      : []),
    ...(ignored.length > 0 ? ["Ignored, as .hermes.yaml asks"] : []),
    ...abridged(skipped, "  ", view),
    ...(history
      ? [`Read ${counted(history.revisions, "revision")} of dependency files in ${counted(history.commits, "commit")}`]
      : []),
    ...(policyFrom === undefined ? [] : [`Took .hermes.yaml from ${printable(policyFrom)}`]),
    ...(isOfPackages ? sources : []).map((source) => view.colours.dim(`Advisories: ${sourceLine(source, view.now)}`)),
    ...(sandbox ? [view.colours.dim(`Sandbox: ${printable(sandbox.detail)}`)] : []),
    ...gapLines(report, view),
  ];
}

export function closingLine({ status, findings, problems }: Report, { colours, subject }: View): string {
  const open = findings.filter(({ acknowledged }) => !acknowledged);
  const unread = `${counted(problems.length, "problem")} kept the scan from being complete`;
  const acked = findings.length > open.length ? ` (${findings.length - open.length} acknowledged)` : "";
  const failed = open.filter(({ level, about }) => level === "error" && about !== undefined);
  const counts = Object.entries({
    "known-malicious package": open.filter(({ about }) => about === undefined).length,
    "dangerous MCP server": new Set(failed.flatMap(({ kind, about }) => (kind === "mcp" ? about : []))).size,
    "sign of prompt injection": failed.filter(({ kind }) => kind === "content").length,
    "sign of tampering": failed.filter(({ kind }) => kind !== "mcp" && kind !== "content").length,
    warning: open.filter(({ level }) => level === "warning").length,
  }).flatMap(([noun, count]) => (count > 0 ? [counted(count, noun, noun.replace(/( of .*)?$/, "s$1"))] : []));
  const warnings = counts.map((count) => `; ${count}`).join("");
  const sought = subject === INSTRUCTION_FILES ? "prompt injection" : "known-malicious packages";
  if (status === "clean") return colours.green(`No ${acked ? "other " : ""}${sought} found${acked}${warnings}.`);
  if (status === "incomplete") return colours.yellow(`Incomplete: no findings${acked}, but ${unread}${warnings}.`);
  const found = `Found ${counts.join(", ").replace(/, ([^,]*)$/, " and $1")}${acked}`;
  return colours.red(colours.bold(problems.length > 0 ? `${found}, and ${unread}.` : `${found}.`));
}
