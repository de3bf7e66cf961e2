import type { Home } from "../../config/home.ts";
import type { Config } from "../../config/load.ts";
import type { HttpClient } from "../../net/http/client.ts";
import type { Env } from "../../platform/env.ts";

export interface TirithOptions {
  readonly config: Config;
  readonly home: Home;
  readonly env: Env;
  readonly now: Date;
  readonly offline?: boolean;
  readonly warn: (message: string) => void;
  /** Without it, a missing tirith is never downloaded. */
  readonly client?: (() => Promise<HttpClient>) | undefined;
  /** The caller's own deadline, if that is sooner than tirith_timeout. */
  readonly maxMs?: number;
}
