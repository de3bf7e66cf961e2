import type { Settings } from "../../config/schema.ts";
import type { Ack } from "../../config/values.ts";
import { canonicalName, packageId } from "../ecosystems/table.ts";
import { type Package, splitAtVersion } from "../package.ts";
import type { Advisory } from "./advisory.ts";
import type { Catalog } from "./catalog.ts";

export function hasExpired({ until }: Ack, now: Date): boolean {
  return until !== undefined && until < now.toISOString().slice(0, 10);
}

export function isSameId(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

/** Whether an acknowledgement means this advisory, by its id or by an alias. */
export function namesAdvisory(ack: Ack, advisory: Pick<Advisory, "id" | "aliases">, catalog: Catalog): boolean {
  if (isSameId(ack.id, advisory.id)) return true;
  const incidents = catalog.incidentsKnownAs(ack.id);
  const namesRelease = ack.package !== undefined && splitAtVersion(ack.package)[1] !== undefined;
  const position = incidents.findIndex(({ id }) => id === advisory.id);
  if (namesRelease && position >= 0) return true;
  // A record can grow to take in a later incident, which whoever acknowledged it had not seen.
  return position <= 0 && advisory.aliases.some((alias) => isSameId(alias, ack.id));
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

/** The acknowledgements that can lift a block: the user's own that name a package and have not expired. */
export function liftingAcks(settings: Settings, now: Date): Ack[] {
  return settings["security.scoped_acks"].filter((ack) => ack.package !== undefined && !hasExpired(ack, now));
}

/** The advisories that none of these acknowledgements lifts for this package. */
export function unacknowledged(
  advisories: readonly Advisory[],
  subject: Package,
  acks: readonly Ack[],
  catalog: Catalog,
): Advisory[] {
  return advisories.filter(
    (advisory) => !acks.some((ack) => namesPackage(ack.package, subject) && namesAdvisory(ack, advisory, catalog)),
  );
}
