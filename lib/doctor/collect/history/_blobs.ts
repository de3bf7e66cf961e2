import { basename } from "node:path";
import { causeOf } from "../../../platform/errors.ts";
import type { Git } from "../../../platform/git.ts";
import { nameKey } from "../../../supplychain/ecosystems/table.ts";
import { formatOf, NAMED_REQUIREMENTS, readSource } from "../../../supplychain/inventory/formats.ts";
import { includedFormat, includedPath } from "../../../supplychain/inventory/includes.ts";
import type { Entry, Format, Problem, RelatedReader, Source } from "../../../supplychain/inventory/types.ts";
import type { Package } from "../../../supplychain/package.ts";
import { type Commit, isRelated, type Revisions } from "./_log.ts";
import { type Revision, readsRelated, replay } from "./_related.ts";
import { BlobTexts } from "./_texts.ts";

/** A repository's past, with the revisions of every file that a format reads or takes versions from. */
export interface Past {
  readonly git: Git;
  readonly commits: readonly Commit[];
  readonly everyFile: ReadonlyMap<string, Revisions>;
}

type Progress = (done: number, all: number) => void;

/** The registry packages in every revision. To save memory, each is kept once, and a revision is a list of positions. */
export class BlobPackages {
  readonly packages: Package[] = [];
  readonly problems: Problem[] = [];
  /** How to read the files that the user names or any revision includes, whatever they are called. */
  readonly named = new Map<string, Format>();
  /** Each file's revisions, by the keys that {@link packagesIn} takes. */
  readonly files = new Map<string, Revisions>();
  /** Why a file, or a part of it, was not read, by its path. */
  readonly unread = new Map<string, string>();
  readonly #positions = new Map<string, number>();
  readonly #byKey = new Map<string, Uint32Array>();
  readonly #projects = new Set<string>();
  readonly #readBlobs = new Set<string>();
  readonly #seen = new Set<string>();
  readonly #complaints = new Set<string>();
  readonly #past: Past;
  readonly #onProgress: Progress;
  #expected = 0;

  constructor(past: Past, onProgress: Progress) {
    this.#past = past;
    this.#onProgress = onProgress;
  }

  add(files: ReadonlyMap<string, Revisions>): void {
    this.#expected = this.#seen.size + new Set(blobsOf([...files]).map(({ blob }) => blob)).size;
    this.#addIndependent([...files].filter(([path]) => !readsRelated(path)));
    this.#addDependent(new Set(files.keys().filter(readsRelated)));
    this.#past.git.forget();
  }

  /** Reads each blob once for each path that has it, since a name decides its format and what its includes mean. */
  #addIndependent(files: readonly (readonly [string, Revisions])[]): void {
    const { git, everyFile } = this.#past;
    // A lockfile says the same everywhere, and is too large to read again for each copy.
    const keyOf = (path: string, blob: string): string => {
      const { role, name } = this.#formatOf(path);
      return `${blob} ${role === "lock" ? name : path}`;
    };
    for (const [path, revisions] of files)
      this.files.set(path, new Map([...revisions].map(([position, blob]) => [position, blob && keyOf(path, blob)])));
    const distinct = new Map(blobsOf(files).map((each) => [keyOf(each.path, each.blob), each]));
    const byBlob = Map.groupBy(distinct, ([, { blob }]) => blob);
    const texts = new BlobTexts(git, [...byBlob.keys()]);
    // These files ask only whether another is there.
    const ifEver: RelatedReader = (other) => (everyFile.has(other) ? "" : undefined);
    for (const [blob, copies] of byBlob)
      for (const [key, revision] of copies) this.#read(key, revision, () => texts.once(blob), ifEver);
  }

  /** Reads each file once for each state of its related files. */
  #addDependent(paths: ReadonlySet<string>): void {
    if (paths.size === 0) return;
    const { git, commits, everyFile } = this.#past;
    const context = new Map([...everyFile].filter(([path]) => paths.has(path) || isRelated(path)));
    const inOrder = blobsOf([...context]).sort((a, b) => a.position - b.position);
    const texts = new BlobTexts(
      git,
      inOrder.map(({ blob }) => blob),
    );
    const replayed = replay(paths, context, commits, (reading) => {
      const key = `${reading.position} ${reading.path}`;
      const related: RelatedReader = (other) => {
        if (!isRelated(other) && !paths.has(other))
          this.unread.set(reading.path, `what it takes from ${basename(other)}, a name that is not followed`);
        const found = reading.blobOf(other);
        return found && texts.kept(found);
      };
      this.#read(key, reading, () => texts.kept(reading.blob), related);
      return key;
    });
    for (const [path, revisions] of replayed) this.files.set(path, revisions);
  }

  get revisions(): number {
    return this.#readBlobs.size;
  }

  packagesIn(key: string): Uint32Array {
    return this.#byKey.get(key) ?? new Uint32Array();
  }

  /** Whether a package is one of the repository's own projects, which a manifest then means instead of the registry's. */
  isOwn(subject: Package): boolean {
    return this.#projects.has(nameKey(subject));
  }

  #formatOf(path: string): Format {
    return formatOf(path) ?? this.named.get(path) ?? NAMED_REQUIREMENTS;
  }

  #read(key: string, { blob, path, position }: Revision, textOf: () => string, related: RelatedReader): void {
    const format = this.#formatOf(path);
    const complain = (message: string): void => {
      if (addsTo(this.#complaints, `${blob} ${message}`))
        this.problems.push({ path, message: `in ${this.#past.commits[position]?.id.slice(0, 10)}: ${message}` });
    };
    try {
      const text = textOf();
      if (text.trim() !== "" && format.mark?.test(text) !== false) {
        const source = readSource(format, path, text, related);
        this.#keep(key, source);
        this.#readBlobs.add(blob);
        source.problems?.forEach(complain);
      }
    } catch (error) {
      // A file that only may list packages need not be text.
      if (format.mark) this.unread.set(path, causeOf(error));
      else complain(causeOf(error));
    }
    if (addsTo(this.#seen, blob)) this.#onProgress(this.#seen.size, this.#expected);
  }

  #keep(key: string, source: Source): void {
    const { path, ecosystem, entries, project, includes = [], unread = [] } = source;
    for (const why of unread) this.unread.set(path, why);
    for (const included of includes.map((name) => includedPath(name, path)))
      if (this.named.get(included) !== NAMED_REQUIREMENTS) this.named.set(included, includedFormat(included, source));
    if (project?.name && ecosystem) this.#projects.add(nameKey({ ecosystem, name: project.name }));
    const registry = entries.filter(({ origin }) => origin === "registry");
    this.#byKey.set(
      key,
      Uint32Array.from(registry, (entry) => this.#positionOf(entry)),
    );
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

/** Adds a value, and tells whether it is new. */
function addsTo(set: Set<string>, value: string): boolean {
  return set.size < set.add(value).size;
}

function blobsOf(files: readonly (readonly [string, Revisions])[]): Revision[] {
  return files.flatMap(([path, revisions]) =>
    [...revisions].flatMap(([position, blob]) => (blob ? [{ path, position, blob }] : [])),
  );
}
