import type { UserContext } from "../../config/home.ts";
import type { Config } from "../../config/load.ts";
import type { HttpClient } from "../../net/http/client.ts";

export interface TirithOptions extends UserContext {
  readonly config: Config;
  readonly now: Date;
  readonly offline?: boolean;
  readonly warn: (message: string) => void;
  /** The client to download a missing tirith with. Without one, it is never downloaded. */
  readonly client?: (() => Promise<HttpClient>) | undefined;
  /** Shows how that download is going, until it is cleared. */
  readonly progress?: () => { readonly update: (status: () => string) => void; readonly clear: () => void };
  /** The caller's own deadline, if that is sooner than tirith_timeout. */
  readonly maxMs?: number;
}
