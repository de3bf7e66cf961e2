import type { HttpClient } from "../../net/http/client.ts";
import { download } from "../../net/http/download.ts";
import { causeOf, Failure } from "../../platform/errors.ts";
import { byteSize } from "../../platform/prose.ts";
import { MIB } from "../../platform/read.ts";
import { fileNameOf, publicForm } from "./_addresses.ts";
import { listedIn } from "./_checksums.ts";
import type { Tool } from "./declaration.ts";
import { spellingsOf } from "./platforms.ts";

const MAX_ARCHIVE_BYTES = 512 * MIB;
const MAX_SMALL_BYTES = 4 * MIB;

/** The server says that there is no such file. */
export class Absent extends Failure {}

interface Fetched {
  readonly url: string;
  readonly bytes: Buffer;
  readonly sha256: string;
}

/** Downloads a release's files into memory, so that what is verified is what is used and a kill leaves nothing. */
export class ReleaseFiles {
  readonly #client: HttpClient;
  readonly #onProgress: (status: () => string) => void;

  constructor(client: HttpClient, onProgress: (status: () => string) => void) {
    this.#client = client;
    this.#onProgress = onProgress;
  }

  /** Downloads a small file: checksums, a signature or a certificate. */
  small(url: string): Promise<Fetched> {
    return this.#first(spellingsOf(url), MAX_SMALL_BYTES, 30_000);
  }

  /** Downloads the archive, and checks it against every digest in the declaration and the checksums. */
  async archive({ url, sha256 }: Tool, checksums: Fetched | undefined): Promise<Fetched> {
    const listed = checksums && listedIn(checksums, spellingsOf(url));
    const archive = await this.#first(listed?.urls ?? spellingsOf(url), MAX_ARCHIVE_BYTES, 1_800_000);
    const wrong = [sha256, listed?.sha256].find((digest) => digest !== undefined && digest !== archive.sha256);
    if (wrong)
      throw new Failure(`SHA-256 mismatch: ${fileNameOf(archive.url)} should have ${wrong}, but has ${archive.sha256}`);
    return archive;
  }

  async #first([url = "", ...others]: readonly string[], maxBytes: number, timeoutMs: number): Promise<Fetched> {
    const chunks: Uint8Array[] = [];
    const onProgress = (bytes: number, total: number | undefined): void =>
      this.#onProgress(() => `${byteSize(bytes)}${total ? ` of ${byteSize(total)}` : ""}: ${fileNameOf(url)}`);
    try {
      const request = { url, maxBytes, timeoutMs, onProgress, isConfigured: true };
      const { sha256 } = await download(this.#client, request, (chunk) => chunks.push(Buffer.from(chunk)));
      return { url, sha256, bytes: Buffer.concat(chunks) };
    } catch (error) {
      const isAbsent = /HTTP status (?:403|404|410)$/.test(causeOf(error));
      if (isAbsent && others.length > 0) return this.#first(others, maxBytes, timeoutMs);
      throw new (isAbsent ? Absent : Failure)(`${publicForm(url)}: ${causeOf(error)}`);
    }
  }
}
