import { join } from "node:path";
import { quietly } from "../platform/errors.ts";
import type { Git } from "../platform/git.ts";
import { pathBelow, statOf } from "../platform/paths.ts";
import { MIB, readBytes } from "../platform/read.ts";
import type { Repository } from "./repository.ts";

const MAX_BYTES = 16 * MIB;

/** A file in git's index. */
export class TrackedFile {
  readonly path: string;
  readonly isExecutable: boolean;
  readonly #git: Git;
  readonly #name: string;
  readonly #id: string;

  constructor(git: Git, root: string, name: string, mode: string, id: string) {
    this.path = join(root, name);
    this.isExecutable = mode === "100755";
    this.#git = git;
    this.#name = name;
    this.#id = id;
  }

  /** Whether it holds just what git has, line ends aside. Git is not asked, since it would run the file's filter. */
  isUnchanged(): boolean {
    const bytes = statOf(this.path)?.isFile() ? quietly(() => readBytes(this.path, MAX_BYTES)) : undefined;
    if (!bytes) return false;
    return (
      this.#isBlob(bytes) || this.#isBlob(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"))
    );
  }

  /** What git has of it, unless that is no version of its text: a filter's output, or the note of `git add -N`. */
  storedText(): string | undefined {
    return quietly(() => {
      const [, , filter] = this.#git.records("check-attr", "-z", "filter", "--", this.#name);
      if (filter !== "unspecified" && filter !== "unset") return undefined;
      const text = this.#git.bytes(["cat-file", "blob", this.#id]).toString();
      if (text === "" && this.#git.lineIfAny("rev-parse", `HEAD:${this.#name}`) !== this.#id) return undefined;
      return this.#isBlob(Buffer.from(text)) ? text : undefined;
    });
  }

  #isBlob(bytes: Uint8Array): boolean {
    const hasher = new Bun.CryptoHasher(this.#id.length === 40 ? "sha1" : "sha256");
    return hasher.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === this.#id;
  }
}

/** False if git need not be asked: most secrets are not tracked, and an ordinary index spells out each name. */
export function mayTrack({ root, own }: Repository, paths: readonly string[]): boolean {
  const file = join(own, "index");
  if (!statOf(file)) return false;
  const index = quietly(() => readBytes(file, MAX_BYTES));
  // Version 4 shortens names, and a split or a sparse index leaves some out.
  if (!index || (index[7] ?? 4) > 3 || index.includes("link\0") || index.includes("sdir\0")) return true;
  return paths.some((path) => ["\0", "/"].some((end) => index.includes(pathBelow(path, root) + end)));
}

/** The files that git tracks at or below these paths. Throws a Failure if it cannot tell. */
export function trackedFiles(git: Git, { root }: Repository, paths: readonly string[]): TrackedFile[] {
  const records = git.records("ls-files", "--stage", "-z", "--", ...paths.map((path) => pathBelow(path, root)));
  return records.flatMap((record) => {
    const [, mode = "", id = "", stage, name = ""] = /^(\d+) (\w+) (\d)\t(.*)/s.exec(record) ?? [];
    // An index is any file that a checkout left there, and an empty folder is a submodule that is not checked out.
    if (mode === "160000" || name.split("/").includes("..")) return [];
    // No side of a conflict is the file's version.
    return new TrackedFile(git, root, name, mode, stage === "0" ? id : "");
  });
}
