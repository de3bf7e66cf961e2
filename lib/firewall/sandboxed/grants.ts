// Which registries an install in a sandbox may read, and with whose login. The checkout has a say in the first only.

import { ownSecretKind } from "../../guards/env/own-secrets.ts";
import type { Env } from "../../platform/env.ts";
import { isWithin } from "../../platform/paths.ts";
import type { TlsSettings } from "../../supplychain/ecosystems/access.ts";
import { textsIn } from "../../supplychain/ecosystems/access.ts";
import type { Login } from "../../supplychain/ecosystems/logins.ts";
import { addressLogin } from "../../supplychain/ecosystems/logins.ts";
import type { SettingsLayer, SettingsPlace } from "../../supplychain/ecosystems/settings.ts";
import { readSettings } from "../../supplychain/ecosystems/settings.ts";
import type { Ecosystem } from "../../supplychain/package.ts";
import type { ManagerUse } from "../managers.ts";
import { PROTOCOLS } from "../protocols/table.ts";
import { registryAt } from "../registries.ts";
import { looksLikeRegistry } from "./reads.ts";

/** One registry that may be read. */
export interface Grant {
  /** Ends in a slash. */
  readonly url: URL;
  readonly ecosystem: Ecosystem;
  /** Whether it is only the host that a public registry keeps its files on. */
  readonly isForFiles: boolean;
  /** Whether the user's own settings or the command name its origin, and not only the project. It may then be private. */
  readonly isOwn: boolean;
  /** The likeliest first. */
  readonly logins: readonly Login[];
  /** Whether the manager would have sent it a login that hermes does not. */
  readonly isWithheld: boolean;
  /** How a connection that carries a login is secured. The project cannot loosen that for one of the user's registries. */
  readonly tlsFor: (url: URL) => TlsSettings;
}

/** The user's side of a sandbox. */
export interface Outside {
  /** hermes' own environment, secrets and all. */
  readonly env: Env;
  /** The folder whose files are not trusted. */
  readonly project: string;
  /** `security.firewall.registries`. */
  readonly vouched: readonly string[];
  /** The indexes that requirements files name, as they are written. */
  readonly indexes: readonly string[];
}

/** What stands in a sandbox where a manager demands a token. */
export const STAND_IN = "hermes-adds-the-token";

/** A project chooses these names, so none may be one that steers a program, such as LD_LIBRARY_PATH. */
const HOLDS_A_LOGIN = /(?:TOKEN|AUTH|IDENT|PASS|PASSWORD|SECRET|KEY|PAT|USER|USERNAME)(?:_[A-Z\d]+)?$/i;

export function grantsOf(use: ManagerUse, outside: Outside): Grant[] {
  const { client, access, place } = use;
  const { ecosystem } = access;
  const user = { userHome: place.userHome, env: outside.env, distrusted: outside.project };
  const usersAccess = client.access(user);
  const indexes = ecosystem === "PyPI" ? outside.indexes : [];
  const { ofUser, ofFiles, inForce } = loginsOf(use, user, indexes);

  const vouched = urlsOf(outside.vouched);
  const named = [...urlsOf(usersAccess.registries), ...vouched];
  const trusted = new Set([...named, ...ofUser.flatMap(scopeOf)].map(({ origin }) => origin));
  const typed = urlsOf(client.access({ ...user, env: {}, args: place.args }).registries);
  const all = [...urlsOf([...access.registries, ...textsIn(indexes, place.env)]), ...named];
  const fileHosts = PROTOCOLS.flatMap((protocol) => Object.entries(protocol.fileHosts)).flatMap(([host, registry]) =>
    all.some(({ href }) => href === registry) ? host : [],
  );

  return [...new Map([...all, ...urlsOf(fileHosts)].map((url) => [url.href, url])).values()].map((url) => {
    const isFor = (login: Login): boolean => covers(login, url);
    const isTrusted = trusted.has(url.origin);
    const isMoved = ({ secret }: Login): boolean =>
      !vouched.some(({ origin }) => origin === url.origin) &&
      ofUser.some((own) => own.secret === secret) &&
      !ofUser.some((own) => own.secret === secret && isFor(own));
    // A login for a whole server must not let the project pass off any part of it as a registry.
    const isRegistry = (login: Login): boolean =>
      [...named, ...[...ofUser, ...ofFiles].filter(({ secret }) => secret === login.secret).flatMap(scopeOf)].some(
        ({ host, pathname }) => host === url.host && pathname === url.pathname,
      ) || looksLikeRegistry({ url, ecosystem });
    const offered = isTrusted
      ? [...inForce.filter((login) => !isMoved(login)), ...ofFiles, ...ofUser]
      : ofFiles.filter(() => url.protocol === "https:");
    const logins = offered.filter((login) => isFor(login) && isRegistry(login)).sort(narrowestFirst);
    return {
      url,
      ecosystem,
      isForFiles: fileHosts.includes(url.origin),
      isOwn: isTrusted || typed.some(({ origin }) => origin === url.origin),
      logins,
      isWithheld: logins.length === 0 && inForce.some(isFor),
      tlsFor: (isTrusted ? usersAccess : access).tlsFor,
    };
  });
}

/** A manager's logins, by who decided where each goes. */
function loginsOf(
  { client: { logins: source }, place }: ManagerUse,
  user: SettingsPlace & { readonly distrusted: string },
  indexes: readonly string[],
): Record<"ofUser" | "ofFiles" | "inForce", Login[]> {
  const layersAt = (at: SettingsPlace): SettingsLayer[] => source.formats.flatMap((format) => readSettings(format, at));
  const layers = layersAt({ ...place, env: user.env });
  const lent = Object.fromEntries(Object.entries(user.env).filter(([name]) => !ownSecretKind(name)));
  const isProjects = ({ scope, path }: SettingsLayer): boolean =>
    scope === "project" || isWithin(path ?? "", user.distrusted);
  return {
    ofUser: source.read(layersAt(user), user.env),
    // A project's file that spells out both a login and its registry gives nothing of the user's away.
    ofFiles: layers.filter(isProjects).flatMap((layer) => {
      const filled = source.read([layer], lent).map(({ authorization }) => authorization);
      return source.read([layer], {}).filter(({ authorization }) => filled.includes(authorization));
    }),
    inForce: [...textsIn(indexes, lent).flatMap(addressLogin), ...source.read(layers, lent)],
  };
}

/** A harmless value for each variable in which a manager would miss its token. */
export function standInsFor({ client: { logins: source }, place }: ManagerUse, { env }: Outside): Env {
  const layers = source.formats.flatMap((format) => readSettings(format, { ...place, env }));
  const names = (source.demands?.(layers) ?? []).filter((name) => HOLDS_A_LOGIN.test(name) && !place.env[name]);
  return Object.fromEntries(names.map((name) => [name, STAND_IN]));
}

function urlsOf(addresses: readonly string[]): URL[] {
  return addresses.flatMap((address) => registryAt(address)).map(({ url }) => url);
}

/** A scope without a scheme vouches for https alone. */
function scopeOf({ scope }: Login): URL[] {
  return urlsOf([scope.replace(/^\/\//, "https://")]);
}

function covers({ scope }: Login, registry: URL): boolean {
  return urlsOf([scope.replace(/^(?=\/\/)/, registry.protocol)]).some(({ href }) => registry.href.startsWith(href));
}

function narrowestFirst(a: Login, b: Login): number {
  const depthOf = (login: Login): number => scopeOf(login)[0]?.pathname.length ?? 0;
  return depthOf(b) - depthOf(a);
}
