import { displayPath } from "../../platform/paths.ts";
import { columns, counted, firstFew, wrapped } from "../../platform/prose.ts";
import { printable } from "../../platform/terminal.ts";
import { quoted } from "../../shell/words.ts";
import { formatOf } from "../../supplychain/inventory/formats.ts";
import { spelled } from "../../supplychain/package.ts";
import { SOURCE_TITLES } from "../../supplychain/sources.ts";
import { INSTRUCTION_FILES, INSTRUCTIONS } from "../collect/instruction-names.ts";
import type { Location, Report, ReportFinding, ScannedFile, StoredAck } from "../types.ts";
import { byStanding, overruledText, windowText } from "./_common.ts";
import { fixtureAdvice } from "./_fixtures.ts";
import { byRepository } from "./repositories.ts";
import { gapLines, sourceLine } from "./sources.ts";
import type { View } from "./view.ts";

const MAX_LISTED = 10;
const MAX_VIA = 4;
const MAX_BRIEF = 3;

/** The report for people: what is wrong and what to do, then what was looked at, then one closing line. */
export function renderText(report: Report, view: View): string {
  const { open, old, acknowledged } = byStanding(report);
  if (view.isQuiet && report.status === "clean") return "";
  if (view.isBrief && open.length + report.problems.length === 0) return briefLine(report, view);
  const incidents = [...Map.groupBy(open, ({ id }) => id).values()].map((findings) => incidentSection(findings, view));
  if (view.isQuiet) return paragraphs([...incidents, problemSection(report, view), [closingLine(report, view)]]);
  const sections = [
    ...incidents,
    passedSection(`Already in ${printable(report.baseline ?? "")}, and still present`, old, view),
    passedSection("Acknowledged, but still present", acknowledged, view),
    problemSection(report, view),
    unreadSection(report, view),
    report.overruled.map((path) => view.colours.yellow(overruledText(shown(path, view)))),
    coverageSection(report, view),
    repositorySection(report, view),
    [closingLine(report, view)],
  ];
  return paragraphs(sections);
}

function paragraphs(sections: readonly (readonly string[])[]): string {
  return sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n");
}

