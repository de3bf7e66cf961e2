import type { RunContext } from "../config/home.ts";
import type { Config } from "../config/load.ts";
import type { HttpClient } from "../net/http/client.ts";
import type { Catalog } from "../supplychain/advisories/catalog.ts";

export interface EnsureOptions extends RunContext {
  readonly now: Date;
  /** Called only if something has to be installed, so broken settings leave an installed feature usable. */
  readonly config: () => Promise<Config>;
  readonly client: () => Promise<HttpClient>;
  readonly warn: (message: string) => void;
  readonly onProgress?: (step: string) => void;
  /** Default: Hermes Agent's, or else the active one. */
  readonly venv?: string | undefined;
  /** A person asked for it, so only an administrator's setting forbids it. */
  readonly isExplicit?: boolean | undefined;
  readonly mayReplace?: boolean | undefined;
  readonly isDryRun?: boolean | undefined;
  readonly isOffline?: boolean | undefined;
  /** Default: the built-in one. */
  readonly catalog?: Catalog | undefined;
}

export interface Change {
  readonly name: string;
  readonly version: string;
  /** The installed version that makes way for it. */
  readonly replaces: string | undefined;
}

export interface Ensured {
  readonly feature: string;
  readonly venv: string;
  /** The folder that takes the packages in the venv's place, if HERMES_LAZY_INSTALL_TARGET names one. */
  readonly target?: string;
  /** What was installed, or in a dry run would be. Empty if the feature was there. */
  readonly changes: readonly Change[];
}
