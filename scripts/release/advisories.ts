// Makes the advisories that a release holds. None are committed: they would be stale, and they are not this project's.
import { renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { findHome } from "../../lib/config/home.ts";
import { Failure } from "../../lib/platform/errors.ts";
import { BUILT_IN_FEED, feedPath } from "../../lib/supplychain/feed/feed.ts";
import { Feeds } from "../../lib/supplychain/feed/feeds.ts";
import { packSnapshot } from "../../lib/supplychain/feed/snapshot.ts";
import { updateFeed } from "../../lib/supplychain/feed/update.ts";
import { PROJECT_ROOT } from "./compile.ts";

interface BuiltInAdvisories {
  readonly snapshot: Buffer;
  /** The path of that snapshot as a feed, in which a look-up unpacks nothing. */
  readonly feed: string;
}

/** Reads `source` as `advisories update --from` does. The same records give the same bytes, at any time. */
export async function builtInAdvisories(source: string, scratch: string): Promise<BuiltInAdvisories> {
  const envOf = (name: string): Record<string, string> => ({
    HERMES_HOME: join(scratch, name),
    HERMES_MANAGED_DIR: join(scratch, "none"),
  });
  const from = /^https?:\/\//i.test(source) ? source : resolve(source);
  const argv = [process.execPath, "cmd/main.ts", "advisories", "update", "--from", from];
  const update = Bun.spawn(argv, { cwd: PROJECT_ROOT, env: { ...process.env, ...envOf("whole") }, stdout: 2 });
  if ((await update.exited) !== 0)
    throw new Failure("a release needs the advisories; --advisories names another source, or none");

  const feeds = new Feeds(findHome(envOf("whole"), scratch));
  const asOf = Math.max(0, ...feeds.parts.map((part) => part.asOf));
  const snapshot = packSnapshot({ created: asOf, parts: feeds.parts, team: [], rows: feeds.rows() });
  const [packed, feed] = [join(scratch, "snapshot"), join(scratch, BUILT_IN_FEED)];
  writeFileSync(packed, snapshot);

  const home = findHome(envOf("compact"), scratch);
  const client = (): Promise<never> => Promise.reject(new Error("a file needs no network"));
  const request = { home, now: new Date(asOf), client, ecosystems: undefined, isFull: false, isForced: false };
  await updateFeed({ from: packed }, request);
  renameSync(feedPath(home), feed);
  return { snapshot, feed };
}
