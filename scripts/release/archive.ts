import { packTar } from "modern-tar";

interface Member {
  readonly name: string;
  readonly body: Uint8Array;
  readonly mode: number;
}

/** The modification time of every entry. It is not zero, which tar warns about. */
const FIXED_TIME = new Date("2000-01-01T00:00:00Z");

/** A tar.gz with no clock, owner or umask in it, so that the same files give the same bytes. */
export async function archive(members: readonly Member[]): Promise<Uint8Array> {
  const entries = members.map(({ name, body, mode }) => ({
    header: { name, size: body.length, mode, mtime: FIXED_TIME, uid: 0, gid: 0 },
    body,
  }));
  return Bun.gzipSync(await packTar(entries), { library: "libdeflate" });
}
