import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import * as v from "valibot";
import { type HttpClient, textOf } from "../../net/http/client.ts";
import { inParallel } from "../../platform/parallel.ts";
import { byteSize, counted } from "../../platform/prose.ts";
import { MIB } from "../../platform/read.ts";
import { MAX_RECORD_BYTES } from "../osv/files.ts";
import { isAbsent, responseTo, StatusError, withRetries } from "../osv/http.ts";
import { RecordId } from "../osv/record.ts";
import { type Draft, importZip, type OnProgress } from "./_draft.ts";

/** What fetching from an export needs. */
export interface MirrorJob {
  readonly client: HttpClient;
  readonly draft: Draft;
  /** Where a download is kept while it is read. */
  readonly scratch: string;
  readonly onProgress: OnProgress;
}

const MAX_ZIP_BYTES = 8192 * MIB;
const HOUR_MS = 60 * 60 * 1000;
/** The most changes to fetch one by one. Past that, the whole archive is quicker. */
const MAX_CHANGES = 3000;

/** Downloads and reads an archive. False if the server has none. */
export async function fetchZip(
  { client, draft, scratch, onProgress }: MirrorJob,
  url: string,
  name: string,
): Promise<boolean> {
  const attempt = async (): Promise<void> => {
    const { body, headers } = await responseTo(client, { url, maxBytes: MAX_ZIP_BYTES, timeoutMs: 2 * HOUR_MS });
    const total = Number(headers.get("content-length"));
    const fd = openSync(scratch, "w+", 0o600);
    try {
      // Without a name, it is gone however this process ends.
      rmSync(scratch);
      let bytes = 0;
      for await (const chunk of body) {
        writeFileSync(fd, chunk);
        bytes += chunk.length;
        onProgress(() => `Downloading ${name}: ${byteSize(bytes)}${total ? ` of ${byteSize(total)}` : ""}`);
      }
      importZip(draft, fd, name, onProgress);
    } finally {
      closeSync(fd);
    }
  };
  try {
    await withRetries(attempt);
    return true;
  } catch (error) {
    if (isAbsent(error)) return false;
    throw error;
  }
}

/** Which of the revisions in an export's list of changes to fetch. */
interface Wanted {
  readonly since: number;
  readonly isNew: (id: string, modified: number) => boolean;
}

/** Reads the records that changed in a folder of an export, and counts them. Undefined if its archive is needed instead. */
export async function fetchChanges(
  { client, draft, onProgress }: MirrorJob,
  folder: string,
  ecosystem: string,
  wanted: Wanted,
): Promise<number | undefined> {
  try {
    const ids = await withRetries(() => changedIds(client, `${folder}/modified_id.csv`, wanted));
    if (!ids) return undefined;
    let done = 0;
    await inParallel(ids, 12, async (id) => {
      const request = { url: `${folder}/${id}.json`, maxBytes: MAX_RECORD_BYTES };
      const text = await withRetries(async () => textOf(await responseTo(client, request)));
      draft.addFile(`${ecosystem}/${id}.json`, () => text);
      done++;
      onProgress(() => `Fetching ${ecosystem}: ${done} of ${counted(ids.size, "changed record")}`);
    });
    return ids.size;
  } catch (error) {
    // A mirror may hold the archives alone.
    if (error instanceof StatusError && error.status < 500) return undefined;
    throw error;
  }
}

/** The ids that changed, from a list of `<time>,<id>`, newest first. Undefined if it is anything else, or too long. */
async function changedIds(client: HttpClient, url: string, { since, isNew }: Wanted): Promise<Set<string> | undefined> {
  const ids = new Set<string>();
  let isEmpty = true;
  for await (const line of linesOf((await responseTo(client, { url, maxBytes: 256 * MIB })).body)) {
    const [stamp = "", id] = line.split(",");
    const time = Date.parse(stamp);
    if (Number.isNaN(time) || !v.is(RecordId, id) || ids.size > MAX_CHANGES) return undefined;
    isEmpty = false;
    // An export takes a while to write, so it can lack a record that is a little older than its newest.
    if (time < since - HOUR_MS) break;
    if (isNew(id, time)) ids.add(id);
  }
  return isEmpty ? undefined : ids;
}

async function* linesOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of body) {
    const lines = (rest + Buffer.from(chunk).toString("latin1")).split(/[\r\n]+/);
    rest = lines.pop()?.slice(0, 1000) ?? "";
    yield* lines.filter(Boolean);
  }
  if (rest) yield rest;
}
