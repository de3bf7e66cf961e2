import { dirname, resolve } from "node:path";
import { causeOf, quietly } from "../../../platform/errors.ts";
import type { Git } from "../../../platform/git.ts";
import { MIB } from "../../../platform/read.ts";
import { nameKey } from "../../../supplychain/ecosystems/table.ts";
import { formatOf, NAMED_REQUIREMENTS, readSource } from "../../../supplychain/inventory/formats.ts";
import { possibleSbom } from "../../../supplychain/inventory/mixed/sbom.ts";
import type { Entry, Problem } from "../../../supplychain/inventory/types.ts";
import type { Package } from "../../../supplychain/package.ts";
import type { Revisions } from "./_log.ts";

const MAX_FILE_BYTES = 128 * MIB;
/** How much of history is in memory at once. */
const BATCH_BYTES = 8 * MIB;

/** The registry packages in every revision. To save memory, each is kept once, and a revision is a list of positions. */
export class BlobPackages {
  readonly packages: Package[] = [];
  readonly problems: Problem[] = [];
  /** The requirements files that any revision includes. */
  readonly included = new Set<string>();
  readonly #positions = new Map<string, number>();
  readonly #byBlob = new Map<string, Uint32Array>();
  readonly #projects = new Set<string>();

  /** Reads each distinct blob once. A file with no format's name is one that the user names, or another file includes. */
  add(
    git: Git,
    files: ReadonlyMap<string, Revisions>,
    commitAt: (position: number) => string,
    onProgress: (done: number, all: number) => void,
  ): void {
    const blobs = new Map<string, { path: string; position: number }>();
    for (const [path, revisions] of files)
      for (const [position, blob] of revisions) if (blob) blobs.set(blob, { path, position });
    let done = 0;
    for (const batch of batchesOf(git, [...blobs.keys()])) {
      git.prefetch(batch);
      for (const blob of batch) {
        const { path = "", position = 0 } = blobs.get(blob) ?? {};
        const complain = (message: string): void =>
          void this.problems.push({ path, message: `in ${commitAt(position).slice(0, 10)}: ${message}` });
        try {
          const read = (): string => git.text(blob, MAX_FILE_BYTES);
          // A file that only may list packages need not be text.
          this.#read(blob, path, formatOf(path)?.mark ? (quietly(read) ?? "") : read()).forEach(complain);
        } catch (error) {
          complain(causeOf(error));
        }
        onProgress(++done, blobs.size);
      }
      git.forget();
    }
  }

  get revisions(): number {
    return this.#byBlob.size;
  }

  packagesIn(blob: string): Uint32Array {
    return this.#byBlob.get(blob) ?? new Uint32Array();
  }

  /** Whether a package is one of the repository's own projects, which a manifest then means instead of the registry's. */
  isOwn(subject: Package): boolean {
    return this.#projects.has(nameKey(subject));
  }

  #read(blob: string, path: string, text: string): readonly string[] {
    const format = formatOf(path) ?? (path.endsWith(".json") ? possibleSbom : NAMED_REQUIREMENTS);
    if (text.trim() === "" || format.mark?.test(text) === false) return [];
    const { entries, project, problems = [], includes = [] } = readSource(format, path, text);
    for (const name of includes) this.included.add(resolve(dirname(path), name.replaceAll("\\", "/")));
    if (project?.name && format.ecosystem)
      this.#projects.add(nameKey({ ecosystem: format.ecosystem, name: project.name }));
    const registry = entries.filter(({ origin }) => origin === "registry");
    this.#byBlob.set(
      blob,
      Uint32Array.from(registry, (entry) => this.#positionOf(entry)),
    );
    return problems;
  }

  #positionOf({ ecosystem, name, version, origin }: Entry): number {
    const key = `${ecosystem} ${name} ${version}`;
    const known = this.#positions.get(key);
    if (known !== undefined) return known;
    // A slice of a string keeps the whole file that it was cut from in memory.
    const own = structuredClone({ ecosystem, name, version, origin, key });
    this.#positions.set(own.key, this.packages.length);
    return this.packages.push(own) - 1;
  }
}

function* batchesOf(git: Git, blobs: readonly string[]): Generator<string[]> {
  const sizes = git.sizesOf(blobs);
  let batch: string[] = [];
  let bytes = 0;
  for (const blob of blobs) {
    batch.push(blob);
    bytes += sizes.get(blob) ?? 0;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}
