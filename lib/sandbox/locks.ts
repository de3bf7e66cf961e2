import { renameSync, symlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { expandTilde } from "../config/home.ts";
import { causeOf, errorCode } from "../platform/errors.ts";
import { linkTarget, statOf, upwards } from "../platform/paths.ts";
import { entriesOf, textOf } from "./_files.ts";
import { type Link, trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { Placeholders } from "./placeholders.ts";
import { type Repository, repositoryAt } from "./repository.ts";

/** Settings that make an agent, an editor or hermes act unasked. A command can neither change nor create them. */
const RESERVED: readonly string[] = [
  ...[".git", ".hermes.yaml", ".mcp.json", ".claude", ".codex", ".cursor", ".gemini"],
  ...[".github", ".vscode"],
];
/** Further hook and agent settings, which are made read-only where they exist. */
const LOCKED =
  /^(?:\.husky|\.githooks|\.pre-commit-config\.ya?ml|\.?lefthook(?:-local)?\.\w+|\.copilot|\.zed|\.windsurf|opencode\.jsonc?)$/;

/** What is locked in a git folder, and the text that means nothing to git. The others are folders. */
const GIT_LOCKS: readonly (readonly [name: string, text?: string])[] = [
  ["hooks"],
  ["modules"],
  ["config", ""],
  ["config.worktree", ""],
  ["commondir", ".\n"],
  ["objects/info/alternates", ""],
];

/** Keeps a command from planting what would run outside the sandbox later. */
export class Locks {
  readonly placeholders: Placeholders;
  readonly #builder: LayoutBuilder;
  /** The links that lead to locked paths. A link cannot be mounted on, so each is restored afterwards. */
  readonly #links: Link[] = [];

  constructor(builder: LayoutBuilder, placeholders: Placeholders) {
    this.#builder = builder;
    this.placeholders = placeholders;
  }

  /** Locks every reserved name at the top of a project, whether or not it exists. */
  reserveIn(folder: string): void {
    for (const name of RESERVED) this.#lockNamed(join(folder, name), name);
  }

  /** Locks a file or folder of the project if its name is a reserved or a locked one. */
  visit(path: string, name: string): void {
    if (RESERVED.includes(name) || LOCKED.test(name)) this.#lockNamed(path, name);
  }

  /** Undoes the replacement of a locked link, keeps what took its place under another name, and says so. */
  restoreLinks(): string[] {
    return this.#links.flatMap(({ path, target }) => {
      if (linkTarget(path) === target) return [];
      const aside = `${path}.untrusted-${Date.now()}`;
      try {
        // Through a folder that has itself become a link, this would write outside the project.
        if (trace(dirname(path)).links.length > 0) throw new Error("a folder above it was replaced too");
        const isReplaced = statOf(path) !== undefined;
        if (isReplaced) renameSync(path, aside);
        symlinkSync(target, path);
        return `the command changed the link ${path}. It is restored${isReplaced ? `; what replaced it is ${aside}` : ""}`;
      } catch (error) {
        return `the command changed the link ${path}, which could not be restored: ${causeOf(error)}`;
      }
    });
  }

  #lockNamed(path: string, name: string): void {
    const repository = name === ".git" ? repositoryAt(dirname(path)) : undefined;
    if (repository?.own !== path) this.#lock(path);
    if (repository) this.#lockGitFolders(repository);
    // The user's own settings count even where there is no repository.
    if (name === ".git") this.#lockNamedByGit(repository ?? { root: dirname(path), own: path, common: path });
  }

  /** Locks the parts of git's folders that name a program or another folder. The rest stays writable for commits. */
  #lockGitFolders({ own, common }: Repository): void {
    const { layout, granted } = this.#builder;
    if (granted.has(common) || !layout.isWritable(common)) return;
    const isOwnWritable = layout.isWritable(own);
    for (const [name, text] of GIT_LOCKS) this.#lock(join(common, name), text);
    // Other work trees' folders, and for a linked one its own.
    if (statOf(join(common, "worktrees"))) this.#lock(join(common, "worktrees"));
    if (own === common || !isOwnWritable) return;
    layout.add({ kind: "write", path: own });
    for (const name of ["commondir", "gitdir", "config.worktree"]) this.#lock(join(own, name), "");
    this.#lock(join(own, "modules"));
  }

  /** Locks the hook folders and included files that git's settings name, which may lie anywhere in the project. */
  #lockNamedByGit({ root, own, common }: Repository): void {
    const { home, env } = this.#builder.request;
    const users = [
      join(home.user, ".gitconfig"),
      join(env.XDG_CONFIG_HOME || join(home.user, ".config"), "git/config"),
    ];
    const files = new Set([join(common, "config"), join(own, "config.worktree"), ...users]);
    for (const file of files) {
      for (const [, key = "", value = ""] of textOf(file).matchAll(/\b(hooksPath|path)\s*=\s*"?([^"\n#;]*)/gi)) {
        const isInclude = key.toLowerCase() === "path";
        const path = resolve(isInclude ? dirname(file) : root, expandTilde(value.trim(), home.user));
        if (isInclude && statOf(path)?.isDirectory()) continue;
        if (isInclude) files.add(path);
        // husky's hooks are in .husky/_, and run the scripts one folder up.
        if (value.trim() !== "") this.#lock(basename(path) === "_" ? dirname(path) : path, isInclude ? "" : undefined);
      }
    }
  }

  #lock(given: string, text?: string): void {
    const { layout, granted } = this.#builder;
    const { landing, links } = trace(given);
    if (granted.has(landing)) return;
    for (const link of links.filter(({ path }) => layout.isWritable(path))) {
      // Whoever can replace a link to the hooks can replace the hooks.
      if (link.path.includes("/.git/")) layout.lock(dirname(link.path));
      else if (!this.#links.some(({ path }) => path === link.path)) this.#links.push(link);
    }
    if (!layout.isWritable(landing)) return;
    const path = upwards(landing).find((each) => statOf(dirname(each))) ?? landing;
    try {
      this.placeholders.fill(path, path === landing ? text : undefined);
    } catch (error) {
      if (!/^(?:EACCES|EPERM|EROFS|ENOTDIR)$/.test(errorCode(error) ?? "")) throw error;
      // Its owner could open that folder from inside.
      layout.lock(dirname(path));
      return;
    }
    layout.lock(path);
    for (const entry of entriesOf(path)) if (entry.isSymbolicLink()) this.#lockLinked(join(path, entry.name));
  }

  /** Locks the file behind a link, since a hook or a settings file often links to one kept with the project. */
  #lockLinked(link: string): void {
    if (statOf(this.#builder.paths.places.landingOrSelf(link))?.isFile()) this.#lock(link);
  }
}
