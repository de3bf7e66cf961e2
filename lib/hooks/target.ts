import type { RunContext } from "../config/home.ts";
import { Failure } from "../platform/errors.ts";
import { quoted } from "../shell/words.ts";

/** Where a hook is being set up. */
export interface HookSite extends RunContext {
  /** The absolute path of this binary. A bare `hermes` could be Hermes Agent's launcher, or the checkout's own. */
  readonly executable: string;
  /** Whether to use the project's settings, and not the user's. */
  readonly isProject: boolean;
  /** For a repository's commit hook: the revision whose findings stop no commit. */
  readonly baseline?: string | undefined;
  /** For a test: look, but try as little as can be, and log nothing. */
  readonly isQuick?: boolean;
}

export interface HookChange {
  /** The file that holds the hook, or would have. */
  readonly path: string;
  readonly changed: boolean;
  /** What a person still has to do, or should know. */
  readonly notes: readonly string[];
}

/** One input that was fed to an installed hook. */
export interface Trial {
  readonly input: string;
  readonly answer: string;
  readonly isRight: boolean;
}

export interface HookTest {
  readonly path: string;
  readonly trials: readonly Trial[];
  /** Why the hook will not run, although it is installed. */
  readonly obstacles: readonly string[];
  readonly notes: readonly string[];
}

/** Something that can call hermes before it acts: git, or a coding agent. */
export interface HookTarget {
  readonly install: (site: HookSite) => Promise<HookChange>;
  readonly uninstall: (site: HookSite) => Promise<HookChange>;
  /** Feeds sample inputs to the installed hook. Throws a Failure if it is not installed. */
  readonly test: (site: HookSite) => Promise<HookTest>;
}

/** The command that starts hermes, with or without a shell. It unsets two variables that could divert a Bun binary. */
export function hookCommand(...argv: readonly string[]): string {
  return ["/usr/bin/env", "-u", "BUN_BE_BUN", "-u", "BUN_OPTIONS", ...argv].map(quoted).join(" ");
}

/** Starts the words after it, and turns any failure, even a crash or a kill, into exit code 2. */
export const OR_REFUSE: readonly string[] = ["/bin/sh", "-c", '"$@" || exit 2', "sh"];

/** A hook that is not there to be tested. */
export class NotInstalled extends Failure {}
