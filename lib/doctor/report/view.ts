import type { Palette } from "../../platform/mod.ts";

/** How a report is to be shown. */
export interface View {
  /** Paths below it are shown relative to it. */
  readonly cwd: string;
  readonly now: Date;
  readonly colours: Palette;
  /** The name that hermes was started under, for the commands that a report suggests. */
  readonly program: string;
  /** What was looked for, in the plural. */
  readonly subject: string;
  /** List every scanned file, however many. */
  readonly verbose: boolean;
}
