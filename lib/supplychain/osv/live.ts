import picomatch from "picomatch";
import type { Home } from "../../config/home.ts";
import type { Config } from "../../config/load.ts";
import type { HttpClient } from "../../net/http/client.ts";
import type { Env } from "../../platform/env.ts";
import { causeOf } from "../../platform/errors.ts";
import { inParallel } from "../../platform/parallel.ts";
import { counted } from "../../platform/prose.ts";
import { packageId } from "../ecosystems/table.ts";
import type { Problem } from "../inventory/types.ts";
import { EVERY_VERSION, type Package, spelled } from "../package.ts";
import { OsvApi, type Reply, type Stub } from "./_api.ts";
import { Cache } from "./_cache.ts";
import { type Question, queryFor, questionId, questionsAbout } from "./_questions.ts";
import { affects } from "./affects.ts";
import { hasMalwareId, isMalware } from "./malware.ts";
import { modifiedAt, type OsvRecord, recordFrom } from "./record.ts";

export interface LiveSetting {
  readonly config: Config;
  readonly home: Home;
  readonly env: Env;
  readonly now: Date;
  readonly client: () => Promise<HttpClient>;
  /**
   * `preflight`: a program waits to start, so only malware counts, recent answers do, and patience is short.
   * `scan`: every package is asked about anew.
   */
  readonly purpose: "preflight" | "scan";
}

interface LiveAnswers {
  /** By {@link packageId}. */
  readonly records: ReadonlyMap<string, readonly OsvRecord[]>;
  /** What went unanswered. */
  readonly outages: readonly Problem[];
  /** How many packages `private_packages` kept from being sent. */
  readonly withheld: number;
}

const PATIENCE_MS = { preflight: 10_000, scan: 600_000 } as const;
const DEFAULT_CACHE_SECONDS = 3600;
/** Up to this many go as single queries, whose replies hold whole records. */
const FEW = 4;
/** A package with more advisories than this is a real project, not wholly malicious. */
const MANY_ADVISORIES = 20;
const MAX_FAILURES = 4;

/** Asks OSV's API which records name these packages. */
export async function askOsv(packages: readonly Package[], setting: LiveSetting): Promise<LiveAnswers> {
  const { config, home, env, now, purpose } = setting;
  const url = queryUrlOf(config, env);
  const isPrivate = privateTest(config.settings["security.osv.private_packages"]);
  const { withheld = [], others = [] } = Object.groupBy(
    packages.filter(({ origin }) => origin === "registry"),
    (each) => (isPrivate(each) ? "withheld" : "others"),
  );
  const sendable = questionsAbout(others);

  const cache = new Cache(home);
  const server = Bun.SHA256.hash(url, "hex").slice(0, 12);
  const keyOf = (each: Question): string => `${server} ${questionId(each)}`;
  const cached = cache.get(purpose === "preflight" ? sendable.map(keyOf) : []);
  const lifeMs =
    1000 * (/^\d+$/.test(env.OSV_CHECK_CACHE_TTL ?? "") ? Number(env.OSV_CHECK_CACHE_TTL) : DEFAULT_CACHE_SECONDS);
  const isFresh = (each: Question): boolean => {
    const age = now.getTime() - (cached.get(keyOf(each))?.time ?? Number.NaN);
    return Math.abs(age) < lifeMs;
  };
  const open = sendable.filter((each) => !isFresh(each));
  const replies = new Map<Question, Reply<OsvRecord>>();
  if (open.length > 0) {
    const api = new OsvApi(await setting.client(), url, performance.now() + PATIENCE_MS[purpose]);
    const { names = [], releases = [] } = Object.groupBy(open, (each) => (isByName(each) ? "names" : "releases"));
    const isFew = purpose === "preflight" && releases.length <= FEW;
    await Promise.all([
      askByName(api, names, replies),
      isFew || !api.hasBatches
        ? askEach(api, releases, replies)
        : askInBatches(api, releases, replies, { cache, server, now }),
    ]);
  }

  const records = new Map<string, readonly OsvRecord[]>();
  const settled = new Map<string, readonly OsvRecord[]>();
  for (const each of sendable) {
    const reply = replies.get(each);
    const found = reply?.found.filter((record) => !record.withdrawn && applies(record, each)) ?? [];
    const isSettled = reply !== undefined && reply.failure === undefined;
    if (isSettled) settled.set(keyOf(each), found.filter(isMalware));
    // An outage does not clear a package that was malware when last asked.
    const known = isSettled ? found : [...found, ...(cached.get(keyOf(each))?.records ?? [])];
    const id = packageId(each);
    const earlier = records.get(id) ?? [];
    records.set(id, [...earlier, ...known.filter((record) => !earlier.some((other) => other.id === record.id))]);
  }
  cache.put(settled, now);
  return { records, outages: outagesOf(replies, url), withheld: new Set(withheld.map(packageId)).size };
}

/** The records that live OSV has given under this id or alias. */
export function recordsSeenLive(home: Home, id: string): OsvRecord[] {
  return new Cache(home).recordsKnownAs(id);
}

