import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Home, lockFolder } from "../../config/home.ts";
import { publicForm } from "../../net/http/addresses.ts";
import { Absent, fetchPublished } from "../../net/http/published.ts";
import { causeOf, ExpectedError, Failure, failingAs } from "../../platform/errors.ts";
import { withLock } from "../../platform/lock.ts";
import { counted, firstFew } from "../../platform/prose.ts";
import { namesIn, readBytes } from "../../platform/read.ts";
import { type ExportRequest, intakeOfPath, intakeOfUrl } from "./_from-export.ts";
import { BY_HAND, intakeOfSnapshot, receiptsAfter } from "./_from-snapshot.ts";
import { type Installed, type Intake, originOf } from "./_intake.ts";
import { DamagedFeedError, type FeedContents, feedPath, NewerFeedError } from "./feed.ts";
import { openFeed } from "./file.ts";
import { SNAPSHOT_LIMITS } from "./signed-snapshots.ts";
import { isSnapshot, MAX_SNAPSHOT_BYTES, unpackSnapshot } from "./snapshot.ts";

export interface UpdateRequest extends ExportRequest {
  /** With the administrator's folder as its root, the feed is written for every account to read. */
  readonly home: Home;
  /** Accept a feed that is much smaller than the last, or a snapshot that is older. */
  readonly isForced: boolean;
}

/** A URL or an absolute path; with `signed`, the URL of a snapshot, and the way to its bytes under a good signature. */
interface FeedSource {
  readonly from: string;
  readonly signed?: () => Promise<Buffer>;
}

export interface Updated extends Pick<Intake, "changes" | "problems" | "warnings"> {
  readonly before: FeedContents;
  readonly after: FeedContents;
  /** False for a snapshot of team advisories alone. */
  readonly hasOsvRecords: boolean;
}

/** Builds the next feed and swaps it in. If this throws, or is killed, the feed is as it was. */
export function updateFeed(source: FeedSource, request: UpdateRequest): Promise<Updated> {
  const { home } = request;
  const path = feedPath(home);
  if (home.root === home.managed) failingAs(Failure, `could not write ${path}`, () => openToAll(dirname(path)));
  return withLock(path, lockFolder(home), async () => {
    let installed: Installed | undefined;
    try {
      removeDrafts(dirname(path));
      installed = installedAt(path);
      return publish(await intakeOf(source, installed, request), installed, request);
    } catch (error) {
      const from = isUrl(source.from) ? publicForm(source.from) : source.from;
      const message = error instanceof ExpectedError ? error.message : `could not write ${path}: ${causeOf(error)}`;
      const cause = message.includes(from) || message.includes(path) ? message : `${from}: ${message}`;
      throw new Failure(`${cause.replace(/\.$/, "")}. The feed was not changed.`);
    } finally {
      installed?.feed?.close();
    }
  });
}

function isUrl(from: string): boolean {
  return /^https?:\/\//i.test(from);
}

/** Makes a folder that every account can read, whatever the umask; and its parent too, if that is missing. */
function openToAll(folder: string): void {
  if (mkdirSync(dirname(folder), { recursive: true })) chmodSync(dirname(folder), 0o755);
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o755);
}

/** Removes what a killed update left. Only the holder of the lock may. */
function removeDrafts(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of namesIn(folder))
    if (/^\.feed\.db\..*\.tmp$|^feed\.db\.draft$/.test(name)) rmSync(join(folder, name));
}

/** The current feed, read whole to know that all of it can be carried over. */
function installedAt(path: string): Installed {
  const nothing = { parts: [], receipts: [], feed: undefined };
  let feed: Installed["feed"];
  try {
    feed = openFeed(path);
    feed?.verify();
    return feed
      ? { parts: feed.parts, receipts: feed.receipts, feed, isDamaged: false }
      : { ...nothing, isDamaged: false };
  } catch (error) {
    feed?.close();
    if (error instanceof NewerFeedError) throw new Failure(`${path}: ${error.message}`);
    const { parts, receipts } = feed ?? (error instanceof DamagedFeedError ? error.contents : undefined) ?? nothing;
    return { parts, receipts, feed: undefined, isDamaged: true };
  }
}

