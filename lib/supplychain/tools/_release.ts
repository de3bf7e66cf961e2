import { fileNameOf, pathOf } from "../../net/http/addresses.ts";
import type { HttpClient } from "../../net/http/client.ts";
import { Absent, type Fetched, fetchPublished, type Limits, SMALL_FILE } from "../../net/http/published.ts";
import { causeOf, Failure } from "../../platform/errors.ts";
import { byteSize } from "../../platform/prose.ts";
import { decodeText, MIB } from "../../platform/read.ts";
import type { Tool } from "./declaration.ts";
import { spellingsOf } from "./platforms.ts";

const ARCHIVE: Limits = { maxBytes: 512 * MIB, timeoutMs: 1_800_000 };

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
    return this.#first(spellingsOf(url), SMALL_FILE);
  }

  /** Downloads the archive, and checks it against every digest in the declaration and the checksums. */
  async archive({ url, sha256 }: Tool, checksums: Fetched | undefined): Promise<Fetched> {
    const listed = checksums && listedIn(checksums, spellingsOf(url));
    const archive = await this.#first(listed?.urls ?? spellingsOf(url), ARCHIVE);
    const wrong = [sha256, listed?.sha256].find((digest) => digest !== undefined && digest !== archive.sha256);
    if (wrong)
      throw new Failure(`SHA-256 mismatch: ${fileNameOf(archive.url)} should have ${wrong}, but has ${archive.sha256}`);
    return archive;
  }

  async #first([url = "", ...others]: readonly string[], limits: Limits): Promise<Fetched> {
    const onProgress = (bytes: number, total: number | undefined): void =>
      this.#onProgress(() => `${byteSize(bytes)}${total ? ` of ${byteSize(total)}` : ""}: ${fileNameOf(url)}`);
    try {
      return await fetchPublished(this.#client, { url, ...limits, onProgress });
    } catch (error) {
      if (error instanceof Absent && others.length > 0) return this.#first(others, limits);
      throw error;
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
