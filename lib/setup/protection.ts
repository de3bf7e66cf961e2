import { join, relative } from "node:path";
import type { UserContext } from "../config/home.ts";
import type { Config } from "../config/load.ts";
import type { HookSite } from "../hooks/target.ts";
import { isWithin } from "../platform/paths.ts";
import type { AdvisorySources } from "../supplychain/sources.ts";

/** The machine that is set up or examined. */
export interface SetupSite extends HookSite {
  readonly now: Date;
  /** Rejects if the settings are broken, which stops only the steps that need them. */
  readonly config: () => Promise<Config>;
  readonly sources: () => Promise<AdvisorySources>;
}

/** How a protection is doing. */
export interface Health {
  readonly state: "on" | "off" | "broken";
  readonly detail: string;
  /** The arguments of the hermes command that mends it. The default is `setup`, and null is for what no command of this user can mend. */
  readonly mend?: string | null | undefined;
  /** It is off because the user or an administrator has said so. */
  readonly isDeclined?: boolean;
}

/** What came of turning a protection on. */
export interface Outcome {
  /** "kept" is left as the user has set it, and "skipped" cannot be tried now. */
  readonly result: "on" | "already on" | "kept" | "skipped";
  /** What a person still has to do, or should know. */
  readonly notes?: readonly string[];
}

/** One thing that `setup` turns on and `status` tries. */
export interface Protection {
  readonly name: string;
  readonly title: string;
  /** Whether what it protects is on this machine. */
  readonly isPresent: (site: SetupSite) => boolean;
  /** Whether it lives in a profile's settings, so that each profile needs it turned on. */
  readonly isPerProfile?: boolean;
  /** The file that turning it on may make, if turning it off leaves the folders above that. */
  readonly file?: (site: SetupSite) => string;
  /** What turning it on changes, for the person who is asked. */
  readonly describe: (site: SetupSite) => string | Promise<string>;
  readonly turnOn: (site: SetupSite & { readonly updateFeed: () => Promise<boolean> }) => Promise<Outcome>;
  /** Returns what a person should know. */
  readonly turnOff: (site: SetupSite) => Promise<readonly string[]>;
  readonly check: (site: SetupSite) => Promise<Health>;
}

/** A path with `~` for the home. */
export function shortPath(path: string, { home }: UserContext): string {
  return isWithin(path, home.user) ? join("~", relative(home.user, path)) : path;
}
