// A tar.gz is read as a stream, so that only the entry that is asked for is ever held in memory.
import { createTarDecoder, type TarHeader } from "modern-tar";
import { byteSize, causeOf, FormatError } from "../../platform/mod.ts";

/** An entry of an archive. It can be read only until the next one is asked for. */
export interface Member {
  readonly name: string;
  readonly kind: "file" | "folder" | "other";
  readonly size: number;
  readonly read: () => Buffer | Promise<Buffer>;
}

export function tooLarge(limit: number): FormatError {
  return new FormatError(`it unpacks to more than ${byteSize(limit)}`);
}

/** Throws a FormatError if the archive is damaged, or unpacks to more than `limit` bytes. */
export async function* tarMembers(archive: Buffer, limit: number): AsyncGenerator<Member> {
  const oddNames = new Set<string>();
  const blocks = unpacked(archive, limit);
  const tar = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const { done, value } = await blocks.next();
      if (done) return stream.close();
      for (const name of oddNamesIn(value)) oddNames.add(name);
      stream.enqueue(value);
    },
  });
  try {
    for await (const { header, body } of tar.pipeThrough(createTarDecoder({ strict: true }))) {
      const read = (): Promise<Buffer> => contentOf(body, header.size).catch(rethrowAsDamage);
      yield { name: header.name, kind: kindOf(header, oddNames), size: header.size, read };
      if (!body.locked) await body.cancel();
    }
  } catch (error) {
    rethrowAsDamage(error);
  }
}

function rethrowAsDamage(error: unknown): never {
  throw error instanceof FormatError ? error : new FormatError(`it is a damaged tar.gz (${causeOf(error)})`);
}

const BLOCK = 512;

/** The tar inside, in pieces that start at a block. */
async function* unpacked(archive: Buffer, limit: number): AsyncGenerator<Buffer> {
  const { createGunzip }: typeof import("node:zlib") = require("node:zlib");
  const chunks: AsyncIterable<Buffer> = createGunzip({ chunkSize: 256 * BLOCK }).end(archive);
  let rest: Buffer = Buffer.alloc(0);
  let total = 0;
  for await (const chunk of chunks) {
    total += chunk.length;
    if (total > limit) throw tooLarge(limit);
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const whole = bytes.length - (bytes.length % BLOCK);
    rest = bytes.subarray(whole);
    if (whole > 0) yield bytes.subarray(0, whole);
  }
  if (rest.length > 0) yield rest;
}

const HEADER = { nameLength: 100, typeAt: 156, magicAt: 257 } as const;
const KNOWN_TYPES = "01234567gxKL\0";

/** The library calls every type that it does not know a file, though GNU's sparse and split ones store other bytes. */
function* oddNamesIn(blocks: Buffer): Generator<string> {
  for (let at = 0; at < blocks.length; at += BLOCK) {
    const field = (offset: number, length: number): string =>
      blocks.toString("latin1", at + offset, at + offset + length);
    if (!KNOWN_TYPES.includes(field(HEADER.typeAt, 1)) && field(HEADER.magicAt, 5) === "ustar")
      yield field(0, HEADER.nameLength).replace(/\0.*/s, "");
  }
}

function kindOf({ name, type, pax = {} }: TarHeader, oddNames: ReadonlySet<string>): Member["kind"] {
  if (type === "directory") return "folder";
  const isOdd =
    oddNames.has(Buffer.from(name).toString("latin1", 0, HEADER.nameLength)) ||
    Object.keys(pax).some((key) => key.startsWith("GNU.sparse."));
  return type === "file" && !isOdd ? "file" : "other";
}

async function contentOf(body: ReadableStream<Uint8Array>, size: number): Promise<Buffer> {
  const content = Buffer.alloc(size);
  let filled = 0;
  for await (const chunk of body) {
    content.set(chunk, filled);
    filled += chunk.length;
  }
  return content;
}
