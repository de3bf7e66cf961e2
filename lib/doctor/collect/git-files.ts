import { dirname, join, resolve } from "node:path";
import type { PolicyReader } from "../../config/project.ts";
import type { Env } from "../../platform/env.ts";
import { FormatError, failingAs, quietly, UsageError } from "../../platform/errors.ts";
import { Git } from "../../platform/git.ts";
import { lazy } from "../../platform/lazy.ts";
import { isWithin, landingPath, pathBelow, repositoryRoot, upwards } from "../../platform/paths.ts";
import { behindPointer, lfsStore } from "./_lfs.ts";

interface Stored {
  readonly mode: string;
  readonly id: string;
}

const [LINK, SUBMODULE] = ["120000", "160000"];
/** The id of an empty file, in a SHA-1 and in a SHA-256 repository. */
const EMPTY_BLOBS: readonly string[] = [Bun.SHA1.hash("blob 0\0", "hex"), Bun.SHA256.hash("blob 0\0", "hex")];
/** The most names to follow through links to folders, which multiply when they are nested. */
const MAX_ALIASES = 200_000;

/** The top of the work tree, spelled through the same links as `folder`. Throws a UsageError about `flag` if there is none. */
function topOf(git: Git, folder: string, flag: string): string {
  const answer = failingAs(UsageError, flag, () => git.line("rev-parse", "--is-inside-work-tree", "--show-cdup"));
  const [isInside, up = ""] = answer.split("\n");
  if (isInside !== "true") throw new UsageError(`${flag}: ${folder} is not in a work tree`);
  return resolve(folder, up);
}

/** A revision in one repository. Before the first commit, HEAD has no `commit`. */
export interface Revision {
  readonly name: string;
  readonly root: string;
  readonly commit: string | undefined;
}

/** A revision to read in place of the index, as if a commit changed the `wanted` files. */
interface Past {
  readonly revision: Revision;
  readonly wanted: ReadonlySet<string>;
}

/** The files that git is about to commit, by absolute path. The disk is consulted only for content in Git LFS. */
export class GitIndex {
  readonly root: string;
  /** The files that differ from the last commit. */
  readonly changed: ReadonlySet<string>;
  readonly #unmerged = new Set<string>();
  readonly #git: Git;
  readonly #lfsStore: () => string;
  readonly #files = new Map<string, Stored>();

  /** Reads the index, or else a revision. Throws a UsageError outside a repository. */
  constructor(cwd: string, env: Env, past?: Past) {
    this.#git = new Git(cwd, env);
    this.#lfsStore = lazy(() => lfsStore(this.#git, cwd));
    this.root = past?.revision.root ?? topOf(this.#git, cwd, "--staged");
    this.changed = failingAs(UsageError, past ? "--baseline" : "--staged", () =>
      past ? this.#listRevision(past) : this.#listIndex(),
    );
  }

  #listIndex(): Set<string> {
    for (const record of this.#git.records("ls-files", "--stage", "--full-name", "-z", "--", this.root)) {
      const [, mode = "", id = "", stage, name = ""] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
      if (mode !== SUBMODULE) this.#files.set(join(this.root, name), { mode, id });
      if (stage !== "0") this.#unmerged.add(join(this.root, name));
    }
    const plainly = ["--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff", "--ignore-submodules"];
    const names = this.#git.records("diff", "--cached", "--diff-filter=ACMTU", ...plainly);
    return new Set(names.map((name) => join(this.root, name)));
  }

