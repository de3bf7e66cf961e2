import { mkdirSync } from "node:fs";
import { type Home, lockFolder } from "../../config/home.ts";
import type { HttpClient } from "../../net/http/client.ts";
import { causeOf, ExpectedError, Failure } from "../../platform/errors.ts";
import { withLock } from "../../platform/lock.ts";
import type { Problem } from "../inventory/types.ts";
import type { Ecosystem } from "../package.ts";
import { Draft, importPath, type OnProgress } from "./_draft.ts";
import { fetchChanges, fetchZip, type MirrorJob } from "./_mirror.ts";
import { Feed, type FeedPart, feedPath, NewerFeedError, osvFolder } from "./feed.ts";

interface UpdateRequest {
  readonly home: Home;
  /** The base URL of an export, the URL of one archive, or an absolute path. */
  readonly from: string;
  /** Those to fetch from an export. */
  readonly ecosystems: readonly Ecosystem[];
  /** Fetch whole archives, even where the changes would do. */
  readonly isFull: boolean;
  readonly now: Date;
  readonly client: () => Promise<HttpClient>;
  readonly onProgress: OnProgress;
}

export interface Updated {
  readonly before: readonly FeedPart[];
  readonly after: readonly FeedPart[];
  /** For each ecosystem that was updated: how many records changed, or that all were read anew. */
  readonly changes: ReadonlyMap<Ecosystem, number | "all">;
  readonly problems: readonly Problem[];
}

type Changes = Map<Ecosystem, number | "all">;

/** Builds the next feed and swaps it in. If this throws, or is killed, the feed is as it was. */
export function updateFeed(request: UpdateRequest): Promise<Updated> {
  const path = feedPath(request.home);
  return withLock(path, lockFolder(request.home), async () => {
    try {
      mkdirSync(osvFolder(request.home), { recursive: true, mode: 0o700 });
      return await update(request, path);
    } catch (error) {
      const cause = error instanceof ExpectedError ? error.message : `could not write ${path}: ${causeOf(error)}`;
      throw new Failure(`${cause.replace(/\.$/, "")}. The feed was not changed.`);
    }
  });
}

async function update(request: UpdateRequest, path: string): Promise<Updated> {
  const { from, now, onProgress } = request;
  const old = intactFeed(path);
  const before = old?.parts ?? [];
  using draft = new Draft(path);
  const changes: Changes = new Map();
  const origin = Bun.SHA256.hash(from, "hex").slice(0, 16);

  const isUrl = /^https?:\/\//i.test(from);
  if (!isUrl) importPath(draft, from, onProgress);
  else {
    const job = { client: await request.client(), draft, scratch: `${path}.download`, onProgress };
    await fetchInto(changes, job, request, (part) => part.origin === origin && !request.isFull, old);
  }
  old?.close();
  const isExport = changes.size > 0;
  // A single JSON file is some more records, not a whole export.
  const isAddition = !isUrl && /\.json$/i.test(from);
  if (!isExport) for (const ecosystem of draft.newest.keys()) changes.set(ecosystem, isAddition ? draft.count : "all");
  const [problem] = draft.problems;
  if (changes.size === 0 || (draft.count === 0 && problem))
    throw new Failure(
      problem
        ? `${problem.path}: ${problem.message}`
        : `${from}: found no OSV records for an ecosystem that hermes scans`,
    );

  onProgress(() => "Indexing");
  // A record that is missing from an export with unreadable files may be in one of those, so nothing is dropped.
  const replaced = problem
    ? []
    : [...changes.keys()].filter((each) => changes.get(each) === "all" && draft.newest.has(each));
  if (old) draft.carryOver(replaced);
  const updated = [...changes.keys()].map((ecosystem) => {
    const kept = replaced.includes(ecosystem) ? undefined : before.find((part) => part.ecosystem === ecosystem);
    // The rest of the feed is as old as it was, and the mirror's changes since then are still to be fetched.
    if (isAddition && kept) return kept;
    const newest = Math.min(now.getTime(), Math.max(kept?.newest ?? 0, draft.newest.get(ecosystem) ?? 0));
    return { ecosystem, origin: isExport && !problem ? origin : null, newest, fetched: now.getTime() };
  });
  const after = draft.publish([...updated, ...before.filter(({ ecosystem }) => !changes.has(ecosystem))]);
  return { before, after, changes, problems: draft.problems };
}

/** The current feed; undefined if it is missing or damaged, and so has to be built anew. */
function intactFeed(path: string): Feed | undefined {
  try {
    const feed = Feed.open(path);
    return feed?.isIntact() ? feed : undefined;
  } catch (error) {
    if (error instanceof NewerFeedError) throw new Failure(`${path}: ${error.message}`);
    return undefined;
  }
}

/** Notes in `changes` what an export gave for each ecosystem. A single archive leaves it empty. */
async function fetchInto(
  changes: Changes,
  job: MirrorJob,
  { from, ecosystems }: UpdateRequest,
  canFollow: (part: FeedPart) => boolean,
  old: Feed | undefined,
): Promise<void> {
  const base = from.replace(/\/+$/, "");
  const isArchive = /\.zip(?:$|[?#])/i.test(from);
  try {
    for (const ecosystem of isArchive ? [] : ecosystems) {
      const folder = `${base}/${encodeURIComponent(ecosystem)}`;
      const part = old?.parts.find((each) => each.ecosystem === ecosystem && canFollow(each));
      const changed = old && part ? await fetchChanges(job, folder, ecosystem, part.newest, old) : undefined;
      if (changed !== undefined) changes.set(ecosystem, changed);
      else if (await fetchZip(job, `${folder}/all.zip`, `${ecosystem}/all.zip`)) changes.set(ecosystem, "all");
      else if (part) throw new Failure(`${ecosystem}/all.zip is no longer there`);
    }
    if (changes.size === 0 && !(await fetchZip(job, isArchive ? from : `${base}/all.zip`, "the archive")))
      throw new Failure("there is no OSV export at this address (HTTP status 404)");
  } catch (error) {
    throw error instanceof ExpectedError ? new Failure(`${from}: ${error.message}`) : error;
  }
}
