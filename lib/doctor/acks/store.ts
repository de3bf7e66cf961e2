import * as v from "valibot";
import type { RunContext } from "../../config/home.ts";
import { userConfigPath } from "../../config/load.ts";
import { updateProjectPolicy } from "../../config/project.ts";
import { type Ack, AckSchema } from "../../config/values.ts";
import { type Changes, itemsOf, updateConfig } from "../../config/write.ts";
import { isTable } from "../../platform/data.ts";
import { isSameId } from "../../supplychain/advisories/acks.ts";
import { type Catalog, idsOf } from "../../supplychain/advisories/catalog.ts";

type AckStore = "user" | "project";

interface Saved {
  readonly path: string;
  readonly changed: boolean;
}

/** Stores an acknowledgement in place of any earlier one for the same id and package. */
export function saveAck(ack: Ack, store: AckStore, where: RunContext): Promise<Saved> {
  return rewriteAcks(store, where, (old) => isSameId(old.id, ack.id) && isSameSelector(old.package, ack.package), ack);
}

/** Removes the acknowledgements of an id, and for an incident those of its aliases too. */
export function removeAck(ack: Ack, store: AckStore, where: RunContext, catalog: Catalog): Promise<Saved> {
  const { id, package: selector } = ack;
  const incident = catalog.incidentsKnownAs(id).find((each) => isSameId(each.id, id));
  const ids = incident ? idsOf(incident) : [id];
  const isMeant = (old: Ack): boolean =>
    ids.some((each) => isSameId(each, old.id)) && (selector === undefined || isSameSelector(old.package, selector));
  return rewriteAcks(store, where, isMeant);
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
  { home, env, cwd }: RunContext,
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
