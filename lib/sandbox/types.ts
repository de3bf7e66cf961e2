import type { Home } from "../config/home.ts";
import type { Settings } from "../config/schema.ts";
import type { Firewall } from "../firewall/firewall.ts";
import type { UrlGuard } from "../guards/url/guard.ts";
import type { HostList } from "../net/proxy/hosts.ts";
import type { Env } from "../platform/env.ts";
import type { Backend } from "./backends.ts";
import type { LiftableCalls } from "./syscalls/refused.ts";

/** A command to run in a sandbox, and all that it is granted. */
export interface SandboxRequest {
  readonly backend: Backend;
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly home: Home;
  /** hermes' own environment. Only the safe part of it gets in. */
  readonly env: Env;
  readonly settings: Settings;
  /** The variables that were let in by name. */
  readonly passed: Env;
  readonly readable: readonly string[];
  readonly writable: readonly string[];
  readonly liftedCalls: readonly LiftableCalls[];
  readonly network: Network | undefined;
  readonly published: readonly Publication[];
  /** Whether a flag asked for the network or a port, so that the command must not run without. */
  readonly needsRelay: boolean;
  readonly isOffline: boolean;
  readonly isOnTerminal: boolean;
  readonly warn: (message: string) => void;
}

/** A port of this machine's loopback that leads to a port in the sandbox. */
export interface Publication {
  readonly outside: number;
  readonly inside: number;
}

export interface Network {
  /** The install firewall, for a command that fetches packages. */
  readonly firewall?: Firewall | undefined;
  readonly hosts: HostList;
  /** Loads the URL guard, at the first request. */
  readonly guard: () => Promise<UrlGuard>;
}