  #listRevision({ revision: { commit }, wanted }: Past): Set<string> {
    for (const record of commit ? this.#git.records("ls-tree", "-r", "--full-tree", "-z", commit) : []) {
      const [, mode = "", id = "", name = ""] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? [];
      if (mode !== SUBMODULE) this.#files.set(join(this.root, name), { mode, id });
    }
    return new Set([...wanted].flatMap((path) => [path, this.landingOrSelf(path)]).filter((path) => this.has(path)));
  }

  /** Every file but the empty, unchanged ones, which is how `git add -N` marks a file that will not be committed. */
  get paths(): string[] {
    return [...this.#files].flatMap(([path, { id }]) =>
      this.changed.has(path) || !EMPTY_BLOBS.includes(id) ? path : [],
    );
  }

  has(path: string): boolean {
    return this.#files.has(path);
  }

  /** Where a path leads, through the links that are staged. `visit` is given each step of the way. */
  landing(path: string, visit?: (step: string) => void): string {
    return landingPath(path, (step) => {
      visit?.(step);
      const file = this.#files.get(step);
      return file?.mode === LINK ? this.#git.text(file.id, 4096) : undefined;
    });
  }

  /** Like {@link landing}, but gives the path itself if a link loops or cannot be read. */
  landingOrSelf(path: string, visit?: (step: string) => void): string {
    return quietly(() => this.landing(path, visit)) ?? path;
  }

  /** Whether the commit changes what is at a path: the file, or any link on the way to it. */
  isChanged(path: string): boolean {
    const steps: string[] = [];
    this.landingOrSelf(path, (step) => steps.push(step));
    return steps.some((step) => this.changed.has(step));
  }

  /** The further names that links to folders give to files. `.gemini -> docs` makes a config of docs/settings.json. */
  aliases(): { names: string[]; isComplete: boolean } {
    const isLink = (path: string): boolean => this.#files.get(path)?.mode === LINK;
    const links = [...this.#files.keys()].filter(isLink);
    this.prefetch(links);
    const contents = new Map(links.map((link): [string, string[]] => [this.landingOrSelf(link), []]));
    for (const path of links.length > 0 ? this.paths : [])
      for (const folder of upwards(dirname(path))) contents.get(folder)?.push(path);

    const names: string[] = [];
    const queue = links.map((link) => ({ name: link, link, passed: [dirname(link)] }));
    for (const { name, link, passed } of queue) {
      const folder = this.landingOrSelf(link);
      const leadsBack = passed.some((each) => isWithin(each, folder));
      for (const path of leadsBack ? [] : (contents.get(folder) ?? [])) {
        const alias = join(name, pathBelow(path, folder));
        if (names.push(alias) > MAX_ALIASES) return { names, isComplete: false };
        if (isLink(path)) queue.push({ name: alias, link: path, passed: [...passed, dirname(path)] });
      }
    }
    return { names, isComplete: true };
  }

  prefetch(paths: readonly string[]): void {
    this.#git.prefetch(paths.flatMap((path) => this.#files.get(path)?.id ?? []));
  }

  readonly read = (path: string, maxBytes: number): string => {
    if (this.#unmerged.has(path)) throw new FormatError("it has a merge conflict");
    const landing = this.landing(path);
    const file = this.#files.get(landing);
    if (!file)
      throw new FormatError(
        this.has(path) ? "a link to something that is not in git" : "not staged, or in a submodule",
      );
    return behindPointer(this.#git.text(file.id, maxBytes), landing, this.#lfsStore, maxBytes);
  };

  readonly readPolicy: PolicyReader = (path, maxBytes) => (this.has(path) ? this.read(path, maxBytes) : undefined);
}

/** The repository in which to look a revision up. From outside a submodule, that is its superproject: its own history is a stranger's. */
function judgingRoot(folder: string, cwd: string, env: Env): string | undefined {
  const root = repositoryRoot(folder);
  if (root === undefined || isWithin(cwd, landingPath(root))) return root;
  const isSubmodule = new Git(root, env).lineIfAny("rev-parse", "--show-superproject-working-tree");
  return (isSubmodule && judgingRoot(dirname(root), cwd, env)) || root;
}

/** Throws if a local branch or tag hides the revision: a pull request from a branch called origin/main would supply its own base. */
function requireUnshadowed(revision: string, git: Git, flag: string): void {
  const name = revision.replace(/(?:[~^]|@\{).*/s, "");
  const meanings = ["tags", "heads", "remotes"].map((kind) => `refs/${kind}/${name}`);
  const listed = git.line("for-each-ref", "--format=%(refname)", ...meanings).split("\n");
  const [chosen, ...others] = meanings.filter((ref) => listed.includes(ref));
  if (chosen === undefined || chosen.startsWith("refs/remotes/")) return;
  const looksRemote = git
    .line("remote")
    .split("\n")
    .some((remote) => name.startsWith(`${remote}/`));
  if (others.length > 0 || looksRemote)
    throw new UsageError(
      `${flag}: "${name}" is ambiguous, and git would take ${chosen}; give a commit id or a full refs/ name`,
    );
}

/** Looks a revision up for `folder`. Throws a UsageError about `flag` if its repository lacks it, or the name is ambiguous. */
export function revisionAt(
  name: string,
  folder: string,
  { env, cwd, flag }: { readonly env: Env; readonly cwd: string; readonly flag: string },
): Revision {
  const start = judgingRoot(folder, cwd, env) ?? folder;
  const git = new Git(start, env);
  const root = topOf(git, start, flag);
  const commit = git.lineIfAny("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  const isUnborn = !commit && name === "HEAD" && git.lineIfAny("symbolic-ref", "--quiet", "HEAD") !== undefined;
  if (!commit && !isUnborn) throw new UsageError(`${flag}: git knows no commit "${name}" in ${start}; fetch it first`);
  requireUnshadowed(name, git, flag);
  return { name, root, commit };
}

/** Reads `.hermes.yaml` files as a revision has them. Throws a UsageError if `folder`'s repository lacks that revision. */
export function policyAt(revision: string, folder: string, env: Env, cwd: string): PolicyReader {
  const { root, commit } = revisionAt(revision, folder, { env, cwd, flag: "--policy-from" });
  const git = new Git(root, env);
  return (path, maxBytes) => {
    if (commit === undefined) return undefined;
    const name = pathBelow(path, root);
    const [entry] = git.records("--literal-pathspecs", "ls-tree", "--full-tree", "-z", commit, "--", name);
    const [, mode, id = ""] = /^(\d+) \w+ (\w+)/.exec(entry ?? "") ?? [];
    if (mode !== undefined && !mode.startsWith("100")) throw new FormatError(`not a regular file in ${revision}`);
    return mode && git.text(id, maxBytes);
  };
}
