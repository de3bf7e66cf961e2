import { byteSize } from "../../platform/prose.ts";
import { MIB } from "../../platform/read.ts";
import type { Deadlines } from "./deadlines.ts";
import { networkCause } from "./dial.ts";
import { HttpError } from "./errors.ts";

/** The most that a body may grow when decoded. Honest data seldom passes twentyfold; a bomb needs about a thousand. */
const MAX_EXPANSION = 200;
const EXPANSION_GRACE = 16 * MIB;

/** A response's decoded bytes, as they arrive. Ending the iteration, in any way, ends the request. */
export async function* bodyOf(response: Response, deadlines: Deadlines, maxBytes: number): AsyncGenerator<Uint8Array> {
  const tooLarge = new HttpError("too-large", `the response is larger than the limit of ${byteSize(maxBytes)}`);
  let received = 0;
  let decoded = 0;
  async function* arriving(): AsyncGenerator<Uint8Array> {
    const reader = response.body?.getReader();
    while (reader) {
      const { done, value } = await deadlines.waitFor(reader.read());
      if (done) return;
      received += value.length;
      if (received > maxBytes + MIB) throw tooLarge;
      yield value;
    }
  }
  try {
    if (Number(response.headers.get("content-length")) > maxBytes) throw tooLarge;
    for await (const chunk of await decoding(arriving(), encodingOf(response))) {
      decoded += chunk.length;
      if (decoded > maxBytes) throw tooLarge;
      if (decoded > EXPANSION_GRACE + received * MAX_EXPANSION) {
        throw new HttpError(
          "too-large",
          `the response expands more than ${MAX_EXPANSION} times, like a compression bomb; that is over the size limit`,
        );
      }
      yield chunk;
    }
  } catch (error) {
    throw error instanceof HttpError
      ? error
      : new HttpError("network", `the response broke off: ${networkCause(error)}`);
  } finally {
    deadlines.close();
  }
}

const COMPRESSION = /^(?:(?:x-)?(?:gzip|compress)|deflate|br|zstd)$/;

/** The compression to undo, if any. Servers also put labels such as `none` and `aws-chunked` in this header. */
function encodingOf({ headers, status, url }: Response): string {
  if (status === 204 || headers.get("content-length") === "0") return "";
  const encoding = (headers.get("content-encoding") ?? "")
    .toLowerCase()
    .split(/\s*,\s*/)
    .filter((name) => COMPRESSION.test(name))
    .join(", ");
  // Some servers label every .gz file so. Its published digest is that of the archive, not of what is inside.
  const isArchive =
    /^[^?]*\.t?gz(?:$|\?)/i.test(url) || /^application\/(?:x-)?gzip\b/i.test(headers.get("content-type") ?? "");
  return isArchive && /^(?:x-)?gzip$/.test(encoding) ? "" : encoding;
}

/** Decompresses chunks a little at a time. Bun's own decoder would inflate each network read whole. */
async function decoding(chunks: AsyncIterable<Uint8Array>, encoding: string): Promise<AsyncIterable<Uint8Array>> {
  if (encoding === "") return chunks;
  const [zlib, { pipeline, Readable }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  const decoders = new Map([
    ["gzip", () => zlib.createGunzip()],
    ["x-gzip", () => zlib.createGunzip()],
    ["deflate", () => zlib.createInflate()],
    ["br", () => zlib.createBrotliDecompress()],
    ["zstd", () => zlib.createZstdDecompress()],
  ]);
  const decoder = decoders.get(encoding)?.();
  if (!decoder)
    throw new HttpError("refused", `the response has an unsupported content encoding (${encoding.slice(0, 40)})`);
  // A failure on either side reaches the caller through the decoder's iterator.
  return pipeline(Readable.from(chunks, { highWaterMark: 1 }), decoder, () => {});
}
