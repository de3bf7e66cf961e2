import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf, ExpectedError, Failure } from "../../platform/errors.ts";
import type { HttpClient, HttpRequest } from "./client.ts";

export interface Download extends HttpRequest {
  readonly sha256?: string | undefined;
  readonly onProgress?: (bytes: number, total: number | undefined) => void;
}

interface Downloaded {
  readonly bytes: number;
  readonly sha256: string;
}

/** Streams a successful response into `write`. The digest is checked last, so nothing is trustworthy until this returns. */
export async function download(
  client: HttpClient,
  request: Download,
  write: (chunk: Uint8Array) => void,
): Promise<Downloaded> {
  const response = await client.send(request);
  if (response.status < 200 || response.status > 299 || response.status === 206) {
    response.discard();
    throw new Failure(`the server answered with HTTP status ${response.status}`);
  }
  const total = response.headers.has("content-encoding")
    ? undefined
    : Number(response.headers.get("content-length")) || undefined;
  const hasher = new Bun.SHA256();
  let bytes = 0;
  for await (const chunk of response.body) {
    hasher.update(chunk);
    write(chunk);
    bytes += chunk.length;
    request.onProgress?.(bytes, total);
  }
  const sha256 = hasher.digest("hex");
  if (request.sha256 !== undefined && request.sha256.toLowerCase() !== sha256) {
    throw new Failure(`SHA-256 mismatch: expected ${request.sha256}, but the download has ${sha256}`);
  }
  return { bytes, sha256 };
}

/** Downloads into a new file, which the caller moves into place or removes. */
export async function downloadToDraft(
  client: HttpClient,
  request: Download,
  draft: string,
  mode: number,
): Promise<Downloaded> {
  let fd: number | undefined;
  try {
    const opened = openSync(draft, "wx", mode);
    fd = opened;
    const downloaded = await download(client, request, (chunk) => writeFileSync(opened, chunk));
    fsyncSync(fd);
    return downloaded;
  } catch (error) {
    throw error instanceof ExpectedError
      ? error
      : new Failure(`could not write the download in ${dirname(draft)}: ${causeOf(error)}`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
