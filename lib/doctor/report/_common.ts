import { displayPath, isWithin, landingPath } from "../../platform/paths.ts";
import { firstFew } from "../../platform/prose.ts";
import { redact } from "../../redact/redact.ts";
import { spelled } from "../../supplychain/package.ts";
import type { DatedCommit, Location, PinnedPeriod, Report, ReportFinding } from "../types.ts";
import type { View } from "./view.ts";

/** Whether a finding counts against the run: it is neither acknowledged nor all in the baseline. */
export function isOpen({ acknowledged, isOld }: ReportFinding): boolean {
  return !acknowledged && !isOld;
}

/** The findings that count, those that the baseline has, and those that are acknowledged. */
export function byStanding({ findings }: Report): Record<"open" | "old" | "acknowledged", ReportFinding[]> {
  const standing = Object.groupBy(findings, (each) =>
    each.acknowledged ? "acknowledged" : each.isOld ? "old" : "open",
  );
  return { open: [], old: [], acknowledged: [], ...standing };
}

/** A path as a code host knows it: from the repository's root, with links resolved. One outside it stays absolute. */
export function repositoryPath(path: string, { root }: View): string {
  try {
    const [real, realRoot] = [landingPath(path), landingPath(root)];
    if (isWithin(real, realRoot)) return displayPath(real, realRoot);
  } catch {
    // A looping link is reported under its own name.
  }
  return displayPath(path, root);
}

/** Describes a finding at one place, in a sentence or two. The result holds untrusted text. */
export function sentenceFor(finding: ReportFinding, { via, server, path }: Location): string {
  const { package: subject, detail, title } = finding;
  if (finding.about !== undefined || subject === null)
    return `${finding.kind === "mcp" ? "The MCP server " : ""}${finding.about} ${detail}.`;
  const route =
    server !== undefined
      ? `, run as the MCP server ${server}`
      : via.length > 0
        ? `, via ${[...new Set(via)].slice(0, 4).join(", ")}`
        : "";
  const past = (finding.windows ?? []).flatMap((window) =>
    window.path === path ? ` It was ${windowText(window)}.` : [],
  );
  return redact(
    `${spelled(subject)} (${subject.ecosystem}${route}) is known to be malicious: ${title}.${past.join("")}`,
  );
}

/** Says that a project's file excused nothing. The result holds untrusted text. */
export function overruledText(path: string): string {
  return `The acks and ignore in ${path} do not count, since security.allow_project_acks is false.`;
}

/** What a code host is told beside the findings: what was not checked, and what was let through. The texts are untrusted. */
export function notesOf(report: Report, view: View): { isProblem: boolean; text: string }[] {
  const { problems, ignored, excluded = [], overruled, findings } = report;
  const unread = problems.map(({ path, message }) => `${repositoryPath(path, view)} could not be checked: ${message}`);
  const others = [
    ...report.unread.map(({ path, message }) => `${repositoryPath(path, view)} was not read: ${message}`),
    ...ignored.map((path) => `${repositoryPath(path, view)} was ignored, as .hermes.yaml asks.`),
    ...excluded.map((path) => `${repositoryPath(path, view)} was left out by --exclude.`),
    ...overruled.map((path) => overruledText(repositoryPath(path, view))),
    ...findings.flatMap((finding) =>
      finding.locations
        .slice(0, Number(finding.acknowledged))
        .map((place) => `Acknowledged: ${sentenceFor(finding, place)}`),
    ),
  ];
  return [...unread.map((text) => ({ isProblem: true, text })), ...others.map((text) => ({ isProblem: false, text }))];
}

export function clipped(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).toWellFormed()}…` : text;
}

const MAX_NAMED = 3;

/** Describes a period: "pinned from 1a2b3c4d5e (2025-09-08) until …". A branch's name in it is untrusted text. */
export function windowText({ introduced, removed, refs }: PinnedPeriod): string {
  const when = ({ commit, date }: DatedCommit): string => `${commit.slice(0, 10)} (${date.slice(0, 10)})`;
  const end = removed.length > 0 ? ` until ${firstFew(removed.map(when), MAX_NAMED)}` : "";
  return `pinned from ${when(introduced)}${end}${refs.length > 0 ? `; still on ${firstFew(refs, MAX_NAMED)}` : ""}`;
}
