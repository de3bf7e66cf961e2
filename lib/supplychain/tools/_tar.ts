// Reads a tar.gz as a stream, so that only the entry that is asked for is ever held in memory.
// No library is used: modern-tar 0.8.7, tar 7.5.24, tar-stream 3.3.0 and Bun.Archive all pass over a broken pax record
// and call a pax sparse entry a plain file, and all but modern-tar accept entries after the archive's end.

import { causeOf, FormatError } from "../../platform/errors.ts";
import { byteSize } from "../../platform/prose.ts";
import { MIB } from "../../platform/read.ts";

/** An entry of an archive. It can be read once, and only until the next one is asked for. */
export interface Member {
  readonly name: string;
  readonly kind: "file" | "folder" | "other";
  readonly size: number;
  readonly read: () => Buffer | Promise<Buffer>;
}

const BLOCK = 512;
/** Each field's start and end in a header. */
const FIELD = {
  name: [0, 100],
  size: [124, 136],
  checksum: [148, 156],
  type: [156, 157],
  magic: [257, 263],
  prefix: [345, 500],
} as const;

const FILE_TYPES: readonly string[] = ["", "0", "7"];
/** Links, devices, folders and pipes have no content, whatever their size says. */
const EMPTY_TYPES: readonly string[] = ["1", "2", "3", "4", "5", "6"];
const FOLDER_TYPE = "5";
/** These hold no file, but speak of the next: pax's records, its archive-wide ones, and GNU's long name and link. */
const NOTE_TYPES: readonly string[] = ["x", "g", "L", "K"];

export function tooLarge(limit: number): FormatError {
  return new FormatError(`it unpacks to more than ${byteSize(limit)}`);
}

function damaged(why: string): FormatError {
  return new FormatError(`it is a damaged tar.gz (${why})`);
}

/** Yields a tar.gz's entries. Throws a FormatError if it is damaged, or unpacks to more than `limit` bytes. */
export async function* tarMembers(archive: Buffer, limit: number): AsyncGenerator<Member> {
  const tar = new Unpacker(archive, limit);
  let notes = new Map<string, string>();
  for (let block = await tar.take(BLOCK); !isZero(block); block = await tar.take(BLOCK)) {
    const header = headerIn(block);
    const isNote = NOTE_TYPES.includes(header.type);
    const size = isNote ? header.size : sizeOf(header, notes);
    const end = tar.position + Math.ceil(size / BLOCK) * BLOCK;
    if (end > limit) throw tooLarge(limit);
    if (isNote) {
      if (size > MIB) throw damaged("a header is too long");
      const content = await tar.take(size);
      if (header.type === "L") notes.set("path", textIn(content));
      if (header.type === "x") notes = paxRecordsIn(content);
    } else {
      const name = notes.get("path") ?? header.name;
      yield { name, size, kind: kindOf(header.type, name, notes), read: () => tar.take(size) };
      notes = new Map();
    }
    await tar.skipTo(end);
  }
  await tar.finish();
}

interface Header {
  readonly name: string;
  readonly type: string;
  readonly size: number;
}

function headerIn(block: Buffer): Header {
  const field = (name: keyof typeof FIELD): string => textIn(block.subarray(...FIELD[name]));
  const octal = (name: keyof typeof FIELD): number => Number(`0o0${field(name).trim()}`);
  const summed = Buffer.from(block).fill(" ", ...FIELD.checksum);
  if (octal("checksum") !== summed.reduce((sum, byte) => sum + byte, 0)) throw damaged("a header fails its checksum");
  if (Number.isNaN(octal("size"))) throw damaged("a size is unreadable");
  // GNU's magic ends in a space, and its header keeps times where the prefix would be.
  const prefix = field("magic") === "ustar" ? field("prefix") : "";
  return { name: prefix ? `${prefix}/${field("name")}` : field("name"), type: field("type"), size: octal("size") };
}

function sizeOf({ type, size }: Header, notes: ReadonlyMap<string, string>): number {
  const noted = notes.get("size") ?? String(size);
  if (!/^\d{1,15}$/.test(noted)) throw damaged("a size is unreadable");
  return EMPTY_TYPES.includes(type) ? 0 : Number(noted);
}

function kindOf(type: string, name: string, notes: ReadonlyMap<string, string>): Member["kind"] {
  if (type === FOLDER_TYPE || name.endsWith("/")) return "folder";
  const isSparse = [...notes.keys()].some((key) => key.startsWith("GNU.sparse."));
  return FILE_TYPES.includes(type) && !isSparse ? "file" : "other";
}

/** Parses pax records. Each is `LENGTH key=value` and a line end, where the length counts it all. */
function paxRecordsIn(content: Buffer): Map<string, string> {
  const records = new Map<string, string>();
  for (let at = 0; at < content.length; ) {
    const length = Number.parseInt(content.toString("latin1", at, at + 10), 10) || 0;
    const [, key, value = ""] = /^\d+ ([^=]+)=(.*)\n$/s.exec(content.toString("utf8", at, at + length)) ?? [];
    if (key === undefined) throw damaged("a pax record is unreadable");
    records.set(key, value);
    at += length;
  }
  return records;
}

function textIn(bytes: Buffer): string {
  return bytes.toString().replace(/\0.*/s, "");
}

function isZero(bytes: Buffer): boolean {
  return bytes.equals(Buffer.alloc(bytes.length));
}

/** The bytes inside a gzip file, unpacked only as they are asked for. */
class Unpacker {
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #limit: number;
  #rest: Buffer = Buffer.alloc(0);
  #position = 0;

  constructor(archive: Buffer, limit: number) {
    const { createGunzip }: typeof import("node:zlib") = require("node:zlib");
    const stream = createGunzip({ chunkSize: MIB / 8 }).end(archive);
    this.#chunks = stream[Symbol.asyncIterator]();
    this.#limit = limit;
  }

  get position(): number {
    return this.#position;
  }

  async take(size: number): Promise<Buffer> {
    const taken = Buffer.alloc(size);
    let filled = 0;
    await this.skipTo(this.#position + size, (piece) => {
      filled += piece.copy(taken, filled);
    });
    return taken;
  }

  async skipTo(end: number, onPiece?: (piece: Buffer) => void): Promise<void> {
    while (this.#position < end) {
      const piece = await this.#next(end - this.#position);
      if (!piece) throw damaged("it is cut short");
      onPiece?.(piece);
    }
  }

  /** Reads on to gzip's own checksum. Only padding may be left: another reader might find more entries in anything else. */
  async finish(): Promise<void> {
    for (let piece = await this.#next(MIB); piece; piece = await this.#next(MIB))
      if (!isZero(piece)) throw damaged("it goes on after its end");
  }

  async #next(maxBytes: number): Promise<Buffer | undefined> {
    if (this.#rest.length === 0) {
      const { done, value } = await this.#chunks.next().catch((error: unknown): never => {
        throw damaged(causeOf(error));
      });
      if (done) return undefined;
      this.#rest = value;
    }
    const piece = this.#rest.subarray(0, maxBytes);
    this.#rest = this.#rest.subarray(piece.length);
    this.#position += piece.length;
    if (this.#position > this.#limit) throw tooLarge(this.#limit);
    return piece;
  }
}
