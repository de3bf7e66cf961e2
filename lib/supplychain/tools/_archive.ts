// Takes a tool's program out of its download. Only bytes are returned, so no entry's name decides where a file goes.
import { FormatError } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { openZip } from "../../platform/zip.ts";
import { type Member, tarMembers, tooLarge } from "./_tar.ts";
import type { Tool } from "./declaration.ts";
import { executableName, spellingsOf } from "./platforms.ts";

const MAX_ENTRIES = 10_000;
/** Limits on the unpacked size. Programs compress about 5 to 1, a decompression bomb 1,000 to 1. */
const [MAX_RATIO, ALWAYS_FINE, MAX_UNPACKED] = [100, 32 * MIB, 1024 * MIB];

/** The tool's one regular file from a tar.gz or a zip, or the download itself if it is a bare program. */
export async function programIn(download: Buffer, { name, file, url }: Tool): Promise<Buffer> {
  const limit = Math.min(MAX_UNPACKED, Math.max(ALWAYS_FINE, MAX_RATIO * download.length));
  const magic = download.toString("latin1", 0, 2);
  if (magic !== "PK" && magic !== "\x1f\x8b") {
    if (/\.(?:zip|t?gz|t?xz|tar|bz2|zst|7z|deb|rpm)(?:$|[?#])/i.test(url))
      throw new FormatError("it is neither a tar.gz nor a zip");
    return download;
  }
  const paths = file === undefined ? undefined : spellingsOf(partsOf(file).join("/"));
  const isWanted = (parts: readonly string[]): boolean =>
    paths ? paths.includes(parts.join("/")) : parts.at(-1) === executableName(name);
  let found: { shown: string; bytes: Buffer } | undefined;
  let [count, total] = [0, 0];
  for await (const member of magic === "PK" ? zipMembers(download) : tarMembers(download, limit)) {
    const parts = partsOf(member.name);
    const shown = member.name.slice(0, 100);
    total += member.size;
    if (++count > MAX_ENTRIES) throw new FormatError(`it has more than ${MAX_ENTRIES} entries`);
    if (total > limit) throw tooLarge(limit);
    if (parts.includes("..") || /^(?:[\\/]|[a-z]:)/i.test(member.name))
      throw new FormatError(`its entry ${shown} leads outside it`);
    if (member.kind === "folder" || !isWanted(parts)) continue;
    if (member.kind !== "file")
      throw new FormatError(
        `its entry ${shown} is a link or a device, or is stored in pieces; it must be a plain file`,
      );
    if (found) {
      const choice = found.shown === shown ? "" : `; choose ${found.shown} or ${shown} with "file"`;
      throw new FormatError(`it has more than one ${file ?? name}${choice}`);
    }
    found = { shown, bytes: await member.read() };
  }
  if (!found) throw new FormatError(`it has no file called ${file ?? name}`);
  return found.bytes;
}

function partsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
}

function* zipMembers(archive: Buffer): Generator<Member> {
  for (const { name, size, isRegular, read } of openZip(archive).entries)
    yield { name, size, read, kind: /[\\/]$/.test(name) ? "folder" : isRegular ? "file" : "other" };
}
