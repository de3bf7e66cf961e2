import { causeOf, Failure } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { publicForm } from "./addresses.ts";
import type { HttpClient } from "./client.ts";
import { type Download, download } from "./download.ts";

/** The server says that there is no such file. */
export class Absent extends Failure {}

export interface Fetched {
  readonly url: string;
  readonly bytes: Buffer;
  readonly sha256: string;
}

export type Limits = Required<Pick<Download, "maxBytes" | "timeoutMs">>;

/** For checksums, a signature or a certificate. */
export const SMALL_FILE: Limits = { maxBytes: 4 * MIB, timeoutMs: 30_000 };

/** Downloads a file from an address in the settings into memory. A Failure names the address, without its secrets. */
export async function fetchPublished(client: HttpClient, request: Download & Limits): Promise<Fetched> {
  const { url } = request;
  const chunks: Uint8Array[] = [];
  try {
    const { sha256 } = await download(client, { ...request, isConfigured: true }, (chunk) =>
      chunks.push(Buffer.from(chunk)),
    );
    return { url, sha256, bytes: Buffer.concat(chunks) };
  } catch (error) {
    const isAbsent = /HTTP status (?:403|404|410)$/.test(causeOf(error));
    throw new (isAbsent ? Absent : Failure)(`${publicForm(url)}: ${causeOf(error)}`);
  }
}
