import { join, resolve } from "node:path";
import type { PolicyReader } from "../config/mod.ts";
import { causeOf, type Env, FormatError, Git, landingPath, pathBelow, UsageError } from "../platform/mod.ts";

interface Stored {
  readonly mode: string;
  readonly id: string;
}

const [LINK, SUBMODULE] = ["120000", "160000"];

/** The files that git is about to commit, by absolute path. The disk is not consulted. */
export class Index {
  readonly root: string;
  /** Those that differ from the last commit. */
  readonly changed: ReadonlySet<string>;
  readonly unmerged = new Set<string>();
  readonly #git: Git;
  readonly #files = new Map<string, Stored>();

  /** Throws a UsageError outside a repository. */
  constructor(cwd: string, env: Env) {
    this.#git = new Git(cwd, env);
    try {
      this.root = resolve(cwd, this.#git.line("rev-parse", "--show-cdup"));
      for (const record of this.#git.records("ls-files", "--stage", "--full-name", "-z", "--", this.root)) {
        const [, mode = "", id = "", stage, name = ""] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
        if (mode !== SUBMODULE) this.#files.set(join(this.root, name), { mode, id });
        if (stage !== "0") this.unmerged.add(join(this.root, name));
      }
      const plainly = ["--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff", "--ignore-submodules"];
      const names = this.#git.records("diff", "--cached", "--diff-filter=ACMTU", ...plainly);
      this.changed = new Set(names.map((name) => join(this.root, name)));
    } catch (error) {
      throw new UsageError(`--staged: ${causeOf(error)}`);
    }
  }

  get paths(): string[] {
    return [...this.#files.keys()];
  }

  has(path: string): boolean {
    return this.#files.has(path);
  }

  /** Where a path leads, through the links that are staged. */
  landing(path: string): string {
    return landingPath(path, (each) => {
      const file = this.#files.get(each);
      return file?.mode === LINK ? this.#git.text(file.id, 4096) : undefined;
    });
  }

  prefetch(paths: readonly string[]): void {
    this.#git.prefetch(paths.flatMap((path) => this.#files.get(path)?.id ?? []));
  }

  readonly read = (path: string, maxBytes: number): string => {
    if (this.unmerged.has(path)) throw new FormatError("it has a merge conflict");
    const file = this.#files.get(this.landing(path));
    if (!file) throw new FormatError(this.has(path) ? "a link to something that is not in git" : "not in git");
    return this.#git.text(file.id, maxBytes);
  };

  readonly readPolicy: PolicyReader = (path, maxBytes) => (this.has(path) ? this.read(path, maxBytes) : undefined);
}

/** Reads `.hermes.yaml` files as a revision has them. Throws a UsageError if `folder`'s repository lacks that revision. */
export function policyAt(revision: string, folder: string, env: Env): PolicyReader {
  const git = new Git(folder, env);
  const commit = git.lineIfAny("rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
  if (!commit) throw new UsageError(`--policy-from: git knows no commit "${revision}" in ${folder}; fetch it first`);
  const root = resolve(folder, git.line("rev-parse", "--show-cdup"));
  return (path, maxBytes) => {
    const [entry] = git.records(
      "--literal-pathspecs",
      "ls-tree",
      "--full-tree",
      "-z",
      commit,
      "--",
      pathBelow(path, root),
    );
    const [, mode, id = ""] = /^(\d+) \w+ (\w+)/.exec(entry ?? "") ?? [];
    if (mode !== undefined && !mode.startsWith("100")) throw new FormatError(`not a regular file in ${revision}`);
    return mode && git.text(id, maxBytes);
  };
}
