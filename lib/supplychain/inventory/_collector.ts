import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf, FormatError, noting, quietly } from "../../platform/errors.ts";
import { MIB, readText, readTextIfPresent } from "../../platform/read.ts";
import { Recent } from "../../platform/recent.ts";
import { readRequirements, requirements } from "../ecosystems/pypi/formats/requirements.ts";
import { readDistribution } from "../ecosystems/pypi/installed.ts";
import { DEFINITIONS } from "../ecosystems/table.ts";
import type { Ecosystem } from "../package.ts";
import { Shelf } from "./_shelf.ts";
import { readSource } from "./formats.ts";
import { reconcile } from "./reconcile.ts";
import { problemsOf } from "./soundness.ts";
import type { Format, InstalledPackage, Inventory, Problem, RelatedReader, Source } from "./types.ts";

const BUN_LOCKB_STAND_INS: readonly string[] = ["bun-lock", "yarn-lock", "node_modules"];
const MAX_FILE_BYTES = 128 * MIB;

/** The format of a file that `-r` or the user names: whatever it is called, it is meant as requirements. */
export const NAMED_REQUIREMENTS: Format = { ...requirements, read: readRequirements };

/** Reads a file from somewhere other than the disk. It throws if there is no such file. */
export type FileReader = typeof readText;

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
    const queue = [{ path, format, from: "" }];
    for (const next of queue) {
      try {
        // By folder and name, since a linked file's includes are relative to the link.
        const identity = this.#read ? next.path : join(realpathSync.native(dirname(next.path)), basename(next.path));
        if (!this.isNew(identity)) continue;
        const text = this.#textOf(next.path);
        const source = readSource(next.format, next.path, text, this.#related);
        const saidNothing =
          source.entries.length + (source.problems?.length ?? 0) + (source.includes?.length ?? 0) === 0;
        // What passed for prose is read again, strictly, if a `-r` names it.
        if (saidNothing && next.format === requirements) this.#seen.delete(identity);
        else if (!source.isShipped) this.#sources.push(this.#shelf.keep(source, text.length, this.#readerOf(next.path, next.format)));
        for (const include of source.includes ?? []) {
          const target = this.attempt(next.path, () => includedPath(include, next.path));
          if (target) queue.push({ path: target, format: NAMED_REQUIREMENTS, from: next.path });
        }
      } catch (error) {
        this.problem(next.path, causeOf(error) + (next.from ? " (a requirements file includes it)" : ""));
      }
    }
  }

  #textOf(path: string): string {
    return (this.#read ?? readText)(path, MAX_FILE_BYTES);
  }

  #readerOf(path: string, format: Format): () => Source {
    return () => readSource(format, path, this.#textOf(path), this.#related);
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
      problems: this.#problems,
      ignored: this.ignored,
      setAside: this.setAside,
      spotted: [...this.spotted],
    };
  }
}

function includedPath(include: string, from: string): string {
  if (/^\w{2,}:\/\//.test(include)) throw new FormatError("includes a URL, which a scan does not fetch");
  return resolve(dirname(from), include.replaceAll("\\", "/"));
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
