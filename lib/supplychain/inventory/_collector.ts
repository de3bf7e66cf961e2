import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { causeOf, isMissing, noting, quietly } from "../../platform/errors.ts";
import { MIB, readText, readTextIfPresent } from "../../platform/read.ts";
import { Recent } from "../../platform/recent.ts";
import { requirements } from "../ecosystems/pypi/formats/requirements.ts";
import { readDistribution } from "../ecosystems/pypi/installed.ts";
import { DEFINITIONS } from "../ecosystems/table.ts";
import type { Ecosystem } from "../package.ts";
import { Shelf } from "./_shelf.ts";
import { readSource } from "./formats.ts";
import { includedFormat, includedPath } from "./includes.ts";
import { reconcile } from "./reconcile.ts";
import { NOTHING, problemsOf, saysNothing } from "./soundness.ts";
import type { Format, InstalledPackage, Inventory, Problem, RelatedReader, Source } from "./types.ts";

const BUN_LOCKB_STAND_INS: readonly string[] = ["bun-lock", "yarn-lock", "node_modules"];
const MAX_FILE_BYTES = 128 * MIB;

/** Reads a file from somewhere other than the disk. It throws if there is no such file. */
export type FileReader = typeof readText;

/** A file to read, and the one that includes it. */
interface Wanted {
  readonly path: string;
  readonly format: Format;
  readonly includer?: Source;
}

/** Gathers what a scan reads, each real file once, and turns every failure into a named problem. */
export class Collector {
  readonly #sources: Source[] = [];
  readonly #installed = new Map<string, InstalledPackage[]>();
  readonly #problems: Problem[] = [];
  readonly ignored: string[] = [];
  readonly setAside: string[] = [];
  readonly spotted = new Set<string>();
  /** Each bun.lockb, which is a problem unless something readable beside it lists the packages. */
  readonly binaryLockfiles: string[] = [];
  readonly #shelf = new Shelf();
  readonly #seen = new Set<string>();
  readonly #read: FileReader | undefined;

  readonly #relatedTexts = new Recent<string | undefined>(4 * MIB);

  /** A file that git's index lacks fails as a broken one does, which is a problem of its own if it is staged. */
  readonly #related: RelatedReader = (path) =>
    this.#relatedTexts.get(
      path,
      () => (this.#read ? quietly(() => this.#read?.(path, MAX_FILE_BYTES)) : readTextIfPresent(path, MAX_FILE_BYTES)),
      (text) => path.length + (text?.length ?? 0),
    );

  constructor(read?: FileReader) {
    this.#read = read;
  }

  /** Notes a real path, and returns whether this is the first time. */
  isNew(realPath: string): boolean {
    return this.#seen.size < this.#seen.add(realPath).size;
  }

  problem(path: string, message: string): void {
    this.#problems.push({ path, message });
  }

