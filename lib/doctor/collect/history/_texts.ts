import type { Git } from "../../../platform/git.ts";
import { MIB } from "../../../platform/read.ts";
import { Recent } from "../../../platform/recent.ts";

const MAX_FILE_BYTES = 128 * MIB;
/** How much of history is fetched at once, and how much is kept to be read again. */
const BATCH_BYTES = 8 * MIB;
const KEPT_CHARACTERS = 32 * MIB;

/** The texts of blobs, fetched in batches. It is quickest if they are first asked for in the order given. */
export class BlobTexts {
  readonly #git: Git;
  readonly #batches = new Map<string, string[]>();
  readonly #kept = new Recent<string>(KEPT_CHARACTERS);

  constructor(git: Git, blobs: readonly string[]) {
    this.#git = git;
    const sizes = git.sizesOf(blobs);
    let [batch, bytes]: [string[], number] = [[], 0];
    for (const blob of new Set(blobs)) {
      if (bytes >= BATCH_BYTES) [batch, bytes] = [[], 0];
      batch.push(blob);
      bytes += sizes.get(blob) ?? 0;
      this.#batches.set(blob, batch);
    }
  }

  /** Throws a FormatError if the blob cannot be read. */
  once(blob: string): string {
    const batch = this.#batches.get(blob)?.splice(0) ?? [];
    if (batch.length > 0) {
      this.#git.forget();
      this.#git.prefetch(batch);
    }
    return this.#git.text(blob, MAX_FILE_BYTES);
  }

  /** Like {@link once}, for a blob that will be asked for again. */
  kept(blob: string): string {
    return this.#kept.get(
      blob,
      () => this.once(blob),
      ({ length }) => length,
    );
  }
}
