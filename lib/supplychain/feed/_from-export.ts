// Takes in OSV's own records: from an export on a server, or from archives and JSON files.
import type { HttpClient } from "../../net/http/client.ts";
import { Failure } from "../../platform/errors.ts";
import { ECOSYSTEMS, type Ecosystem } from "../package.ts";
import { Draft, importPath, type OnProgress } from "./_draft.ts";
import { type Installed, type Intake, originOf } from "./_intake.ts";
import { fetchChanges, fetchZip, type MirrorJob } from "./_mirror.ts";
import type { Feed } from "./feed.ts";
import { openBuiltInFeed } from "./file.ts";

export interface ExportRequest {
  /** Those to fetch from an export; undefined for all. */
  readonly ecosystems: readonly Ecosystem[] | undefined;
  /** Fetch whole archives, even where the changes would do. */
  readonly isFull: boolean;
  readonly now: Date;
  readonly client: () => Promise<HttpClient>;
  readonly onProgress?: OnProgress;
}

type Changes = Map<Ecosystem, number | "all">;

/** Their records change every hour, so the newest gives the data's age. Another ecosystem may be quiet for weeks. */
const BUSY: readonly Ecosystem[] = ["npm", "PyPI"];
/** Where OSV puts a record that lost its ecosystem when it was withdrawn. */
const NO_ECOSYSTEM = "[EMPTY]";

export function intakeOfPath(path: string, installed: Installed, request: ExportRequest): Intake {
  const draft = new Draft();
  importPath(draft, path, request.onProgress ?? (() => {}));
  // A single JSON file is some more records, not a whole export.
  const isAddition = /\.json$/i.test(path);
  const changes: Changes = new Map(draft.newest.keys().map((each) => [each, isAddition ? draft.count : "all"]));
  return intakeOf({ draft, changes, origin: null, isAddition }, installed, request.now);
}

