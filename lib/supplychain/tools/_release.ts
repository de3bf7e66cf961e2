import type { HttpClient } from "../../net/http/client.ts";
import { download } from "../../net/http/download.ts";
import { causeOf, Failure } from "../../platform/errors.ts";
import { byteSize } from "../../platform/prose.ts";
import { decodeText, MIB } from "../../platform/read.ts";
import { fileNameOf, pathOf, publicForm } from "./_addresses.ts";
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

interface Line {
  readonly path: readonly string[];
  readonly sha256: string;
}

const DIGEST_ALONE = /^(?<sha256>[\da-f]{64})(?:\s+\*?-)?$/i;
const LINE_FORMS: readonly RegExp[] = [
  // sha256sum starts a line with a backslash if the name has one.
  /^\\?(?<sha256>[\da-f]{64})\s+\*?(?<name>\S.*)$/is,
  // BSD's and OpenSSL's.
  /^\\?SHA(?:2-)?256 ?\((?<name>.*)\) ?= (?<sha256>[\da-f]{64})$/is,
];

/** The digest that a checksums file gives, and which of a download's spellings it is for. Throws a Failure if none. */
export function listedIn(
  checksums: { readonly url: string; readonly bytes: Buffer },
  urls: readonly string[],
): { urls: readonly string[]; sha256: string } {
  const source = fileNameOf(checksums.url);
  const text = textOf(checksums.bytes, source);
  const alone = DIGEST_ALONE.exec(text)?.groups?.sha256;
  if (alone) return { urls, sha256: alone.toLowerCase() };
  const lines = text.split(/[\r\n]+/).flatMap(lineOf);
  for (const url of urls) {
    const [sha256, other] = new Set(linesFor(pathOf(url), lines).map((line) => line.sha256));
    if (other) throw new Failure(`${source} gives ${fileNameOf(url)} more than one digest`);
    if (sha256) return { urls: [url], sha256 };
  }
  throw new Failure(`${source} has no SHA-256 for ${fileNameOf(urls[0] ?? "")}`);
}

function textOf(bytes: Buffer, source: string): string {
  try {
    return decodeText(bytes).trim();
  } catch (error) {
    throw new Failure(`${source} is ${causeOf(error)}`);
  }
}

function lineOf(text: string): Line[] {
  const { name, sha256 } = LINE_FORMS.map((form) => form.exec(text.trim())?.groups).find(Boolean) ?? {};
  // Two lines that ran together would give the second file the first one's digest.
  if (!name || !sha256 || /[\da-f]{32}\s/i.test(name)) return [];
  return [{ path: name.split(/[\\/]+/).filter((part) => part !== "."), sha256: sha256.toLowerCase() }];
}

/** The lines that name the wanted file. A line's folder only breaks ties, as of `linux/demo` and `darwin/demo`. */
function linesFor(wanted: readonly string[], lines: readonly Line[]): readonly Line[] {
  const namesakes = lines.filter(({ path }) => path.at(-1) === wanted.at(-1));
  const inFolder = namesakes.filter(({ path }) => path.length > 1 && path.at(-2) === wanted.at(-2));
  return inFolder.length > 0 ? inFolder : namesakes;
}