  /** The result of `read`, or undefined once its failure is recorded against `path`. */
  attempt<T>(path: string, read: () => T): T | undefined {
    return noting(this.#problems, path, read);
  }

  /** Reads a dependency file and all that it includes. */
  file(path: string, format: Format): void {
    const queue: Wanted[] = [{ path, format }];
    for (const next of queue) {
      try {
        const source = this.#take(next);
        for (const included of source ? this.#includedBy(source) : []) queue.push(included);
      } catch (error) {
        this.problem(next.path, causeOf(error) + whyWanted(next));
      }
    }
  }

  /** Reads one file, unless it was read before or is passed over. */
  #take(wanted: Wanted): Source | undefined {
    const { path, format } = wanted;
    const text = this.#textOf(wanted);
    if (text === undefined) return undefined;
    // By folder and name, since a linked file's includes are relative to the link.
    const identity = this.#read ? path : join(realpathSync.native(dirname(path)), basename(path));
    if (!this.isNew(identity)) return undefined;
    const content = text();
    const source = readSource(format, path, content, this.#related);
    // What passed for prose is read again, strictly, if a `-r` names it.
    if (saysNothing(source) && (format === requirements || format.mark)) this.#seen.delete(identity);
    else if (!source.isShipped)
      this.#sources.push(this.#shelf.keep(source, content.length, this.#readerOf(path, format)));
    return source;
  }

  #includedBy(includer: Source): Wanted[] {
    return (includer.includes ?? []).flatMap((name) => {
      if (/^\w{2,}:\/\//.test(name)) {
        this.problem(includer.path, "includes a URL, which a scan does not fetch");
        return [];
      }
      const path = includedPath(name, includer.path);
      return { path, format: includedFormat(path, includer), includer };
    });
  }

  /** A method of its own, so that the result closes over nothing that was read. */
  #readerOf(path: string, format: Format): () => Source {
    return () => readSource(format, path, (this.#read ?? readText)(path, MAX_FILE_BYTES), this.#related);
  }

  /** How to get a file's text. One that only may list packages, or may be absent, is looked at first, and is no problem if that fails. */
  #textOf(wanted: Wanted): (() => string) | undefined {
    const { path, format, includer } = wanted;
    const { name, role, ecosystem, mark } = format;
    const read = (): string => (this.#read ?? readText)(path, MAX_FILE_BYTES);
    if (!mark && !includer?.includesAre) return read;
    try {
      const text = read();
      return (mark?.test(text) ?? true) ? () => text : undefined;
    } catch (error) {
      // Git's index gives no code for a missing file.
      if (includer?.includesAre === "optional" && !this.#read && !isMissing(error)) throw error;
      const unread = [`all of it: ${causeOf(error)}${whyWanted(wanted)}`];
      if (includer || !isMissing(error))
        this.#sources.push({ ...NOTHING, path, format: name, role, ecosystem, unread });
      return undefined;
    }
  }

  /** Reads the record of an installed Python distribution. */
  distribution(record: string): void {
    const found = this.attempt(record, () => this.isNew(realpathSync.native(record)) && readDistribution(record));
    if (found) this.installed(dirname(record), found);
  }

  /** Adds a package to the installed tree at `tree`. */
  installed(tree: string, found: InstalledPackage): void {
    this.#installed.get(tree)?.push(found) ?? this.#installed.set(tree, [found]);
  }

  finish(): Inventory {
    const trees = [...this.#installed].flatMap(([path, found]) =>
      [...Map.groupBy(found, ({ ecosystem }) => ecosystem)].map(([ecosystem, packages]) =>
        installedSource(path, ecosystem, packages),
      ),
    );
    const all = [...this.#sources, ...trees];
    const projects = new Set(all.flatMap(({ project }) => project?.name ?? []));
    for (const source of all) for (const message of problemsOf(source, projects)) this.problem(source.path, message);
    const covered = new Set(
      all.flatMap(({ path, format }) => (BUN_LOCKB_STAND_INS.includes(format) ? [dirname(path)] : [])),
    );
    for (const path of this.binaryLockfiles.filter((each) => !covered.has(dirname(each)))) {
      this.problem(
        path,
        "a binary lockfile, which hermes cannot read; convert it with: bun install --save-text-lockfile --lockfile-only",
      );
    }
    return {
      sources: reconcile(all),
      files: this.#sources.map(({ path }) => path),
      problems: this.#problems,
      ignored: this.ignored,
      setAside: this.setAside,
      spotted: [...this.spotted],
    };
  }
}

function whyWanted({ includer }: Wanted): string {
  if (!includer) return "";
  if (includer.includesAre === "guessed") return " (a setup.py seems to read it)";
  return ` (${/\.(?:toml|cfg|py|ya?ml)$/.test(includer.path) ? basename(includer.path) : "a requirements file"} includes it)`;
}

function installedSource(path: string, ecosystem: Ecosystem, packages: readonly InstalledPackage[]): Source {
  return {
    path,
    ecosystem,
    format: DEFINITIONS[ecosystem].installedFormat ?? "installed",
    role: "installed",
    entries: packages.map((found) => ({ ...found, key: found.path })),
    lines: () => new Map(packages.map((found) => [found.path, found.line])),
  };
}