/** What a commit hook says if all is well. It still names what was let through, and why. */
function briefLine(report: Report, view: View): string {
  const { scanned, findings, ignored, unread, excluded = [], baseline = "" } = report;
  if (scanned.length + unread.length + findings.length + ignored.length + excluded.length === 0) return "";
  const { old, acknowledged } = byStanding(report);
  const listed = (label: string, names: readonly string[]): string =>
    names.length > 0 ? ` ${label}: ${printable(firstFew(names, MAX_BRIEF))}.` : "";
  const paths = (all: readonly string[]): string[] => all.map((path) => displayPath(path, view.cwd));
  const subjectText = (finding: ReportFinding): string => `${selectorOf(finding)} [${finding.id}]`;
  return (
    `hermes: no ${findings.length > 0 ? "other " : ""}known-malicious packages in ${counted(scanned.length, "staged file")}.` +
    listed(`Already in ${printable(baseline)}`, old.map(subjectText)) +
    listed("Acknowledged", acknowledged.map(subjectText)) +
    listed("Not read", paths([...new Set(unread.map(({ path }) => path))])) +
    listed("Ignored, as .hermes.yaml asks", paths(ignored)) +
    listed("Left out by --exclude", paths(excluded))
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
  const commands = [...new Set(findings.map((finding) => cyan(ackCommand(finding, view))))];
  return [
    heading,
    ...wrapped(printable(first.summary), "  "),
    "",
    ...findings.flatMap((finding) => packageLines(finding, view)),
    "",
    bold("  What to do"),
    ...first.remediation.flatMap((step, index) => wrapped(printable(step), `    ${index + 1}. `)),
    ...first.references.slice(0, 1).map((url) => `  Read more: ${printable(url)}`),
    ...(commands.length === 1
      ? [`  Once it is dealt with: ${commands[0]}`]
      : ["  Once each is dealt with:", ...abridged(commands, "    ", view)]),
  ];
}

/** What `--ack --package` takes for a finding. */
function selectorOf({ package: subject, about }: ReportFinding): string {
  return about ?? (subject ? spelled(subject) : "");
}

/** The acknowledgement to suggest. It names the package, since the bare id would admit the incident's others later. */
function ackCommand(finding: ReportFinding, { program, advisoryFiles }: View): string {
  // An id that only such a file has is unknown without it.
  const given = finding.sources.includes("team") ? advisoryFiles.flatMap((file) => ["--advisories", file]) : [];
  const words = ["--ack", finding.id, "--package", selectorOf(finding), ...given];
  return `${program} doctor ${printable(words.map(quoted).join(" "))}`;
}

function packageLines(finding: ReportFinding, view: View): string[] {
  const ack = finding.ack && ackLine(finding.ack, finding.acknowledged, view);
  const isCheck = finding.about !== undefined;
  const isPartlyOld = !finding.isOld && finding.locations.some(({ isOld }) => isOld);
  const places = [
    ...finding.locations
      .filter(({ isPast }) => !isPast)
      .map((location) => {
        const line = locationLine(isCheck ? { ...location, server: undefined } : location, view);
        return isPartlyOld ? `${line}  (${location.isOld ? "old" : "new"})` : line;
      }),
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

/** Findings that are shown, but fail nothing. */
function passedSection(title: string, findings: readonly ReportFinding[], view: View): string[] {
  if (findings.length === 0) return [];
  const lines = findings.flatMap((finding) => {
    const [label, ...rest] = packageLines(finding, view);
    return [`${label}  ${view.colours.dim(`[${printable(finding.id)}]`)}`, ...rest];
  });
  return [view.colours.bold(title), ...lines];
}

function problemSection(report: Report, view: View): string[] {
  const { problems } = report;
  if (problems.length === 0) return [];
  const lines = problems.map(({ path, message }) => `  ${shown(path, view)}: ${printable(message)}`);
  return [view.colours.yellow(view.colours.bold("Could not be checked")), ...lines, ...fixtureAdvice(report, view)];
}

function unreadSection({ unread }: Report, view: View): string[] {
  const lines = unread.map(({ path, message }) => `${shown(path, view)}: ${printable(message)}`);
  return lines.length > 0 ? [view.colours.yellow("Not read"), ...abridged(lines, "  ", view)] : [];
}

/** A line for each repository, if there are several. None that fails the run is cut from the list. */
function repositorySection(report: Report, view: View): string[] {
  const summaries = byRepository(report, view);
  if (summaries.length === 0) return [];
  const lines = columns(summaries.map(({ name, outcome }) => [printable(name), outcome]));
  const urgent = lines.splice(0, summaries.filter(({ needsAttention }) => needsAttention).length);
  return [view.colours.bold("By repository"), ...urgent.map((line) => `  ${line}`), ...abridged(lines, "  ", view)];
}

/** Lockfiles first, then whatever else lists something, and last the files that list nothing. */
function mostTellingFirst(files: readonly ScannedFile[]): ScannedFile[] {
  const {
    locks = [],
    others = [],
    empty = [],
  } = Object.groupBy(files, ({ path, packages, servers }) => {
    if (packages === 0 && !servers) return "empty";
    return formatOf(path)?.role === "lock" ? "locks" : "others";
  });
  return [...locks, ...others, ...empty];
}

function coverageSection(report: Report, view: View): string[] {
  const { scanned, ignored, sources, policyFrom, history, sandbox } = report;
  const packages = scanned.reduce((sum, file) => sum + file.packages, 0);
  // An MCP server that is not pinned has a warning of its own.
  const unpinned = scanned.reduce((sum, file) => sum + (file.servers ? 0 : file.unpinned), 0);
  const rows = mostTellingFirst(scanned).map((file) => [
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
      ? [`Could not check ${counted(unpinned, "version range")}; a lockfile or an exact version would allow it.`]
      : []),
    ...(ignored.length > 0 ? ["Ignored, as .hermes.yaml asks"] : []),
    ...abridged(skipped, "  ", view),
    ...exclusionLines(report, view),
    ...(history
      ? [`Read ${counted(history.revisions, "revision")} of dependency files in ${counted(history.commits, "commit")}`]
      : []),
    ...(policyFrom === undefined ? [] : [`Took .hermes.yaml from ${printable(policyFrom)}`]),
    ...(report.baseline === undefined ? [] : [`Compared with ${printable(report.baseline)}`]),
    ...(isOfPackages ? sources : []).map((source) => view.colours.dim(`Advisories: ${sourceLine(source, view.now)}`)),
    ...(sandbox ? [view.colours.dim(`Sandbox: ${printable(sandbox.detail)}`)] : []),
    ...gapLines(report, view),
  ];
}

function exclusionLines({ excluded }: Report, view: View): string[] {
  if (excluded === undefined) return [];
  const paths = excluded.map((path) => shown(path, view));
  return paths.length > 0 ? ["Left out by --exclude", ...abridged(paths, "  ", view)] : ["--exclude left nothing out"];
}

export function closingLine(report: Report, { colours, subject }: View): string {
  const { status, problems } = report;
  const { open, old, acknowledged } = byStanding(report);
  const unread = `${counted(problems.length, "problem")} kept the scan from being complete`;
  const passed = Object.entries({ "already in the baseline": old.length, acknowledged: acknowledged.length })
    .flatMap(([why, count]) => (count > 0 ? `${count} ${why}` : []))
    .join(", ");
  const acked = passed && ` (${passed})`;
  const which = old.length > 0 ? "new " : "";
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
  const skipped = new Set(report.unread.map(({ path }) => path)).size;
  const caveats = `${warnings}${skipped > 0 ? `; ${counted(skipped, "dependency file")} not fully read` : ""}`;
  if (status === "clean") return colours.green(`No ${which || (acked && "other ")}${sought} found${acked}${caveats}.`);
  if (status === "incomplete")
    return colours.yellow(`Incomplete: no ${which}findings${acked}, but ${unread}${warnings}.`);
  const found = `Found ${counts.join(", ").replace(/, ([^,]*)$/, " and $1")}${acked}`;
  return colours.red(colours.bold(problems.length > 0 ? `${found}, and ${unread}.` : `${found}.`));
}