async function intakeOf({ from, signed }: FeedSource, installed: Installed, request: UpdateRequest): Promise<Intake> {
  const ofSnapshot = (bytes: Buffer, origin: string): Intake =>
    intakeOfSnapshot(unpackSnapshot(bytes), installed, { ...request, origin });
  if (signed) return ofSnapshot(await signed(), originOf(from));
  if (!isUrl(from))
    return (await isSnapshot(from))
      ? ofSnapshot(readBytes(from, MAX_SNAPSHOT_BYTES), BY_HAND)
      : intakeOfPath(from, installed, request);
  const ofExport = await intakeOfUrl(from, `${feedPath(request.home)}.download`, installed, request);
  return ofExport ?? ofSnapshot(await downloaded(from, request), BY_HAND);
}

async function downloaded(url: string, { client }: UpdateRequest): Promise<Buffer> {
  try {
    return (await fetchPublished(await client(), { url, ...SNAPSHOT_LIMITS })).bytes;
  } catch (error) {
    throw error instanceof Absent ? new Failure("there is no OSV export at this address (HTTP status 404)") : error;
  }
}

const ONLY_FOR_MIRRORS = "--ecosystem only chooses what a mirror is asked for; anything else is read whole";

function publish(intake: Intake, installed: Installed, request: UpdateRequest): Updated {
  const { home, ecosystems, isForced, onProgress } = request;
  const { writer, receipt, changes, problems } = intake;
  onProgress?.(() => "Indexing");
  writer.carryOver(installed.feed?.rowsOutside(intake.replaced) ?? []);
  const others = installed.isDamaged ? [] : installed.parts.filter(({ ecosystem }) => !changes.has(ecosystem));
  const after = {
    parts: [...intake.parts, ...others].map((part) => ({ ...part, records: writer.recordsOf(part.ecosystem) })),
    receipts: receipt ? receiptsAfter(receipt, installed.receipts) : installed.receipts,
  };
  const loss = isForced ? undefined : lossIn(after, intake, installed);
  if (loss) throw new Failure(`${loss}. If that is meant, add --force`);
  writer.write(feedPath(home), after, home.root === home.managed ? 0o644 : 0o600);
  const isUnknown = installed.isDamaged && installed.parts.length === 0;
  const gone = [...teamIdsIn(installed).difference(teamIdsIn(after))];
  const warnings = [
    ...intake.warnings,
    ...(isUnknown ? ["the last feed was damaged, so nothing of it was kept"] : []),
    ...(gone.length > 0 ? [`these team advisories of the last snapshot no longer count: ${firstFew(gone, 10)}`] : []),
    ...(ecosystems && !intake.isPartial ? [ONLY_FOR_MIRRORS] : []),
  ];
  return { before: installed, after, changes, problems, warnings, hasOsvRecords: receipt?.asOf !== 0 };
}

function teamIdsIn({ receipts }: FeedContents): Set<string> {
  return new Set(receipts.flatMap(({ team }) => team).flatMap(({ id, withdrawn }) => (withdrawn ? [] : id)));
}

/** A loss of so few records is ordinary in a feed of any size. */
const FEW = 10;

/** What the next feed would lose for no good reason; undefined if nothing. */
function lossIn({ parts }: FeedContents, intake: Intake, installed: Installed): string | undefined {
  const now = (ecosystem: string): number | undefined => parts.find((part) => part.ecosystem === ecosystem)?.records;
  const lost = installed.parts.filter(({ ecosystem, records }) => records > 0 && now(ecosystem) === undefined);
  // Where nothing tells what the feed held, npm is the likeliest: it has nearly all malware.
  const isPartial = intake.isPartial || (installed.parts.length === 0 && now("npm") === undefined);
  if (installed.isDamaged && (isPartial || lost.length > 0)) {
    const what = lost.length > 0 ? `its records for ${lost.map((part) => part.ecosystem).join(", ")}` : "the rest";
    return `the feed is damaged, and this update would not bring back ${what}; one of everything builds it anew`;
  }
  const shrunk = installed.parts.find(({ ecosystem, records }) => {
    const left = now(ecosystem) ?? 0;
    return records - left > FEW && left < records / 2;
  });
  return (
    shrunk &&
    `${shrunk.ecosystem} would shrink from ${counted(shrunk.records, "record")} to ${now(shrunk.ecosystem) ?? 0}`
  );
}
