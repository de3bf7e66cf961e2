import { SEVERITIES, type Severity } from "../../supplychain/advisories/advisory.ts";
import { fixedVersions } from "../../supplychain/osv/affects.ts";
import { gistOf } from "../../supplychain/osv/compact.ts";
import { isPublicId } from "../../supplychain/osv/malware.ts";
import { groupsOf, idsOfGroup } from "../../supplychain/osv/merge.ts";
import { severityOf } from "../../supplychain/osv/severity.ts";
import { type Answers, countsAsMalware } from "../../supplychain/sources.ts";
import type { Component } from "../collect/components.ts";

export interface Vulnerability {
  readonly component: Component;
  readonly id: string;
  readonly aliases: readonly string[];
  readonly severity: Severity | undefined;
  readonly summary: string;
  readonly fixed: readonly string[];
  readonly isMalware: boolean;
}

/** Lists the components' vulnerabilities, malware first and then by severity. Records that are aliases of each other are one. */
export async function vulnerabilitiesOf(components: readonly Component[], answers: Answers): Promise<Vulnerability[]> {
  const all = await Promise.all(components.map((component) => vulnerabilitiesIn(component, answers)));
  const rank = ({ isMalware, severity }: Vulnerability): number =>
    isMalware ? -1 : severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length;
  return all.flat().sort((a, b) => rank(a) - rank(b));
}

async function vulnerabilitiesIn(
  component: Component,
  { advisoriesFor, recordsNaming }: Answers,
): Promise<Vulnerability[]> {
  const groups = groupsOf(recordsNaming(component));
  const fixedIn = (group: (typeof groups)[number]): string[] => [
    ...new Set(group.flatMap(({ record }) => fixedVersions(record, component))),
  ];
  const malware = advisoriesFor(component).map(({ id: own, aliases, title }): Vulnerability => {
    const ids = [own, ...aliases];
    const group = groups.find((each) => each.some(countsAsMalware) && ids.includes(each[0].record.id));
    // Programs that read this report expect an id that OSV knows.
    const id = group?.[0].record.id ?? ids.find((each) => each.startsWith("MAL-")) ?? ids.find(isPublicId) ?? own;
    const others = ids.filter((each) => each !== id);
    const fixed = group ? fixedIn(group) : [];
    return { component, id, aliases: others, severity: "critical", summary: title, fixed, isMalware: true };
  });
  const flaws = groups
    .filter((group) => !group.some(countsAsMalware))
    .map(async (group): Promise<Vulnerability> => {
      const records = group.map(({ record }) => record);
      const [id = "", ...aliases] = idsOfGroup(group);
      const severities = await Promise.all(records.map(severityOf));
      const summary = records.map((record) => record.summary).find(Boolean) ?? gistOf(group[0].record, 200);
      const severity = SEVERITIES.find((each) => severities.includes(each));
      return { component, id, aliases, severity, summary, fixed: fixedIn(group), isMalware: false };
    });
  return [...malware, ...(await Promise.all(flaws))];
}
