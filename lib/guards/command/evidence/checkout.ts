import { join } from "node:path";
import { Failure } from "../../../platform/errors.ts";
import { Git } from "../../../platform/git.ts";
import { repositoryRoot, statOf } from "../../../platform/paths.ts";
import type { Scene } from "./scene.ts";

/** A file that differs from the last commit, with the two letters of `git status --short`. */
export interface Change {
  readonly path: string;
  readonly state: string;
}

/** Variables that send git to another repository, or change how it reads this one. */
const REDIRECTING =
  /^(?:GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|CONFIG_(?:COUNT|PARAMETERS)|\w+_PATHSPECS))$/;
const MAX_NAMED = 5;

/** Whether git may be working somewhere else than in its folder. */
export function isRedirected({ call, steps, context }: Scene): boolean {
  const set = [call, ...steps].flatMap(({ env }) => [...env.keys()]);
  const inherited = Object.keys(context.host.env).filter((name) => !name.startsWith("GIT_CONFIG"));
  return [...set, ...inherited].some((name) => REDIRECTING.test(name));
}

/** "2 edited files: a, b" as a list of one, or an empty list for no names. */
export function listed(kind: string, names: readonly string[], plural = `${kind}s`): string[] {
  const shown = names.slice(0, MAX_NAMED).map((name) => name.replace(/\p{C}/gu, "?"));
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return names.length === 0 ? [] : [`${names.length} ${names.length > 1 ? plural : kind}: ${shown.join(", ")}${more}`];
}

/** A work tree's state. Reading it runs none of its code and takes no lock. Throws a Failure if git cannot tell. */
export class Checkout {
  readonly root: string;
  readonly git: Git;

  /** Paths that are given to it count from `folder`; those that it returns, from the root. */
  constructor(folder: string, scene: Scene) {
    const root = statOf(folder)?.isDirectory() ? repositoryRoot(folder) : undefined;
    if (root === undefined || isRedirected(scene)) throw new Failure("there is no repository to look at");
    const { HOME, PATH = "/usr/bin:/bin", XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = scene.context.host.env;
    this.root = root;
    this.git = new Git(folder, { HOME, PATH, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, LC_ALL: "C" }, scene.deadline);
  }

  /** The changes to tracked files, and with `untracked` the files that are neither tracked nor ignored. */
  changes(paths: readonly string[], untracked = false): Change[] {
    const options = ["--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty", untracked ? "-uall" : "-uno"];
    const shown = this.git
      .records(...this.#withoutFilters(), "status", ...options, "--", ...paths)
      .map((record) => ({ state: record.slice(0, 2), path: record.slice(3) }));
    // Status passes over a file that is marked assume-unchanged or skip-worktree, so it may hold any edit.
    const files = this.git.line("ls-files", "-vz", "--full-name", "--", ...(paths.length > 0 ? paths : [":/"]));
    const hidden = [...files.matchAll(/(?:^|\0)[a-zS] ([^\0]+)/g)].map(([, path = ""]) => ({ state: " M", path }));
    return [...shown, ...hidden.filter(({ path }) => statOf(join(this.root, path)))];
  }

  /** The files that git does not ignore, tracked or not. */
  unignored(paths: readonly string[]): string[] {
    return this.git.records("ls-files", "-zco", "--exclude-standard", "--full-name", "--", ...paths);
  }

  /** The commit that a revision names, if any. */
  commit(revision: string): string | undefined {
    return this.git.lineIfAny("rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
  }

  /** The commits of `tips` that no tag, remote branch, branch outside `doomed` or commit in `kept` holds. */
  commitsOnlyIn(tips: readonly string[], doomed: readonly string[], kept: readonly string[] = []): string[] {
    const others = [...doomed.map((name) => `--exclude=${name}`), "--branches", "--remotes", "--tags"];
    const count = Number(this.git.line("rev-list", "--count", ...tips, "--not", ...kept, ...others, "--"));
    return count === 0 ? [] : [`${count} commit${count > 1 ? "s" : ""} that no other branch or tag holds`];
  }

  /** Options that switch off the filters, which status would run on a file whose time has changed. */
  #withoutFilters(): string[] {
    const names = this.git.records("config", "--list", "--name-only", "-z");
    const isOpaque = (name: string): boolean =>
      /^filter\..*[=\uFFFD]/s.test(name) ||
      (name === "core.worktree" && statOf(join(this.root, ".git"))?.isDirectory() === true) ||
      (name === "submodule.recurse" && statOf(join(this.root, ".gitmodules")) !== undefined);
    if (names.some(isOpaque)) throw new Failure("the repository's settings hide what git would change");
    return names.filter((name) => name.startsWith("filter.")).flatMap((name) => ["-c", `${name}=`]);
  }
}
