import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { causeOf, FormatError, MIB, readText } from "../../platform/mod.ts";
import type { Ecosystem } from "../package.ts";
import { reconcile } from "./_reconcile.ts";
import { readSource } from "./formats.ts";
import { readDistribution } from "./python/installed.ts";
import { readRequirements, requirements } from "./python/requirements.ts";
import type { Format, Installed, Inventory, Problem, Source } from "./types.ts";

const MAX_FILE_BYTES = 128 * MIB;

/** For a file that `-r` or the user names: whatever it is called, it is meant as requirements. */
export const NAMED_REQUIREMENTS: Format = { ...requirements, read: readRequirements };

/** Gathers what a scan reads, each real file once, and turns every failure into a named problem. */
export class Collector {
  readonly #sources: Source[] = [];
  readonly #installed = new Map<string, Installed[]>();
  readonly #problems: Problem[] = [];
  readonly #ignored: string[] = [];
  readonly #seen = new Set<string>();

  /** True the first time that a real path is offered. */
  isNew(realPath: string): boolean {
    return this.#seen.size < this.#seen.add(realPath).size;
  }

  problem(path: string, message: string): void {
    this.#problems.push({ path, message });
  }

  ignore(path: string): void {
    this.#ignored.push(path);
  }

  /** The result of `read`, or undefined once its failure is recorded against `path`. */
  attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.problem(path, causeOf(error));
      return undefined;
    }
  }

  /** Reads a dependency file and all that it includes. */
  file(path: string, format: Format): void {
    const queue = [{ path, format, from: "" }];
    for (const next of queue) {
      try {
        if (!this.isNew(realpathSync.native(next.path))) continue;
        const source = readSource(next.format, next.path, readText(next.path, MAX_FILE_BYTES));
        this.#sources.push(source);
        for (const message of source.problems ?? []) this.problem(next.path, message);
        for (const include of source.includes ?? []) {
          const target = this.attempt(next.path, () => includedPath(include, next.path));
          if (target) queue.push({ path: target, format: NAMED_REQUIREMENTS, from: next.path });
        }
      } catch (error) {
        this.problem(next.path, causeOf(error) + (next.from ? " (a requirements file includes it)" : ""));
      }
    }
  }

  /** Reads the record of an installed Python distribution. */
  distribution(record: string): void {
    const found = this.attempt(record, () => this.isNew(realpathSync.native(record)) && readDistribution(record));
    if (found) this.installed(dirname(record), found);
  }

  /** Adds a package to the installed tree at `tree`. */
  installed(tree: string, found: Installed): void {
    this.#installed.get(tree)?.push(found) ?? this.#installed.set(tree, [found]);
  }

  finish(): Inventory {
    const trees = [...this.#installed].flatMap(([path, found]) =>
      [...Map.groupBy(found, ({ ecosystem }) => ecosystem)].map(([ecosystem, packages]) =>
        installedSource(path, ecosystem, packages),
      ),
    );
    return { sources: reconcile([...this.#sources, ...trees]), problems: this.#problems, ignored: this.#ignored };
  }
}

function includedPath(include: string, from: string): string {
  if (/^\w{2,}:\/\//.test(include)) throw new FormatError("includes a URL, which a scan does not fetch");
  return resolve(dirname(from), include.replaceAll("\\", "/"));
}

function installedSource(path: string, ecosystem: Ecosystem, packages: readonly Installed[]): Source {
  return {
    path,
    ecosystem,
    format: ecosystem === "npm" ? "node_modules" : "site-packages",
    role: "installed",
    entries: packages.map((found) => ({ ...found, key: found.path })),
    lines: () => new Map(packages.map((found) => [found.path, found.line])),
  };
}
