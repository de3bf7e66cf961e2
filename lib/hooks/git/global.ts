// The commit hook for every repository: a hooks folder in the Hermes home, which the user's git config points at.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lockFolder, type RunContext } from "../../config/home.ts";
import type { Env } from "../../platform/env.ts";
import { Failure, failingAs } from "../../platform/errors.ts";
import { Git } from "../../platform/git.ts";
import { withFolderLock, withLock } from "../../platform/lock.ts";
import { landingPath } from "../../platform/paths.ts";
import { findProgram } from "../../platform/programs.ts";
import type { HookChange, HookSite, HookTarget, HookTest, Trial } from "../target.ts";
import { NotInstalled } from "../target.ts";
import { addInclude, hasInclude, removeInclude, userConfigs } from "./_global-config.ts";
import {
  damagedHooks,
  emptyFolder,
  fillFolder,
  globalFolder,
  isGlobalFolder,
  markAsCurrent,
  recordIn,
} from "./_global-folder.ts";
import { reachHere } from "./_global-reach.ts";
import { INCLUDED_FILE, type ScriptFacts, TRIAL_MARK } from "./_global-scripts.ts";
import { type HooksPath, hooksPaths } from "./_hooks-path.ts";
import { inScratchRepository, trialsIn } from "./_trial.ts";

const INSTALL_AGAIN = "To fix it: hermes hook install git --global";

/** The file that installing edits: the one that `git config --global` would. */
export function globalGitConfigPath(site: RunContext): string {
  const configs = userConfigs(site);
  return configs.findLast(existsSync) ?? configs.at(-1) ?? "";
}

/** The environment without what ties git to one repository, and with what says where its settings are. */
function envOutsideRepository(site: HookSite): Env {
  const kept = Object.entries(site.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH$)/.test(name));
  const named = site.env.GIT_CONFIG_GLOBAL ? { GIT_CONFIG_GLOBAL: globalGitConfigPath(site) } : {};
  return { ...Object.fromEntries(kept), ...named };
}

/** A git that sees the system's and the user's settings, and no repository's. */
function gitOutsideRepository(site: HookSite): Git {
  return new Git("/", { ...envOutsideRepository(site), GIT_DIR: "/dev/null" });
}

/** The files that git's settings come from, unless one of them names another hooks folder or may do so in some repositories. */
function plainConfigs(git: Git, site: HookSite): string[] | undefined {
  const fields = failingAs(Failure, "git cannot read its settings", () =>
    git.records("config", "-z", "--show-origin", "--list"),
  );
  const isOthers = (entry: string): boolean =>
    /^(?:core\.hookspath\n|includeif\.)/.test(entry) && !isGlobalFolder(entry.slice(entry.indexOf("\n") + 1));
  if (fields.some(isOthers)) return undefined;
  const files = fields.flatMap((field, at) => (at % 2 === 0 && field.startsWith("file:") ? field.slice(5) : []));
  return [...new Set([...userConfigs(site), ...files])].filter((path) => !path.endsWith(INCLUDED_FILE)).sort();
}

/** Runs work on the folder and the config under one lock. Two Hermes homes share the config, so the user's home is locked too. */
function locked<T>({ home }: HookSite, work: (folder: string) => T): Promise<T> {
  const folder = globalFolder(home);
  return withLock(folder, lockFolder(home), () => withFolderLock(home.user, () => work(folder)));
}

function install(site: HookSite): Promise<HookChange> {
  return locked(site, (folder) => {
    if (folder.includes("\n")) throw new Failure("the path of the Hermes home has a line break in it");
    const git = gitOutsideRepository(site);
    const config = globalGitConfigPath(site);
    const wasInstalled = recordIn(folder).config !== undefined;
    const facts: ScriptFacts = { executable: site.executable, folder, config, plainConfigs: plainConfigs(git, site) };
    try {
      const { changed, setAside } = failingAs(Failure, folder, () => fillFolder(facts));
      const isOverridden = hooksPaths(git).at(-1)?.value !== folder;
      const isEdited = addInclude(site.home, config, join(folder, INCLUDED_FILE), isOverridden);
      const others = userConfigs(site).filter((path) => landingPath(path) !== landingPath(config));
      const moved = others.filter((path) => removeInclude(site.home, path));
      markAsCurrent(facts);
      const notes = [...setAside.map((path) => `Another program's hook is now ${path}.`), ...adviceFor(git, site)];
      return { path: config, changed: changed || isEdited || moved.length > 0, notes };
    } catch (error) {
      if (!wasInstalled) emptyFolder(folder);
      throw error;
    }
  });
}

