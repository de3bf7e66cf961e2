import type { ProjectPolicy } from "../../config/project.ts";
import type { Settings } from "../../config/schema.ts";
import { isWithin } from "../../platform/paths.ts";
import { hasExpired, namesAdvisory, namesPackage } from "../../supplychain/advisories/acks.ts";
import type { Catalog } from "../../supplychain/advisories/catalog.ts";
import type { ReportFinding, StoredAck } from "../types.ts";

/** An acknowledgement, and the tree that it is confined to if a project made it. */
export interface ScopedAck extends StoredAck {
  readonly tree?: string;
}

/** The user's acknowledgements, then those of each project. */
export function collectAcks(settings: Settings, configPath: string, policies: readonly ProjectPolicy[]): ScopedAck[] {
  const own = [...settings["security.acked_advisories"].map((id) => ({ id })), ...settings["security.scoped_acks"]];
  return [
    ...own.map((ack) => ({ ...ack, path: configPath })),
    ...policies.flatMap(({ acks, path, folder }) => acks.map((ack) => ({ ...ack, path, tree: folder }))),
  ];
}

/** Marks a finding as acknowledged if every one of its locations is covered by an acknowledgement still in force. */
export function withAck(
  finding: ReportFinding,
  acks: readonly ScopedAck[],
  now: Date,
  catalog: Catalog,
): ReportFinding {
  const relevant = acks.filter((ack) => namesAdvisory(ack, finding, catalog) && namesSubject(ack, finding));
  const current = relevant.filter((ack) => !hasExpired(ack, now));
  // Of a finding that has spread, the baseline answers for the old places.
  const places = finding.locations.filter(({ isOld }) => finding.isOld || !isOld);
  const covering = places.map(({ path }) => current.find(({ tree }) => !tree || isWithin(path, tree)));
  const acknowledged = covering.every(Boolean);
  return { ...finding, acknowledged, ack: acknowledged ? covering[0] : relevant.find((ack) => hasExpired(ack, now)) };
}

function namesSubject({ package: selector }: ScopedAck, { package: subject, about }: ReportFinding): boolean {
  return selector === undefined || selector === about || (subject !== null && namesPackage(selector, subject));
}
