import { type Ack, isDay } from "../../config/values.ts";
import { UsageError } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/prose.ts";
import { isSameId, namesPackage } from "../../supplychain/advisories/acks.ts";
import type { Check } from "../../supplychain/advisories/advisory.ts";
import { idsOf, packagesOf } from "../../supplychain/advisories/catalog.ts";
import type { Incident } from "../../supplychain/advisories/incident.ts";
import { affects } from "../../supplychain/osv/affects.ts";
import type { SourcedRecord } from "../../supplychain/osv/merge.ts";
import { guidanceOf, type OsvRecord } from "../../supplychain/osv/record.ts";
import { ecosystemNamed, spelled, splitAtVersion } from "../../supplychain/package.ts";
import type { AdvisorySources } from "../../supplychain/sources.ts";
import { CHECKS } from "../checks/table.ts";

/** What this machine knows under one id or alias. */
interface KnownAdvisories {
  readonly incidents: readonly Incident[];
  readonly records: readonly SourcedRecord[];
}

/** Looks an id up in every local source. Throws a UsageError with a suggestion if none knows it. */
export async function requireKnown(id: string, sources: AdvisorySources): Promise<KnownAdvisories> {
  const known = { incidents: sources.catalog.incidentsKnownAs(id), records: await sources.recordsKnownAs(id) };
  if (known.incidents.length + known.records.length === 0) throw unknownAdvisory(id, sources);
  return known;
}

export function checkKnownAs(id: string): Check | undefined {
  return CHECKS.find((check) => isSameId(check.id, id));
}

const PUBLIC_MALWARE_ID = /^(?:MAL-\d{4}-\d+|PYSEC-\d{4}-\d+|GHSA(?:-[a-z\d]{4}){3})$/;

function unknownAdvisory(id: string, sources: AdvisorySources): UsageError {
  const incidents = sources.catalog.incidents();
  const byPackage = incidents.findLast((incident) => packagesOf(incident).some((each) => namesPackage(id, each)));
  const ids = [...incidents.flatMap(idsOf), ...[...sources.teamRecords, ...CHECKS].map((each) => each.id)];
  const suggestion = didYouMean(id, ids) || (byPackage ? ` Did you mean ${byPackage.id}?` : "");
  return new UsageError(
    `there is no advisory "${id}"${PUBLIC_MALWARE_ID.test(id) ? " on this machine" : ""}.${suggestion}`,
  );
}

/** The acknowledgement as it should be stored. Throws a UsageError if it would quiet nothing, or is ambiguous. */
export async function checkedAck(asked: Ack, sources: AdvisorySources): Promise<Ack> {
  if (asked.until !== undefined && !isDay(asked.until)) throw new UsageError("--until takes a date such as 2027-01-31");
  const selector = asked.package?.replace("==", "@");
  const fields = Object.entries({ package: selector, until: asked.until, reason: asked.reason });
  const id = await checkedId(asked.id, selector, sources);
  return { id, ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)) };
}

async function checkedId(typed: string, selector: string | undefined, sources: AdvisorySources): Promise<string> {
  const check = checkKnownAs(typed);
  if (check?.level === "error" && selector === undefined)
    throw new UsageError(
      `${check.id} is acknowledged for one thing at a time; name it with --package, as the report does`,
    );
  if (check) return check.id;
  const incidents = sources.catalog.incidentsKnownAs(typed);
  const records = (await sources.recordsKnownAs(typed)).map(({ record }) => record);
  const ids = [...incidents.flatMap(idsOf), ...records.flatMap(({ id, aliases }) => [id, ...aliases])];
  const id = ids.find((each) => isSameId(each, typed));
  if (id === undefined) {
    // Another machine's --online run may have reported it. Naming the release keeps a typing slip harmless.
    if (PUBLIC_MALWARE_ID.test(typed) && namesRelease(selector)) return typed;
    throw unknownAdvisory(typed, sources);
  }
  if (selector !== undefined && records.some((record) => lists(record, selector))) {
    if (incidents.length <= 1 || namesRelease(selector)) return id;
  }
  if ([...incidents, guidanceOf(...records)].some(({ indicators }) => indicators.includes(selector ?? ""))) return id;
  if (incidents.length > 0) requireCovered(id, selector, incidents);
  else if (selector !== undefined) throw new UsageError(`${id} does not list ${selector}.`);
  return id;
}

function namesRelease(selector: string | undefined): boolean {
  return selector !== undefined && splitAtVersion(selector)[1] !== undefined;
}

function lists(record: OsvRecord, selector: string): boolean {
  const [wanted, version] = splitAtVersion(selector);
  return record.affected.some(({ package: listed }) => {
    const ecosystem = listed && ecosystemNamed(listed.ecosystem);
    const release = listed && ecosystem && { ecosystem, name: listed.name, version: version ?? null };
    return release && namesPackage(wanted, release) && (version === undefined || affects(record, release));
  });
}

function requireCovered(id: string, selector: string | undefined, incidents: readonly Incident[]): void {
  const record = incidents[0]?.aliases[id];
  const ways = `Acknowledge ${incidents.map((incident) => incident.id).join(" or ")}, or add --package NAME@VERSION.`;
  if (!namesRelease(selector)) {
    if (incidents.length > 1) throw new UsageError(`${id} spans more than one incident. ${ways}`);
    if (record?.length === 0) throw new UsageError(`the catalog does not know which packages ${id} names. ${ways}`);
  }
  if (selector === undefined) return;
  const listed = incidents.flatMap(packagesOf).filter(({ name }) => !record?.length || record.includes(name));
  if (!listed.some((each) => namesPackage(each.version === null ? splitAtVersion(selector)[0] : selector, each)))
    throw new UsageError(`${id} does not list ${selector}.${didYouMean(selector, listed.map(spelled))}`);
}
