import type { Palette } from "../../platform/terminal.ts";

/** How a report is to be shown. */
export interface View {
  /** Paths below it are shown relative to it. */
  readonly cwd: string;
  /** The top of the repository, which code hosts count paths from. */
  readonly root: string;
  readonly version: string;
  readonly now: Date;
  readonly colours: Palette;
  /** The name that hermes was started under, for the commands that a report suggests. */
  readonly program: string;
  /** What `--advisories` named, for the same commands. */
  readonly advisoryFiles: readonly string[];
  /** What was looked for, in the plural. */
  readonly subject: string;
  /** As a commit hook: say next to nothing if all is well. */
  readonly isBrief: boolean;
  /** List every scanned file, however many. */
  readonly verbose: boolean;
}
