// The logins of npm and its kin.

import type { Table } from "../../../platform/data.ts";
import { isTable } from "../../../platform/data.ts";
import type { Env } from "../../../platform/env.ts";
import { tablesIn, textsIn } from "../access.ts";
import type { Login, LoginSource } from "../logins.ts";
import { addressLogin, fromBase64, pairLogin, passwordLogin, tokenLogin } from "../logins.ts";
import type { SettingsLayer } from "../settings.ts";
import { valuesInForce } from "../settings.ts";
import { NPM_REGISTRY, registriesIn, YARN_REGISTRY } from "./access.ts";
import {
  BUN_SETTINGS,
  NPM_SETTINGS,
  NPMRC_SETTINGS,
  PNPM_SETTINGS,
  YARN_1_SETTINGS,
  YARN_SETTINGS,
} from "./settings.ts";

/** The logins in npm's keys. Those without a `//HOST/PATH:` in front are for the main registry. */
function npmLogins(layers: readonly SettingsLayer[], env: Env): Login[] {
  const settings = valuesInForce(layers);
  const under = (prefix: string, scope: string): Login[] => {
    const text = (key: string): string | undefined => textsIn(settings[prefix + key], env)[0];
    return [
      ...tokenLogin(scope, text("_authToken")),
      ...pairLogin(scope, fromBase64(text("_auth"))),
      ...(text("_password") ? passwordLogin(scope, text("username"), fromBase64(text("_password"))) : []),
    ];
  };
  const prefixes = new Set(Object.keys(settings).flatMap((key) => /^\/\/.+:/.exec(key) ?? []));
  return [
    ...[...prefixes].flatMap((prefix) => under(prefix, textsIn(prefix.slice(0, -1), env)[0] ?? "")),
    ...textsIn(registriesIn(settings), env).flatMap(addressLogin),
    ...under("", textsIn(settings.registry, env)[0] ?? NPM_REGISTRY),
  ];
}

/** Bun's own, where a registry may be a table, and a variable needs no braces. */
function bunLogins(layers: readonly SettingsLayer[], env: Env): Login[] {
  const text = (value: unknown): string | undefined =>
    textsIn(typeof value === "string" ? value.replace(/^\$(\w+)$/, `$\{$1}`) : value, env)[0];
  const { registry, scopes, token } = valuesInForce(layers);
  const main = text(isTable(registry) ? registry.url : registry) ?? NPM_REGISTRY;
  const of = (table: Table): Login[] => {
    const url = text(table.url) ?? main;
    return [
      ...tokenLogin(url, text(table.token)),
      ...passwordLogin(url, text(table.username), text(table.password)),
      ...addressLogin(url),
    ];
  };
  return [...byOwner(scopes, of), ...[{ token }, ...tablesIn([registry])].flatMap(of), ...npmLogins(layers, env)];
}

function yarnLogins(layers: readonly SettingsLayer[], env: Env): Login[] {
  const settings = valuesInForce(layers);
  const serverOf = (table: Table): string =>
    textsIn([table.npmRegistryServer, settings.npmRegistryServer], env)[0] ?? YARN_REGISTRY;
  const of = (table: Table, server = serverOf(table)): Login[] => {
    const [pair = ""] = textsIn(table.npmAuthIdent, env);
    return [
      ...tokenLogin(server, textsIn(table.npmAuthToken, env)[0]),
      ...pairLogin(server, pair.includes(":") ? pair : fromBase64(pair)),
    ];
  };
  // Yarn merges these two tables across its files.
  const merged = (key: string): Table => Object.assign({}, ...tablesIn(layers.map(({ values }) => values[key])));
  return [
    ...byOwner(merged("npmScopes"), of),
    ...Object.entries(merged("npmRegistries")).flatMap(([server, own]) => (isTable(own) ? of(own, server) : [])),
    ...[settings, ...tablesIn(merged("npmScopes"))].flatMap((table) => of(settings, serverOf(table))),
  ];
}

function byOwner(scopes: unknown, read: (table: Table) => Login[]): Login[] {
  return Object.entries(isTable(scopes) ? scopes : {}).flatMap(([name, table]) =>
    isTable(table) ? read(table).map((login) => ({ ...login, owner: name.replace(/^@?/, "@") })) : [],
  );
}

/** Yarn and pnpm stop at a `${VAR}` that is not set. */
function variablesIn(layers: readonly SettingsLayer[]): string[] {
  const tables = layers.flatMap(({ values }) => [
    values,
    ...[values.npmScopes, values.npmRegistries].flatMap(tablesIn),
  ]);
  const values = tables.flatMap(Object.values).filter((value) => typeof value === "string");
  return values.flatMap((value) => /^\$\{(\w+)\}$/.exec(value)?.[1] ?? []);
}

const NPM_LIKE = { read: npmLogins, demands: variablesIn } as const;

export const NPM_LOGINS: LoginSource = { ...NPM_LIKE, formats: [NPM_SETTINGS] };
export const PNPM_LOGINS: LoginSource = { ...NPM_LIKE, formats: [PNPM_SETTINGS] };
export const YARN_1_LOGINS: LoginSource = { ...NPM_LIKE, formats: [NPM_SETTINGS, YARN_1_SETTINGS] };
export const DENO_LOGINS: LoginSource = { ...NPM_LIKE, formats: [NPMRC_SETTINGS] };
export const BUN_LOGINS: LoginSource = { formats: [NPMRC_SETTINGS, BUN_SETTINGS], read: bunLogins };
export const YARN_LOGINS: LoginSource = {
  formats: [YARN_SETTINGS],
  read: yarnLogins,
  demands: (layers) => [
    ...variablesIn(layers),
    ...(valuesInForce(layers).npmAlwaysAuth ? ["YARN_NPM_AUTH_TOKEN"] : []),
  ],
};
