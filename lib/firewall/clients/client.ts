// What it takes to lead a package manager through the firewall.

import type { Env } from "../../platform/env.ts";
import { quietly } from "../../platform/errors.ts";
import { pathsIn } from "../../platform/paths.ts";
import type { RegistryAccess, TlsSettings } from "../../supplychain/ecosystems/access.ts";
import type { LoginSource } from "../../supplychain/ecosystems/logins.ts";
import type { SettingsPlace } from "../../supplychain/ecosystems/settings.ts";
import type { Package } from "../../supplychain/package.ts";
import type { TrustFiles } from "../trust.ts";

/** What a manager is steered with. */
export interface SteeringContext {
  readonly access: RegistryAccess;
  readonly place: SettingsPlace;
  readonly proxy: string;
  /** The hosts that are reached without the proxy: none, or a sandbox's own loopback. */
  readonly noProxy: string;
  readonly trust: TrustFiles;
}

/** A manager's cache answers without asking anybody. This makes it ask for indexes again, and leaves its files. */
export interface Refresh {
  readonly variables?: Env;
  /** Caches of indexes that only removing them renews. */
  readonly stale?: readonly string[];
}

/** All that the firewall knows of one program. */
export interface Client {
  readonly access: (place: SettingsPlace) => RegistryAccess;
  readonly logins: LoginSource;
  readonly variables?: (context: SteeringContext) => Env;
  /** `scratch` is a folder for this run. There is none in a sandbox, which keeps no index that answers unasked. */
  readonly refresh?: (access: RegistryAccess, place: SettingsPlace, scratch: string | undefined) => Refresh;
  /** For a run that needs no index: the variables for whichever cache holds these packages, if it has several. */
  readonly reuse?: (access: RegistryAccess, place: SettingsPlace, wanted: () => readonly Package[]) => Env;
  /** Whether it is told to ask no registry. */
  readonly isOffline?: (access: RegistryAccess, place: SettingsPlace) => boolean;
  /** The trees that its runner, such as npx, keeps for reuse without asking a registry. */
  readonly runnerTrees?: (access: RegistryAccess, place: SettingsPlace) => readonly string[];
  /** The settings in force that no variable outranks, and that take it around the firewall. */
  readonly bypasses?: (access: RegistryAccess) => readonly string[];
  /** The options that do so. */
  readonly bypassOptions?: RegExp;
  /** The option that names its authorities. Given last, it outranks all else. */
  readonly trustOption?: string;
  /** The settings in force that keep it from trusting the run's authority, unless `trustOption` is given. */
  readonly distrusts?: (access: RegistryAccess) => readonly string[];
}

/** The authorities that a manager trusts on a host for which it has no settings of its own. */
export function generalTrust({ tlsFor }: RegistryAccess): TlsSettings {
  return tlsFor(new URL("https://any.invalid"));
}

/** Finds the settings in force whose keys match. */
export function keysMatching(pattern: RegExp): (access: RegistryAccess) => string[] {
  return ({ settings }) => Object.keys(settings).filter((key) => pattern.test(key));
}

/** The entries of those folders that exist. */
export function entriesIn(...folders: (string | undefined)[]): string[] {
  return folders.flatMap((folder) => (folder && quietly(() => pathsIn(folder))) || []);
}
