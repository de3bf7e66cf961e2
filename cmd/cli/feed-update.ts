import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expandTilde } from "../../lib/config/home.ts";
import { Failure, quietly, UsageError } from "../../lib/platform/errors.ts";
import { declaredSnapshots, fetchSnapshot } from "../../lib/supplychain/feed/signed-snapshots.ts";
import { type Updated, type UpdateRequest, updateFeed } from "../../lib/supplychain/feed/update.ts";
import type { Context } from "./context.ts";
import { httpClientFor } from "./network.ts";

type UpdateOptions = Partial<Omit<UpdateRequest, "now" | "client">> & { readonly from?: string | undefined };

/** There is no network to update from. */
export class OfflineError extends Failure {
  constructor() {
    super("hermes is offline, so it cannot download the feed; --from reads a file or a folder");
  }
}

/**
 * Updates the feed from `from`. Without it, from each of `security.advisory_snapshots`, and from OSV's export unless
 * they stand in for it. A snapshot that fails is thrown once the other snapshots are in, and the export is then not fetched.
 */
export async function runUpdate(context: Context, { from, ...options }: UpdateOptions = {}): Promise<Updated> {
  const { home, now, cwd } = context;
  const client: UpdateRequest["client"] = () => httpClientFor(context);
  const request = { home, now, client, ecosystems: undefined, isFull: false, isForced: false, ...options };
  if (from !== undefined) return updateFeed({ from: feedSourceAt(from, cwd, context) }, request);

  const { settings } = await context.config();
  const snapshots = declaredSnapshots(settings, home);
  if (snapshots.length > 0 && context.offline) throw new OfflineError();
  const failures: string[] = [];
  let updated: Updated | undefined;
  for (const snapshot of snapshots) {
    try {
      const signed = async (): Promise<Buffer> => fetchSnapshot(snapshot, await client());
      updated = joined(updated, await updateFeed({ from: snapshot.url, signed }, request));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failures.push(error.message);
    }
  }
  if (failures.length > 0)
    throw new Failure([...failures, ...(updated ? ["The other snapshots were taken in."] : [])].join(" "));
  if (updated?.hasOsvRecords) return updated;
  const source = feedSourceAt(settings["security.osv.export_url"], home.profile, context);
  return joined(updated, await updateFeed({ from: source }, request));
}

function joined(first: Updated | undefined, next: Updated): Updated {
  if (!first) return next;
  return {
    before: first.before,
    after: next.after,
    changes: new Map([...first.changes, ...next.changes]),
    problems: [...first.problems, ...next.problems],
    warnings: [...first.warnings, ...next.warnings],
    hasOsvRecords: first.hasOsvRecords || next.hasOsvRecords,
  };
}

/** A URL as it is, or else an absolute path. */
function feedSourceAt(source: string, base: string, { home, offline }: Context): string {
  if (/^https?:\/\//i.test(source)) {
    if (offline) throw new OfflineError();
    return source;
  }
  const path = source.startsWith("file:///") ? pathInUrl(source) : resolve(base, expandTilde(source, home.user));
  if (source === "" || !existsSync(path)) throw new UsageError(`${source}: no such file or folder`);
  return path;
}

function pathInUrl(url: string): string {
  const path = quietly(() => fileURLToPath(url));
  if (path === undefined) throw new UsageError(`${url}: not the URL of a file`);
  return path;
}
