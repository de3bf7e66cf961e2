import { dirname, resolve } from "node:path";
import { causeOf } from "../../../platform/errors.ts";
import type { Git } from "../../../platform/git.ts";
import { nameKey } from "../../../supplychain/ecosystems/table.ts";
import { formatOf, NAMED_REQUIREMENTS, readSource } from "../../../supplychain/inventory/formats.ts";
import { possibleSbom } from "../../../supplychain/inventory/mixed/sbom.ts";
import { unreadKinds } from "../../../supplychain/inventory/mixed/unread-kinds.ts";
import type { Entry, Problem, RelatedReader } from "../../../supplychain/inventory/types.ts";
import type { Package } from "../../../supplychain/package.ts";
import { type Commit, isRelated, type Revisions } from "./_log.ts";
import { type Revision, readsRelated, replay } from "./_related.ts";
import { BlobTexts } from "./_texts.ts";

/** The registry packages in every revision. To save memory, each is kept once, and a revision is a list of positions. */
export class BlobPackages {
  readonly packages: Package[] = [];
  readonly problems: Problem[] = [];
  /** The requirements files that any revision includes. */
  readonly included = new Set<string>();
  /** Each file's revisions, by the keys that {@link packagesIn} takes. */
  readonly files = new Map<string, Revisions>();
  /** Why a file was not read, by its path. */
  readonly unread = new Map<string, string>();
  readonly #positions = new Map<string, number>();
  readonly #byBlob = new Map<string, Uint32Array>();
  readonly #projects = new Set<string>();

  readonly #readBlobs = new Set<string>();
  readonly #seen = new Set<string>();

  /**
   * Reads each distinct blob of `files` once, or once for each state of its related files, which are among `everyFile`.
   * A file with no format's name is one that the user names, or another file includes.
   */
  add(
    git: Git,
    files: ReadonlyMap<string, Revisions>,
    everyFile: ReadonlyMap<string, Revisions>,
    commits: readonly Commit[],
    onProgress: (done: number, all: number) => void,
  ): void {
    const dependent = new Set(files.keys().filter(readsRelated));
    const context = new Map(
      dependent.size === 0 ? [] : [...everyFile].filter(([path]) => dependent.has(path) || isRelated(path)),
    );
    const alone = new Map(
      blobsOf([...files].filter(([path]) => !dependent.has(path))).map((each) => [each.blob, each]),
    );
    const inOrder = blobsOf([...context]).sort((a, b) => a.position - b.position);
    const texts = new BlobTexts(git, [...alone.keys(), ...inOrder.map(({ blob }) => blob)]);
    const all = this.#seen.size + new Set(blobsOf([...files]).map(({ blob }) => blob)).size;

    const attempt = ({ blob, path, position }: Revision, read: () => readonly string[]): void => {
      const isNew = this.#seen.size < this.#seen.add(blob).size;
      const complain = (message: string): void => {
        if (isNew) this.problems.push({ path, message: `in ${commits[position]?.id.slice(0, 10)}: ${message}` });
      };
      try {
        read().forEach(complain);
      } catch (error) {
        // A file that only may list packages need not be text.
        if (formatOf(path)?.mark) this.unread.set(path, causeOf(error));
        else complain(causeOf(error));
      }
      if (isNew) onProgress(this.#seen.size, all);
    };
    // These files ask only whether another is there.
    const ifEver: RelatedReader = (other) => (everyFile.has(other) ? "" : undefined);
    for (const each of alone.values()) attempt(each, () => this.#read(each.blob, each, texts.once(each.blob), ifEver));
    const replayed = replay(dependent, context, commits, (reading) => {
      const { blob, path, position, blobOf } = reading;
      const key = `${position} ${path}`;
      const related: RelatedReader = (other) => {
        const found = blobOf(other);
        return found && texts.kept(found);
      };
      attempt(reading, () => this.#read(key, reading, texts.kept(blob), related));
      return key;
    });
    git.forget();
    for (const [path, revisions] of [...files, ...replayed]) this.files.set(path, revisions);
  }

  get revisions(): number {
    return this.#readBlobs.size;
  }

  packagesIn(blob: string): Uint32Array {
    return this.#byBlob.get(blob) ?? new Uint32Array();
  }

  /** Whether a package is one of the repository's own projects, which a manifest then means instead of the registry's. */
  isOwn(subject: Package): boolean {
    return this.#projects.has(nameKey(subject));
  }

  #read(key: string, { blob, path }: Revision, text: string, related: RelatedReader): readonly string[] {
    const format = formatOf(path) ?? (path.endsWith(".json") ? possibleSbom : NAMED_REQUIREMENTS);
    if (text.trim() === "" || format.mark?.test(text) === false) return [];
    const { entries, project, problems = [], includes = [], unread = [] } = readSource(format, path, text, related);
    if (format === unreadKinds) for (const why of unread) this.unread.set(path, why);
    for (const name of includes) this.included.add(resolve(dirname(path), name.replaceAll("\\", "/")));
    if (project?.name && format.ecosystem)
      this.#projects.add(nameKey({ ecosystem: format.ecosystem, name: project.name }));
    const registry = entries.filter(({ origin }) => origin === "registry");
    this.#readBlobs.add(blob);
    this.#byBlob.set(
      key,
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

function blobsOf(files: readonly (readonly [string, Revisions])[]): Revision[] {
  return files.flatMap(([path, revisions]) =>
    [...revisions].flatMap(([position, blob]) => (blob ? [{ path, position, blob }] : [])),
  );
}
