import type { Palette } from "../../platform/terminal.ts";

/** Where, when and by which release a scan was made. */
export interface Provenance {
  readonly host: () => string;
  /** Paths below it are shown relative to it. */
  readonly cwd: string;
  readonly now: Date;
  readonly version: string;
  /** The top of the repository, bare or not, that a path lies in. */
  readonly repositoryOf: (path: string) => string | undefined;
}

/** How a report is to be shown. */
export interface View extends Provenance {
  /** The top of the repository, which code hosts count paths from. */
  readonly root: string;
  readonly colours: Palette;
  /** The name that hermes was started under, for the commands that a report suggests. */
  readonly program: string;
  /** What `--advisories` named, for the same commands. */
  readonly advisoryFiles: readonly string[];
  /** What was looked for, in the plural. */
  readonly subject: string;
  /** As a commit hook: say next to nothing if all is well. */
  readonly isBrief: boolean;
  /** Say only what fails the run. */
  readonly isQuiet: boolean;
  /** Whether a project's `ignore` counts, and so is worth suggesting. */
  readonly mayIgnore: boolean;
  /** List every scanned file, however many. */
  readonly verbose: boolean;
}
