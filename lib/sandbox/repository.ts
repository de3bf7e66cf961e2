import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { Env } from "../platform/env.ts";
import { Git } from "../platform/git.ts";
import { isPlaceholder, isWithin, statOf } from "../platform/paths.ts";
import { textOf } from "./_files.ts";
import { projectRoot } from "./checkout.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";

/** A work tree and its git folders. They are one and the same, except in a linked work tree. */
export interface Repository {
  readonly root: string;
  /** Holds its index and HEAD. */
  readonly own: string;
  /** Holds its history, settings and hooks. */
  readonly common: string;
}

export const GIT_FOLDER: RegExp = /\/\.git(?:\/modules\/.+)?$/;

/** Variables that say where git's settings are, or hold some. */
const SETTINGS_VARIABLES = /^(?:XDG_CONFIG_HOME|GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|(?:KEY|VALUE)_\d+))$/;
export const GIT_TIMEOUT_MS = 10_000;

/** The repository whose top is `root`, by the word of its `.git`, which could name any folder. */
export function repositoryAt(root: string): Repository | undefined {
  const entry = trace(join(root, ".git")).landing;
  if (statOf(entry)?.isDirectory()) return isPlaceholder(entry) ? undefined : { root, own: entry, common: entry };
  const [, named] = /^gitdir: (.+)/.exec(textOf(entry)) ?? [];
  if (!named) return undefined;
  const own = trace(resolve(root, named)).landing;
  if (!statOf(own)?.isDirectory()) return undefined;
  return { root, own, common: dirname(own).endsWith("/worktrees") ? dirname(dirname(own)) : own };
}

/** Whether the git folder is the work tree's own: it lies at its top, or names it back. */
export function isMutual({ root, own, common }: Repository): boolean {
  if (own === join(root, ".git")) return true;
  if (own !== common) return resolve(own, textOf(join(own, "gitdir")).trim()) === join(root, ".git");
  const [, workTree] = /^\s*worktree = (.+)/m.exec(textOf(join(own, "config"))) ?? [];
  return GIT_FOLDER.test(own) && workTree !== undefined && resolve(own, workTree) === root;
}

/** The user's settings and PATH, without the folders in which a sandbox could have left a `git` of its own. */
export function hostGitEnvironment(builder: LayoutBuilder): Env {
  const { env, home, cwd } = builder.request;
  const project = projectRoot(builder.request) ?? builder.workspace?.root ?? cwd;
  const isTrusted = (folder: string): boolean => {
    const { landing, links } = trace(join(folder, "git"));
    const steps = [landing, ...links.map(({ path }) => path)];
    return !steps.some((path) => isWithin(path, project) || builder.layout.isWritable(path));
  };
  const folders = (env.PATH ?? "").split(delimiter).filter((each) => isAbsolute(each) && statOf(join(each, "git")));
  const settings = Object.entries(env).filter(([name]) => SETTINGS_VARIABLES.test(name));
  return { ...Object.fromEntries(settings), HOME: home.user, PATH: folders.filter(isTrusted).join(delimiter) };
}

/** The host's git, held to one repository. It runs none of the checkout's code. */
export function hostGit(builder: LayoutBuilder, { root, own }: Repository): Git {
  const env = {
    ...hostGitEnvironment(builder),
    GIT_DIR: own,
    GIT_WORK_TREE: root,
    GIT_LITERAL_PATHSPECS: "1",
  };
  return new Git(root, env, performance.now() + GIT_TIMEOUT_MS);
}
