import * as v from "valibot";
import type { ProjectPolicy } from "../../../config/project.ts";
import { SettingsFile, type WrittenKey } from "../../../config/settings-file.ts";
import { type Ack, AckSchema } from "../../../config/values.ts";
import type { SettingSource } from "../../../config/written.ts";
import { isWithin } from "../../../platform/paths.ts";
import { hasExpired, isSameId, namesAdvisory, namesPackage } from "../../../supplychain/advisories/acks.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { type Catalog, packagesOf } from "../../../supplychain/advisories/catalog.ts";
import { isPublicId } from "../../../supplychain/osv/malware.ts";
import { splitAtVersion } from "../../../supplychain/package.ts";
import { AdvisorySources } from "../../../supplychain/sources.ts";
import type { ReportFinding } from "../../types.ts";
import { issueAt, type PostureIssue, type ProblemList } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

export const STALE_ACK: Check = defineCheck({
  id: "posture.stale-ack",
  severity: "low",
  title: "An acknowledgement is stale",
  summary: "It records a decision that no longer applies, and may hide the same fault if that comes back.",
  remediation: ["Remove it with hermes doctor --unack ID, adding --package or --project as when it was made."],
});

/** What a run knows, against which an acknowledgement can be found to match nothing. */
export interface ScanKnowledge {
  readonly sources: AdvisorySources;
  /** Every check of hermes' own. */
  readonly checks: readonly Check[];
  /** The `.hermes.yaml` files that applied to the scan. */
  readonly policies: readonly ProjectPolicy[];
  /** What the scan of the working directory found; undefined if it could not read everything. */
  readonly findings: readonly ReportFinding[] | undefined;
}

/** The checks that saw everything they can ever see, and what they found. */
interface CompletedChecks {
  readonly checks: readonly Check[];
  readonly issues: readonly PostureIssue[];
}

type PlacedAck = Ack & { readonly source: SettingSource };

/** Finds the user's stale acknowledgements. They hold for every project, so matching nothing in this scan does not count. */
export async function examineUserAcks(
  profile: Profile,
  host: ExaminedHost,
  known: ScanKnowledge,
  settled: CompletedChecks,
): Promise<PostureIssue[]> {
  const acks = ["security.acked_advisories", "security.scoped_acks"].flatMap((key) => acksIn(profile.setting(key)));
  if (acks.length === 0) return [];
  // Another profile may have team advisories of its own.
  const { catalog } = known.sources;
  const sources = profile.isActive ? known.sources : new AdvisorySources(profile.home, profile.settings, catalog);
  try {
    return await staleAmong(acks, host.now, async (ack) => {
      if (known.checks.some(({ id }) => isSameId(id, ack.id))) return whyUnmatched(ack, settled);
      return profile.isWhole ? whyUnknown(ack, sources) : undefined;
    });
  } finally {
    if (!profile.isActive) sources.close();
  }
}

/** Finds a project's stale acknowledgements. They hold for its tree alone, so matching nothing in a whole scan of it counts. */
export async function examineProjectAcks(
  host: ExaminedHost,
  known: ScanKnowledge,
  problems: ProblemList,
): Promise<PostureIssue[]> {
  const { catalog } = known.sources;
  const issues: PostureIssue[] = [];
  for (const { path, folder } of known.policies.filter(({ acks }) => acks.length > 0)) {
    const file = await SettingsFile.read(path, {}, problems, "project");
    const findings = isWithin(folder, host.cwd) ? known.findings : undefined;
    const stale = await staleAmong(acksIn(file?.at(["acks"])), host.now, async (ack) => {
      if (known.checks.some(({ id }) => isSameId(id, ack.id))) return undefined;
      // A colleague's feed or team advisories may know an id that the catalog does not.
      if (!findings || catalog.incidentsKnownAs(ack.id).length === 0) return undefined;
      return findings.some((finding) => covers(ack, finding, catalog)) ? undefined : "matches nothing in this project";
    });
    issues.push(...stale);
  }
  return issues;
}

function covers(ack: Ack, finding: ReportFinding, catalog: Catalog): boolean {
  if (!namesAdvisory(ack, finding, catalog)) return false;
  return finding.package === null || ack.package === finding.about || namesPackage(ack.package, finding.package);
}

function acksIn(list: WrittenKey | undefined): PlacedAck[] {
  if (!list || !Array.isArray(list.value)) return [];
  return list.value.flatMap((item: unknown, index) => {
    const { success, output } = v.safeParse(AckSchema, item);
    return success ? [{ ...output, source: { ...list, line: () => list.lineOfItem(index) } }] : [];
  });
}

async function staleAmong(
  acks: readonly PlacedAck[],
  now: Date,
  whyStale: (ack: Ack) => Promise<string | undefined>,
): Promise<PostureIssue[]> {
  const issues: PostureIssue[] = [];
  for (const ack of acks) {
    const why = hasExpired(ack, now) ? `expired after ${ack.until}` : await whyStale(ack);
    const scope = ack.package === undefined ? "" : `for ${ack.package} `;
    if (why) issues.push(issueAt(STALE_ACK, { ...ack.source, name: ack.id }, scope + why));
  }
  return issues;
}

/** Says why an acknowledgement of a check is stale, if it is. One without `--package` switches the check off, and never is. */
function whyUnmatched(ack: Ack, { checks, issues }: CompletedChecks): string | undefined {
  if (ack.package === undefined || !checks.some(({ id }) => isSameId(id, ack.id))) return undefined;
  const isMatched = issues.some(({ check, about }) => isSameId(check.id, ack.id) && about === ack.package);
  return isMatched ? undefined : "matches nothing any more";
}

async function whyUnknown({ id, package: selector }: Ack, sources: AdvisorySources): Promise<string | undefined> {
  // A public record may be known to live OSV only, and may list more than the catalog does.
  if (isPublicId(id.toUpperCase())) return undefined;
  const incidents = sources.catalog.incidentsKnownAs(id);
  if (incidents.length === 0) {
    const isKnown = (await sources.recordsKnownAs(id)).length > 0 || sources.problems.length > 0;
    return isKnown ? undefined : "names no advisory or check";
  }
  if (incidents.some(({ indicators }) => indicators.includes(selector ?? ""))) return undefined;
  const isListed = incidents
    .flatMap(packagesOf)
    .some((each) => namesPackage(selector && each.version === null ? splitAtVersion(selector)[0] : selector, each));
  return selector === undefined || isListed ? undefined : "names a package that the incident does not list";
}