/** What a person should know once the hook is on. */
function adviceFor(git: Git, site: HookSite): string[] {
  const own = hooksPaths(git).findLast(({ value }) => !isGlobalFolder(value));
  const { obstacles, notes } = reachHere(site);
  return [
    own
      ? `The hooks in your core.hooksPath, ${own.value}, keep running.`
      : "Each repository's own hooks keep running. To install more, put GIT_CONFIG_GLOBAL=/dev/null before pre-commit install or lefthook install. Git LFS needs none.",
    ...obstacles,
    ...notes,
  ];
}

function uninstall(site: HookSite): Promise<HookChange> {
  return locked(site, (folder) => {
    const configs = new Set([...userConfigs(site), recordIn(folder).config ?? []].flat());
    const [first, ...others] = [...configs].filter((path) => removeInclude(site.home, path));
    const hadFiles = failingAs(Failure, folder, () => emptyFolder(folder));
    const notes = [
      ...others.map((path) => `And from ${path}.`),
      ...(existsSync(folder) ? [`${folder} stays, since it holds files that are not hermes'.`] : []),
    ];
    return { path: first ?? globalGitConfigPath(site), changed: first !== undefined || hadFiles, notes };
  });
}

/** Why git would not run hermes' scripts in a new repository, where `winner` is its core.hooksPath. */
function faultOf(winner: HooksPath | undefined): string | undefined {
  if (!winner) return `The file that your git config includes is gone. ${INSTALL_AGAIN}`;
  const { value, origin } = winner;
  if (origin === "command line") return `The environment sets core.hooksPath to ${value}, which overrides hermes'.`;
  if (!isGlobalFolder(value))
    return `${origin} sets core.hooksPath to ${value}, which overrides hermes'. ${INSTALL_AGAIN}`;
  const damaged = damagedHooks(value);
  return damaged.length > 0 ? `Replaced or missing in ${value}: ${damaged.join(", ")}. ${INSTALL_AGAIN}` : undefined;
}

/** Makes real commits, with the user's git config but none of their own hooks. */
function commitsIn(scratch: string, env: Env): Trial[] {
  writeFileSync(join(scratch, ".git", TRIAL_MARK), "");
  const settings = [
    "user.name=hermes",
    "user.email=hermes@localhost",
    "core.fsmonitor=false",
    "maintenance.auto=false",
  ];
  const git = [findProgram("git", env) ?? "git", ...settings.flatMap((setting) => ["-c", setting])];
  return trialsIn(scratch, [...git, "commit", "--quiet", "--no-gpg-sign", "--message=Try the hook"], env);
}

async function test(site: HookSite): Promise<HookTest> {
  const path = userConfigs(site).findLast(hasInclude);
  if (path === undefined)
    throw new NotInstalled(`the global git hook is not installed in ${globalGitConfigPath(site)}`);
  failingAs(Failure, "git cannot read its settings", () => gitOutsideRepository(site).line("config", "--list"));
  const env = envOutsideRepository(site);
  return inScratchRepository(env, (scratch) => {
    const winner = hooksPaths(new Git(scratch, env)).at(-1);
    const fault = faultOf(winner);
    // A commit would run another program's hooks, so none is tried.
    if (fault !== undefined)
      return {
        path,
        trials: [{ input: "a commit", answer: "not tried", isRight: false }],
        obstacles: [fault],
        notes: [],
      };
    const { executable = site.executable } = recordIn(winner?.value ?? "");
    const { obstacles, notes } = reachHere(site);
    if (!existsSync(executable)) obstacles.unshift(`It calls ${executable}, which is gone. ${INSTALL_AGAIN}`);
    else if (executable !== site.executable) notes.unshift(`It calls ${executable}, which is not this binary.`);
    return { path, trials: site.isQuick ? [] : commitsIn(scratch, env), obstacles, notes };
  });
}

export const GLOBAL_GIT_TARGET: HookTarget = { install, uninstall, test };
