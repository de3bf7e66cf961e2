// Nothing is unpacked by name: one entry's bytes are returned, and the caller chooses where they go.
import { createTarDecoder } from "modern-tar";
import { byteSize, causeOf, FormatError, MIB, openZip } from "../../platform/mod.ts";
import type { Tool } from "./declaration.ts";

const MAX_ENTRIES = 10_000;
/** Programs shrink to a fifth or so. A bomb shrinks to a thousandth. */
const [MAX_RATIO, ALWAYS_FINE, MAX_UNPACKED] = [100, 32 * MIB, 1024 * MIB];

interface Member {
  readonly name: string;
  readonly kind: "file" | "folder" | "other";
  readonly size: number;
  readonly read: () => Buffer | Promise<Buffer>;
}

/** The tool's one regular file from a tar.gz or a zip, or the download itself if it is a bare program. */
export async function programIn(download: Buffer, { name, file, url }: Tool): Promise<Buffer> {
  const limit = Math.min(MAX_UNPACKED, Math.max(ALWAYS_FINE, MAX_RATIO * download.length));
  const magic = download.toString("latin1", 0, 2);
  if (magic !== "PK" && magic !== "\x1f\x8b") {
    if (/\.(?:zip|t?gz|t?xz|tar|bz2|zst|7z|deb|rpm)(?:$|[?#])/i.test(url))
      throw new FormatError("it is neither a tar.gz nor a zip");
    return download;
  }
  const isWanted = (parts: readonly string[]): boolean =>
    file === undefined ? parts.at(-1) === name || parts.at(-1) === `${name}.exe` : parts.join("/") === file;
  let found: Buffer | undefined;
  let [count, total] = [0, 0];
  for await (const member of magic === "PK" ? zipMembers(download) : tarMembers(download, limit)) {
    const parts = member.name.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
    const shown = member.name.slice(0, 100);
    total += member.size;
    if (++count > MAX_ENTRIES) throw new FormatError(`it has more than ${MAX_ENTRIES} entries`);
    if (total > limit) throw tooLarge(limit);
    if (parts.includes("..") || /^(?:[\\/]|[a-z]:)/i.test(member.name))
      throw new FormatError(`its entry ${shown} leads outside it`);
    if (member.kind === "folder" || !isWanted(parts)) continue;
    if (member.kind !== "file") throw new FormatError(`its entry ${shown} is a link or a device, not a regular file`);
    if (found) throw new FormatError(`it has more than one ${file ?? `${name}; say which with "file"`}`);
    found = await member.read();
  }
  if (!found) throw new FormatError(`it has no file called ${file ?? name}`);
  return found;
}

function tooLarge(limit: number): FormatError {
  return new FormatError(`it unpacks to more than ${byteSize(limit)}`);
}

function* zipMembers(archive: Buffer): Generator<Member> {
  for (const { name, size, isRegular, read } of openZip(archive).entries)
    yield { name, size, read, kind: name.endsWith("/") ? "folder" : isRegular ? "file" : "other" };
}

async function* tarMembers(archive: Buffer, limit: number): AsyncGenerator<Member> {
  const { gunzipSync }: typeof import("node:zlib") = require("node:zlib");
  try {
    const tar = new Blob([gunzipSync(archive, { maxOutputLength: limit })]).stream();
    for await (const { header, body } of tar.pipeThrough(createTarDecoder({ strict: true }))) {
      const kind = header.type === "file" ? "file" : header.type === "directory" ? "folder" : "other";
      const bytes = Buffer.from(await new Response(body).arrayBuffer());
      yield { name: header.name, kind, size: header.size, read: () => bytes };
    }
  } catch (error) {
    throw error instanceof RangeError ? tooLarge(limit) : new FormatError(`it is a damaged tar.gz (${causeOf(error)})`);
  }
}
