import type { Ack, ProjectPolicy, Settings } from "../config/mod.ts";
import { isWithin } from "../platform/mod.ts";
import { canonicalName, incidentsKnownAs, type Package, packageId, splitAtVersion } from "../supplychain/mod.ts";
import type { Finding, StoredAck } from "./types.ts";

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
export function withAck(finding: Finding, acks: readonly ScopedAck[], now: Date): Finding {
  const relevant = acks.filter((ack) => namesAdvisory(ack, finding) && namesPackage(ack.package, finding.package));
  const current = relevant.filter((ack) => !hasExpired(ack, now));
  const covering = finding.locations.map(({ path }) => current.find(({ tree }) => !tree || isWithin(path, tree)));
  const acknowledged = covering.every(Boolean);
  return { ...finding, acknowledged, ack: acknowledged ? covering[0] : relevant.find((ack) => hasExpired(ack, now)) };
}

export function hasExpired({ until }: Ack, now: Date): boolean {
  return until !== undefined && until < now.toISOString().slice(0, 10);
}

export function isSameId(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

function namesAdvisory(ack: Ack, finding: Finding): boolean {
  if (isSameId(ack.id, finding.id)) return true;
  const incidents = incidentsKnownAs(ack.id);
  const namesRelease = ack.package !== undefined && splitAtVersion(ack.package)[1] !== undefined;
  if (namesRelease && incidents.some(({ id }) => id === finding.id)) return true;
  // A record can grow to take in a later incident, which whoever acknowledged it had not seen.
  return incidents[0]?.id === finding.id && finding.aliases.some((alias) => isSameId(alias, ack.id));
}

/** Whether `NAME@VERSION` or `NAME` means this package. No selector means any. */
export function namesPackage(
  selector: string | undefined,
  { ecosystem, name, version }: Omit<Package, "origin">,
): boolean {
  if (selector === undefined) return true;
  const [wantedName, wantedVersion] = splitAtVersion(selector);
  if (wantedVersion === undefined) return canonicalName(ecosystem, wantedName) === canonicalName(ecosystem, name);
  return packageId({ ecosystem, name: wantedName, version: wantedVersion }) === packageId({ ecosystem, name, version });
}