/** Undefined if there is neither an export nor an archive at the address. */
export async function intakeOfUrl(
  from: string,
  scratch: string,
  installed: Installed,
  request: ExportRequest,
): Promise<Intake | undefined> {
  const draft = new Draft();
  const job = { client: await request.client(), draft, scratch, onProgress: request.onProgress ?? (() => {}) };
  const isArchive = /\.zip(?:$|[?#])/i.test(from);
  const base = from.replace(/\/+$/, "");
  const origin = originOf(from);
  const changes: Changes = isArchive ? new Map() : await fetchFolders(job, base, origin, installed, request);
  if (changes.size > 0) {
    const warnings = absences(changes, request);
    const intake = intakeOf({ draft, changes, origin, isAddition: false }, installed, request.now);
    return { ...intake, warnings, isPartial: request.ecosystems !== undefined };
  }
  if (!(await fetchZip(job, isArchive ? from : `${base}/all.zip`, "the archive"))) return undefined;
  for (const ecosystem of draft.newest.keys()) changes.set(ecosystem, "all");
  return intakeOf({ draft, changes, origin: null, isAddition: false }, installed, request.now);
}

/** Fetches each ecosystem's folder of an export: its changes where they can be followed, or else its archive. */
async function fetchFolders(
  job: MirrorJob,
  base: string,
  origin: string,
  { feed, parts }: Installed,
  { ecosystems = ECOSYSTEMS, isFull }: ExportRequest,
): Promise<Changes> {
  const changes: Changes = new Map();
  const followed = feed && !isFull ? parts.filter((part) => part.origin === origin) : [];
  const revisions = revisionsIn(followed.length > 0 ? feed : undefined);
  const isNew = (id: string, modified: number): boolean => modified > (revisions.get(id) ?? 0);
  for (const ecosystem of ecosystems) {
    const folder = `${base}/${encodeURIComponent(ecosystem)}`;
    const part = followed.find((each) => each.ecosystem === ecosystem);
    const changed = part && (await fetchChanges(job, folder, ecosystem, { since: part.newest, isNew }));
    if (changed !== undefined) changes.set(ecosystem, changed);
    else if (await fetchZip(job, `${folder}/all.zip`, `${ecosystem}/all.zip`)) changes.set(ecosystem, "all");
    else if (part) throw new Failure(`${ecosystem}/all.zip is no longer there`);
  }
  if (changes.size === 0) return changes;

  // A whole archive shows a withdrawal by the record's absence, but that does not reach the built-in feed.
  const held = [revisions, revisionsIn(openBuiltInFeed())].filter(({ size }) => size > 0);
  if (held.length > 0) await fetchWithdrawals(job, base, held, revisions.size > 0);
  return changes;
}

/** Fetches those of the `held` records that have since lost their ecosystem. */
async function fetchWithdrawals(
  job: MirrorJob,
  base: string,
  held: readonly ReadonlyMap<string, number>[],
  mayTakeArchive: boolean,
): Promise<void> {
  const folder = `${base}/${encodeURIComponent(NO_ECOSYSTEM)}`;
  const isNew = (id: string, modified: number): boolean => {
    const known = held.flatMap((revisions) => revisions.get(id) ?? []);
    return known.length > 0 && modified > Math.max(...known);
  };
  const changed = await fetchChanges(job, folder, NO_ECOSYSTEM, { since: 0, isNew });
  if (changed === undefined && mayTakeArchive) await fetchZip(job, `${folder}/all.zip`, `${NO_ECOSYSTEM}/all.zip`);
}

/** When each record of a feed was modified. */
function revisionsIn(feed: Feed | undefined): Map<string, number> {
  return new Map(Iterator.from(feed?.rowsOutside([]) ?? []).map(([, id, modified]) => [id, modified]));
}

/** Warns of the ecosystems that an export lacks. Throws if one was asked for, or is npm, which has nearly all malware. */
function absences(changes: Changes, { ecosystems }: ExportRequest): string[] {
  const absent = (ecosystems ?? ECOSYSTEMS).filter((each) => !changes.has(each));
  const needed = absent.find((each) => ecosystems !== undefined || each === "npm");
  const hint = ecosystems ? "" : "; --ecosystem names the ones that a mirror is meant to have";
  if (needed) throw new Failure(`${needed}/all.zip is not there (HTTP status 404)${hint}`);
  return absent.length > 0 ? [`the mirror has no archive for ${absent.join(", ")}`] : [];
}

interface Read {
  readonly draft: Draft;
  readonly changes: Changes;
  /** Null unless the changes since now can be asked for there. */
  readonly origin: string | null;
  readonly isAddition: boolean;
}

function intakeOf({ draft, changes, origin, isAddition }: Read, installed: Installed, now: Date): Intake {
  const { problems } = draft;
  const [problem] = problems;
  const isEmpty = changes.size === 0 && (draft.withdrawals === 0 || !installed.feed);
  if (problem && (isEmpty || draft.count === 0)) throw new Failure(`${problem.path}: ${problem.message}`);
  if (isEmpty) throw new Failure("found no OSV records for an ecosystem that hermes scans");

  // A record that is missing from an export with unreadable files may be in one of those, so nothing is dropped.
  const replaced = problem ? [] : [...changes.keys()].filter((each) => changes.get(each) === "all");
  const kept = installed.isDamaged ? [] : installed.parts.filter(({ ecosystem }) => !replaced.includes(ecosystem));
  const newestOf = (ecosystem: Ecosystem): number => {
    const before = kept.find((part) => part.ecosystem === ecosystem)?.newest ?? 0;
    return Math.min(now.getTime(), Math.max(before, draft.newest.get(ecosystem) ?? 0));
  };
  const newestOfAll = Math.max(0, ...changes.keys().map(newestOf));
  const parts = [...changes.keys()].map((ecosystem) => {
    const before = kept.find((part) => part.ecosystem === ecosystem);
    // The rest of the feed is as old as it was, and the mirror's changes since then are still to be fetched.
    if (isAddition && before) return before;
    const newest = newestOf(ecosystem);
    // A few records added by hand say nothing of how much else is known.
    const asOf = isAddition ? 0 : BUSY.includes(ecosystem) ? newest : Math.max(newestOfAll, before?.asOf ?? 0);
    return { ecosystem, origin: problem ? null : origin, newest, asOf, fetched: now.getTime() };
  });
  return { writer: draft.writer, parts, changes, replaced, isPartial: isAddition, problems, warnings: [] };
}
