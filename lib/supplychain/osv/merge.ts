import type { Advisory } from "../advisories/advisory.ts";
import { extentFor, type Release } from "./affects.ts";
import { gistOf } from "./compact.ts";
import { hasMalwareId, isPublicId } from "./malware.ts";
import { guidanceOf, type OsvRecord } from "./record.ts";
import { statedSeverity } from "./severity.ts";

/** A record that names a release, and the source that it came from. */
export interface SourcedRecord {
  readonly record: OsvRecord;
  readonly source: string;
}

/** Records that describe one event. The first leads: malware's own id, then a team's, then the others. */
type Group = readonly [SourcedRecord, ...SourcedRecord[]];

/** Joins the records that are linked by ids and aliases, however indirectly. */
export function groupsOf(sourced: readonly SourcedRecord[]): Group[] {
  const rank = ({ record: { id } }: SourcedRecord): string =>
    `${hasMalwareId(id) ? 0 : !isPublicId(id) ? 1 : id.startsWith("GHSA-") ? 2 : 3} ${id}`;
  const byRank = (a: SourcedRecord, b: SourcedRecord): number => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b));
  const unfollowed = Map.groupBy(
    sourced.flatMap((each) => linksOf(each).map((id) => ({ id, each }))),
    ({ id }) => id,
  );
  const ungrouped = new Set(sourced.toSorted(byRank));
  const groups: Group[] = [];
  for (const lead of ungrouped) {
    // A set's iterator also visits what is added on the way.
    const members = new Set([lead]);
    for (const member of members) {
      ungrouped.delete(member);
      for (const id of linksOf(member)) {
        for (const { each } of unfollowed.get(id) ?? []) members.add(each);
        unfollowed.delete(id);
      }
    }
    groups.push([lead, ...[...members].slice(1).sort(byRank)]);
  }
  return groups;
}

function linksOf({ record }: SourcedRecord): string[] {
  return [record.id, ...record.aliases];
}

/** A group's ids, but not those of other packages' malware records, which OSV links through a shared alias. */
export function idsOfGroup(group: Group): string[] {
  const own = new Set(group.map(({ record }) => record.id));
  const all = [...new Set([...own, ...group.flatMap(linksOf)])];
  const isShared = all.filter(hasMalwareId).length > 1;
  return all.filter((id) => own.has(id) || !isShared || !hasMalwareId(id));
}

/**
 * One advisory for each event that names a release. An OSV record joins the catalog's incident if they share an id, or
 * if it is public and only that incident lists the release. Two incidents never become one.
 */
export function mergedAdvisories(
  release: Release,
  incidents: readonly Advisory[],
  sourced: readonly SourcedRecord[],
): Advisory[] {
  const merged = [...incidents];
  for (const group of groupsOf(sourced)) {
    const advisory = advisoryFrom(group, release);
    const ids = [advisory.id, ...advisory.aliases];
    const shared = incidents.findIndex(({ id, aliases }) => [id, ...aliases].some((each) => ids.includes(each)));
    const at = shared < 0 && incidents.length === 1 && isPublicId(advisory.id) ? 0 : shared;
    const incident = merged[at];
    if (!incident) merged.push(advisory);
    else {
      const aliases = [...new Set([...incident.aliases, ...ids])].filter((id) => id !== incident.id);
      const remediation = [...guidanceOf(...group.map(({ record }) => record)).remediation, ...incident.remediation];
      const sources = [...new Set([...incident.sources, ...advisory.sources])];
      merged[at] = { ...incident, aliases, remediation, sources };
    }
  }
  return merged;
}

const REMEDIATION: readonly string[] = [
  "Remove the package, or move to a version that is not listed. Then delete the installed copy and the package manager's cache, and reinstall.",
  "If it was ever installed, treat that machine or CI job as compromised: from a clean machine, rotate every password, token and key that it could read.",
];

/** What one record says, apart from any release. */
export function advisoryOfRecord(sourced: SourcedRecord): Advisory {
  return advisoryFrom([sourced]);
}

function advisoryFrom(group: Group, release?: Release): Advisory {
  const [{ record: lead }] = group;
  const records = group.map(({ record }) => record);
  const { remediation } = guidanceOf(...records);
  const subject = release?.name ?? `a package that ${lead.id} lists`;
  const links = records.flatMap(({ references }) => references.map(({ url }) => url));
  return {
    id: lead.id,
    aliases: idsOfGroup(group).filter((id) => id !== lead.id),
    title: records.find(({ summary }) => summary)?.summary?.slice(0, 200) ?? `Malicious code in ${subject}`,
    severity: statedSeverity(lead) ?? "critical",
    summary:
      records.map((record) => gistOf(record, 600)).find(Boolean) ??
      `${release?.name ?? "This"} is reported as malware.`,
    affected: (release && extentFor(lead, release)) || undefined,
    remediation: remediation.length > 0 ? remediation : REMEDIATION,
    references: [...new Set([...pageOf(lead), ...links.filter((url) => /^https?:\/\/\S+$/.test(url))])].slice(0, 5),
    sources: [...new Set(group.map(({ source }) => source))],
  };
}

export function pageOf({ id }: OsvRecord): string[] {
  return isPublicId(id) ? [`https://osv.dev/vulnerability/${id}`] : [];
}
