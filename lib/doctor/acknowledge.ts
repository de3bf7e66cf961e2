import * as v from "valibot";
import {
  type Ack,
  AckSchema,
  type Changes,
  isDay,
  itemsOf,
  updateConfig,
  updateProjectPolicy,
  userConfigPath,
} from "../config/mod.ts";
import { didYouMean, isTable, UsageError } from "../platform/mod.ts";
import {
  allIncidents,
  type Incident,
  idsOf,
  incidentsKnownAs,
  packagesOf,
  splitAtVersion,
} from "../supplychain/mod.ts";
import { isSameId, namesPackage } from "./acks.ts";
import type { Surroundings } from "./scope.ts";

export type AckStore = "user" | "project";

export interface Saved {
  readonly path: string;
  readonly changed: boolean;
}

/** The incidents that an id or an alias names. Throws a UsageError with a suggestion if there are none. */
export function requireIncidents(id: string): [Incident, ...Incident[]] {
  const [first, ...others] = incidentsKnownAs(id);
  if (first) return [first, ...others];
  const byPackage = allIncidents().findLast((incident) =>
    packagesOf(incident).some((listed) => namesPackage(id, listed)),
  );
  const suggestion =
    didYouMean(id, allIncidents().flatMap(idsOf)) || (byPackage ? ` Did you mean ${byPackage.id}?` : "");
  throw new UsageError(`there is no advisory "${id}".${suggestion}`);
}

/** The acknowledgement as it should be stored. Throws a UsageError if it would quiet nothing, or is ambiguous. */
export function checkedAck(asked: Ack): Ack {
  if (asked.until !== undefined && !isDay(asked.until)) throw new UsageError("--until takes a date such as 2027-01-31");
  const incidents = requireIncidents(asked.id);
  const [first] = incidents;
  const id = idsOf(first).find((known) => isSameId(known, asked.id)) ?? first.id;
  const selector = asked.package?.replace("==", "@");
  const namesRelease = selector !== undefined && splitAtVersion(selector)[1] !== undefined;
  const record = first.aliases[id];
  const ways = `Acknowledge ${incidents.map((incident) => incident.id).join(" or ")}, or add --package NAME@VERSION.`;
  if (!namesRelease && incidents.length > 1) throw new UsageError(`${id} spans more than one incident. ${ways}`);
  if (!namesRelease && record?.length === 0)
    throw new UsageError(`the catalog does not know which packages ${id} names. ${ways}`);

  const listed = incidents.flatMap(packagesOf).filter(({ name }) => !record?.length || record.includes(name));
  const selected = listed.some((each) =>
    namesPackage(each.version === null ? selector && splitAtVersion(selector)[0] : selector, each),
  );
  if (selector !== undefined && !selected) {
    const spelled = listed.map(({ name, version }) => (version === null ? name : `${name}@${version}`));
    throw new UsageError(`${id} does not list ${selector}.${didYouMean(selector, spelled)}`);
  }
  const fields = Object.entries({ package: selector, until: asked.until, reason: asked.reason });
  return { id, ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)) };
}

/** Stores an acknowledgement in place of any earlier one for the same id and package. */
export function saveAck(ack: Ack, store: AckStore, where: Surroundings): Promise<Saved> {
  return rewriteAcks(store, where, (old) => isSameId(old.id, ack.id) && isSameSelector(old.package, ack.package), ack);
}

/** Removes the acknowledgements of an id, and for an incident those of its aliases too. */
export async function removeAck({ id, package: selector }: Ack, store: AckStore, where: Surroundings): Promise<Saved> {
  const incident = incidentsKnownAs(id).find((each) => isSameId(each.id, id));
  const ids = incident ? idsOf(incident) : [id];
  const isMeant = (old: Ack): boolean =>
    ids.some((each) => isSameId(each, old.id)) && (selector === undefined || isSameSelector(old.package, selector));
  const saved = await rewriteAcks(store, where, isMeant);
  // An id that the catalog lacks can be removed, but a mistyped one must not pass for done.
  if (!saved.changed) requireIncidents(id);
  return saved;
}

function isSameSelector(a: string | undefined, b: string | undefined): boolean {
  const [first, second] = [a, b].map((selector) =>
    selector
      ?.toLowerCase()
      .replace("==", "@")
      .replace(/[-_.]+/g, "-"),
  );
  return first === second;
}

async function rewriteAcks(
  store: AckStore,
  { home, env, cwd }: Surroundings,
  drops: (old: Ack) => boolean,
  added?: Ack,
): Promise<Saved> {
  const isPlain = added !== undefined && Object.keys(added).length === 1;
  const list = (key: string, item: unknown): Changes => ({
    [key]: (written) => {
      const items = itemsOf(written, key);
      if (item !== undefined && items.some((old) => Bun.deepEquals(old, item))) return written;
      const dropped = items
        .map((old) => v.safeParse(AckSchema, old))
        .map((old) => (old.success && drops(old.output) ? old.output : undefined));
      const kept = items.filter((_, index) => !dropped[index]);
      // Renewing an acknowledgement keeps its reason.
      const reason = dropped.find((old) => old?.reason)?.reason;
      if (item !== undefined)
        return [...kept, isTable(item) && reason ? { ...item, reason: item.reason ?? reason } : item];
      return kept.length < items.length ? kept : written;
    },
  });
  if (store === "project") return updateProjectPolicy(cwd, home, list("acks", isPlain ? added.id : added));
  const changed = await updateConfig(home, env, {
    ...list("security.acked_advisories", isPlain ? added.id : undefined),
    ...list("security.scoped_acks", isPlain ? undefined : added),
  });
  return { path: userConfigPath(home), changed };
}
