import { isTable, scalarText, type Table } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { CARGO_SETTINGS } from "../supplychain/ecosystems/cargo/access.ts";
import { BUN_SETTINGS, NPM_SETTINGS, YARN_1_SETTINGS, YARN_SETTINGS } from "../supplychain/ecosystems/npm/settings.ts";
import { PIP_SETTINGS, UV_SETTINGS } from "../supplychain/ecosystems/pypi/settings.ts";
import type { SettingsFormat } from "../supplychain/ecosystems/settings.ts";
import { readSettings, valuesInForce } from "../supplychain/ecosystems/settings.ts";
import { withoutCredentials } from "./credentials.ts";

const NPM_KEYS =
  /^(?:(?:@[^:\s]+:)?registry|cafile|ignore-scripts|min(?:imum)?-release-age|before|save-exact|save-prefix|legacy-peer-deps|audit|fund|update-notifier|omit-lockfile-registry-resolved)$/;
const PIP_KEYS = /\.(?:(?:extra-)?index-url|trusted-host|cert|only-binary|require-hashes)$/;
const UV_KEYS = /^(?:index|(?:extra-)?index-url|index-strategy|native-tls|exclude-newer|no-build)$/;
const YARN_1_KEYS = /^(?:(?:@[^:\s]+:)?registry|cafile|ignore-scripts|--(?:install\.)?ignore-scripts)$/;
const YARN_KEYS =
  /^(?:npmRegistryServer|npmScopes|unsafeHttpWhitelist|httpsCaFilePath|enableScripts|enableHardenedMode|npmMinimalAgeGate)$/;
const BUN_KEYS = /^(?:registry|scopes|exact|ignoreScripts|minimumReleaseAge)$/;
const CARGO_KEYS = /^(?:registry|registries|source)$/;
const LOGIN_KEYS = /^(?:token|username|password|secret-key|credential-provider|global-credential-providers)$/;
const CERTIFICATE_KEYS = /(?:^cafile|\.cert|^httpsCaFilePath)$/;

type KeyAndValue = readonly [key: string, value: unknown];

/** One manager's settings file in the sandbox's home: which of the user's settings it gets, and how they are written. */
interface Copy {
  readonly format: SettingsFormat;
  readonly keeps: (entry: KeyAndValue) => boolean;
  readonly write: (entries: readonly KeyAndValue[]) => readonly string[];
}

const COPIES: Readonly<Record<string, Copy>> = {
  ".npmrc": {
    format: NPM_SETTINGS,
    // A token that is only a variable's name is no secret, and works with --env.
    keeps: ([key, value]) => NPM_KEYS.test(key) || (key.startsWith("//") && /^\$\{\w+\}$/.test(scalarText(value))),
    write: (entries) => entries.map(([key, value]) => `${key}=${scalarText(value)}`),
  },
  ".yarnrc": {
    format: YARN_1_SETTINGS,
    keeps: ([key]) => YARN_1_KEYS.test(key),
    write: (entries) =>
      entries.map(([key, value]) => `"${key}" ${value === "true" || value === "false" ? value : `"${value}"`}`),
  },
  ".yarnrc.yml": {
    format: YARN_SETTINGS,
    keeps: ([key]) => YARN_KEYS.test(key),
    write: (entries) =>
      entries.map(([key, value]) => `${key}: ${JSON.stringify(key === "npmScopes" ? serversOf(value) : value)}`),
  },
  ".config/pip/pip.conf": {
    format: PIP_SETTINGS,
    keeps: ([key]) => PIP_KEYS.test(key),
    write: (entries) =>
      [...Map.groupBy(entries, ([key]) => key.replace(/\.[^.]*$/, ""))].flatMap(([section, options]) => [
        `[${section}]`,
        ...options.map(([key, value]) => `${key.slice(section.length + 1)} = ${value}`),
      ]),
  },
  ".config/uv/uv.toml": {
    format: UV_SETTINGS,
    keeps: ([key]) => UV_KEYS.test(key),
    write: (entries) => [Bun.TOML.stringify(Object.fromEntries(entries)) ?? ""],
  },
  ".bunfig.toml": {
    format: BUN_SETTINGS,
    keeps: ([key]) => BUN_KEYS.test(key),
    write: (entries) => [Bun.TOML.stringify({ install: withoutLogins(Object.fromEntries(entries)) }) ?? ""],
  },
  ".cargo/config.toml": {
    format: CARGO_SETTINGS,
    keeps: ([key]) => CARGO_KEYS.test(key),
    write: (entries) => [Bun.TOML.stringify(withoutLogins(Object.fromEntries(entries))) ?? ""],
  },
};

/** The user's package manager settings, cut down to where packages come from and how cautiously they are installed. */
interface RegistrySettings {
  /** By their usual paths below the home, where they rank between the system's settings and the project's. */
  readonly files: Readonly<Record<string, string>>;
  /** The certificate files that they name. */
  readonly certificates: readonly string[];
}

export function registrySettings(userHome: string, env: Env): RegistrySettings {
  const copies = Object.entries(COPIES).flatMap(([name, { format, keeps, write }]) => {
    const own = readSettings(format, { userHome, env }).filter(({ scope }) => scope === "user");
    const entries = Object.entries(valuesInForce(own)).filter(keeps);
    return entries.length > 0 ? [{ name, entries, text: `${withoutCredentials(write(entries).join("\n"))}\n` }] : [];
  });
  return {
    files: Object.fromEntries(copies.map(({ name, text }) => [name, text])),
    certificates: copies.flatMap(({ entries }) =>
      entries.flatMap(([key, value]) => (CERTIFICATE_KEYS.test(key) ? scalarText(value) : [])),
    ),
  };
}

/** A table without the logins in it, at any depth, and without the programs that would look one up. */
function withoutLogins(table: Table): Table {
  const kept = Object.entries(table).filter(([key]) => !LOGIN_KEYS.test(key));
  return Object.fromEntries(kept.map(([key, value]) => [key, isTable(value) ? withoutLogins(value) : value]));
}

/** Yarn's scopes with only their servers, since a scope's token lies beside its server. */
function serversOf(scopes: unknown): Record<string, unknown> {
  const servers = Object.entries(isTable(scopes) ? scopes : {}).flatMap(([scope, settings]) =>
    isTable(settings) ? [[scope, { npmRegistryServer: settings.npmRegistryServer }]] : [],
  );
  return Object.fromEntries(servers);
}