function queryUrlOf({ settings, origins }: Config, env: Env): string {
  const override = origins["security.osv.api_url"] === "managed" ? undefined : env.OSV_ENDPOINT?.trim();
  const base = settings["security.osv.api_url"].replace(/(?:\/v1(?:\/query)?)?\/*$/, "");
  return override?.replace(/\/+$/, "") || `${base}/v1/query`;
}

/** Loose on purpose: in any case, with `-`, `_` and `.` alike, and with `*` crossing a scope's slash. */
export function privateTest(globs: readonly string[]): (each: Pick<Package, "name">) => boolean {
  const folded = (text: string): string =>
    text
      .trim()
      .toLowerCase()
      .replace(/[-_.]+/g, "-")
      .replaceAll("/", ":");
  const patterns = globs.map(folded).filter(Boolean);
  const matches = patterns.length > 0 ? picomatch(patterns, { nonegate: true }) : undefined;
  return ({ name }) => matches?.(folded(name)) ?? false;
}

/** With a version, OSV has judged already. Without one, it sends every record for the package. */
function applies(record: OsvRecord, each: Question): boolean {
  return isByName(each) || queryFor(each).version !== undefined || affects(record, each);
}

function isByName({ version }: Package): boolean {
  return version === EVERY_VERSION;
}

type Replies = Map<Question, Reply<OsvRecord>>;

async function askEach(api: OsvApi, questions: readonly Question[], replies: Replies): Promise<void> {
  const failures: string[] = [];
  await inParallel(questions, 8, async (each) => {
    const failure = failures[MAX_FAILURES];
    const reply = failure ? { found: [], failure } : await api.query(queryFor(each));
    if (reply.failure) failures.push(reply.failure);
    replies.set(each, reply);
  });
}

/** Asks for all that OSV has on each name. A batch clears most; each of the rest then costs one request, however many records it has. */
async function askByName(api: OsvApi, questions: readonly Question[], replies: Replies): Promise<void> {
  const answers = api.hasBatches ? await api.queryAll(questions.map(queryFor)) : [];
  const named = questions.filter((each, index) => {
    const answer = answers[index];
    if (answer?.found.length === 0) replies.set(each, { found: [], failure: answer.failure });
    return !replies.has(each);
  });
  await askEach(api, named, replies);
}

interface RecordCache {
  readonly cache: Cache;
  readonly server: string;
  readonly now: Date;
}

async function askInBatches(
  api: OsvApi,
  questions: readonly Question[],
  replies: Replies,
  cache: RecordCache,
): Promise<void> {
  const answers = await api.queryAll(questions.map(queryFor));
  const wanted = questions.map(({ version }, index) => {
    const stubs = answers[index]?.found ?? [];
    return version === null && stubs.length > MANY_ADVISORIES ? stubs.filter(({ id }) => hasMalwareId(id)) : stubs;
  });
  const fetched = await recordsOf(api, wanted.flat(), cache);
  for (const [index, each] of questions.entries()) {
    const details = wanted[index]?.flatMap(({ id }) => fetched.get(id) ?? []) ?? [];
    const failure = answers[index]?.failure ?? details.find((detail) => detail.failure)?.failure;
    replies.set(each, { found: details.flatMap(({ found }) => found), failure });
  }
}

/** The whole record behind each stub. One that cannot be had is its id alone, which may still show it to be malware. */
async function recordsOf(
  api: OsvApi,
  stubs: readonly Stub[],
  { cache, server, now }: RecordCache,
): Promise<Map<string, Reply<OsvRecord>>> {
  const keyOf = ({ id }: Stub): string => `${server} ${id}`;
  const distinct = [...new Map(stubs.map((stub) => [stub.id, stub])).values()];
  const cached = cache.get(distinct.map(keyOf));
  const fresh = new Map<string, OsvRecord[]>();
  const replies = new Map<string, Reply<OsvRecord>>();
  const failures: string[] = [];
  await inParallel(distinct, 12, async (stub) => {
    const { id } = stub;
    const [known] = cached.get(keyOf(stub))?.records ?? [];
    try {
      const isCurrent = known !== undefined && modifiedAt(stub) > 0 && modifiedAt(known) >= modifiedAt(stub);
      if (!isCurrent && failures.length > MAX_FAILURES) throw new Error(failures[0]);
      const record = isCurrent ? known : await api.record(id);
      if (!isCurrent) fresh.set(keyOf(stub), [record]);
      replies.set(id, { found: [record] });
    } catch (error) {
      failures.push(causeOf(error));
      replies.set(id, {
        found: [known ?? recordFrom({ id })],
        failure: `a record could not be fetched: ${causeOf(error)}`,
      });
    }
  });
  cache.put(fresh, now);
  return replies;
}

function outagesOf(replies: Replies, url: string): Problem[] {
  const failed = [...replies].filter(([, { failure }]) => failure !== undefined);
  return [...Map.groupBy(failed, ([, { failure }]) => failure)].map(([failure, same]) => {
    const distinct = new Map(same.map(([each]) => [packageId(each), each]));
    const names = [...distinct.values()].map((each) => (isByName(each) ? each.name : spelled(each)));
    const which = names.length > 3 ? counted(names.length, "package") : names.join(", ");
    return { path: URL.parse(url)?.origin ?? "OSV", message: `OSV gave no full answer for ${which}: ${failure}` };
  });
}
