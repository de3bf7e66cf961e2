import * as v from "valibot";
import { type HttpClient, textOf } from "../../net/http/client.ts";
import { check, isTable, parseJson } from "../../platform/data.ts";
import { causeOf, Failure, FormatError } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { responseTo, StatusError, withRetries } from "./http.ts";
import { type OsvRecord, RecordId, recordFrom } from "./record.ts";

export interface Query {
  readonly package: { readonly ecosystem: string; readonly name: string };
  readonly version?: string | undefined;
}

/** What OSV said to one query. With a `failure`, that is only what it said before it failed. */
export interface Reply<T> {
  readonly found: T[];
  failure?: string;
}

const Stub = v.object({ id: RecordId, modified: v.optional(v.string()) });

/** All that a batch says of a record. */
export type Stub = v.InferOutput<typeof Stub>;

/** The schema of a page of results. `{}` means no match, so an error object or a proxy's reply must not pass for one. */
function pageOf<S extends v.GenericSchema>(
  item: S,
): v.GenericSchema<unknown, { vulns: v.InferOutput<S>[]; next_page_token: string }> {
  const isPage = (value: unknown): boolean =>
    isTable(value) && (Object.keys(value).length === 0 || "vulns" in value || "next_page_token" in value);
  return v.pipe(
    v.custom<object>(isPage, "expected a list of records"),
    v.object({ vulns: v.nullish(v.array(item), []), next_page_token: v.nullish(v.string(), "") }),
  );
}

const QueryPage = pageOf(v.unknown());
const BatchPage = v.object({ results: v.array(pageOf(Stub)) });

const BATCH_SIZE = 1000;
const MAX_PAGES = 50;
const MAX_REJECTIONS = 40;
/** The time limit for one request. A batch's page may take 35 s. */
const REQUEST_MS = 45_000;
const UNENDING = `its answer did not end within ${MAX_PAGES} pages`;

interface Pending {
  readonly query: Query;
  readonly reply: Reply<Stub>;
  readonly pages: number;
  readonly token?: string;
}

/** OSV's protocol. It knows nothing of caches or of what may be sent. */
export class OsvApi {
  readonly #client: HttpClient;
  readonly #queryUrl: string;
  readonly #deadline: number;
  #rejections = 0;

  /** Nothing is waited for after `deadline`, a time of `performance.now()`. */
  constructor(client: HttpClient, queryUrl: string, deadline: number) {
    this.#client = client;
    this.#queryUrl = queryUrl;
    this.#deadline = deadline;
  }

  /** Whether batches can be sent. Beside an endpoint under another path, theirs cannot be guessed. */
  get hasBatches(): boolean {
    return this.#queryUrl.endsWith("/v1/query");
  }

  async query(query: Query): Promise<Reply<OsvRecord>> {
    const reply: Reply<OsvRecord> = { found: [] };
    try {
      let token: string | undefined;
      for (let pages = 0; token !== ""; pages++) {
        if (pages === MAX_PAGES) throw new Failure(UNENDING);
        const page = await this.#send(this.#queryUrl, QueryPage, { ...query, page_token: token });
        for (const item of page.vulns) {
          try {
            reply.found.push(recordFrom(item));
          } catch (error) {
            reply.failure = `it sent a record that cannot be read (${causeOf(error)})`;
            if (v.is(Stub, item)) reply.found.push(recordFrom({ id: item.id }));
          }
        }
        token = page.next_page_token;
      }
    } catch (error) {
      reply.failure = causeOf(error);
    }
    return reply;
  }

  /** A reply for each query, in order. */
  async queryAll(queries: readonly Query[]): Promise<Reply<Stub>[]> {
    const queue = queries.map((query): Pending => ({ query, reply: { found: [] }, pages: 0 }));
    const replies = queue.map(({ reply }) => reply);
    while (queue.length > 0) {
      const batch = queue.splice(0, BATCH_SIZE);
      try {
        queue.push(...(await this.#batch(batch)));
      } catch (error) {
        // The rest would only wait for the same outage.
        for (const { reply } of [...batch, ...queue.splice(0)]) reply.failure ??= causeOf(error);
      }
    }
    return replies;
  }

  async record(id: string): Promise<OsvRecord> {
    const record = recordFrom(await this.#send(this.#queryUrl.replace(/query$/, `vulns/${id}`), v.unknown()));
    if (record.id !== id) throw new Failure("it sent another record");
    return record;
  }

  /** Fills in the replies, and returns the queries that have to be sent again. */
  async #batch(batch: readonly Pending[]): Promise<Pending[]> {
    const queries = batch.map(({ query, token }) => ({ ...query, page_token: token }));
    let results: v.InferOutput<typeof BatchPage>["results"];
    try {
      ({ results } = await this.#send(`${this.#queryUrl}batch`, BatchPage, { queries }));
    } catch (error) {
      if (!(error instanceof StatusError) || error.status !== 400 || ++this.#rejections > MAX_REJECTIONS) throw error;
      return this.#withoutBadQuery(batch, error.body);
    }
    if (results.length !== batch.length)
      throw new Failure(`it sent ${results.length} results for ${batch.length} queries`);
    return batch.flatMap((pending, index) => {
      const { vulns = [], next_page_token: token } = results[index] ?? {};
      for (const stub of vulns) pending.reply.found.push(stub);
      if (token && pending.pages + 1 < MAX_PAGES) return [{ ...pending, token, pages: pending.pages + 1 }];
      if (token) pending.reply.failure = UNENDING;
      return [];
    });
  }

  /** Fails the query that spoiled a batch, and returns the rest. If the server does not say which, halving finds it. */
  async #withoutBadQuery(batch: readonly Pending[], complaint: string): Promise<Pending[]> {
    const bad = batch.length === 1 ? batch[0] : batch[Number(/at index (\d+)/.exec(complaint)?.[1])];
    if (!bad) {
      const half = Math.ceil(batch.length / 2);
      return [...(await this.#batch(batch.slice(0, half))), ...(await this.#batch(batch.slice(half)))];
    }
    const { ecosystem } = bad.query.package;
    const isAlike = ({ query }: Pending): boolean =>
      /invalid ecosystem/i.test(complaint) && query.package.ecosystem === ecosystem;
    const { refused = [], others = [] } = Object.groupBy(batch, (each) =>
      each === bad || isAlike(each) ? "refused" : "others",
    );
    for (const { reply } of refused) reply.failure = "it refused the query as invalid";
    return others;
  }

  #send<S extends v.GenericSchema>(url: string, schema: S, body?: object): Promise<v.InferOutput<S>> {
    return withRetries(async () => {
      const timeoutMs = Math.min(REQUEST_MS, Math.ceil((this.#deadline - performance.now()) / 100) * 100);
      if (timeoutMs <= 0) throw new Failure("timed out");
      const headers = { "content-type": "application/json", "accept-encoding": "gzip" };
      const request = { url, headers, body: JSON.stringify(body), timeoutMs, silenceMs: timeoutMs, maxBytes: 64 * MIB };
      const text = await textOf(await responseTo(this.#client, request));
      try {
        return check(schema, parseJson(text));
      } catch (error) {
        throw new FormatError(`its reply is not OSV's (${causeOf(error)})`);
      }
    }, this.#deadline);
  }
}
