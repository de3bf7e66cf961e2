// Which registries npm and its kin would use, and how they would connect.

import { defaultUrl } from "registry-url";
import { parseSwitch } from "../../../config/values.ts";
import type { Table } from "../../../platform/data.ts";
import { isTable, scalarText } from "../../../platform/data.ts";
import { fnmatch } from "../../../platform/fnmatch.ts";
import type { RegistryAccess, TlsSettings } from "../access.ts";
import { optionValues, pemSources, proxiesIn, tablesIn, textsIn, unreadIn } from "../access.ts";
import type { SettingsFormat, SettingsPlace } from "../settings.ts";
import { readSettings, valuesInForce } from "../settings.ts";
import {
  BUN_SETTINGS,
  NPM_SETTINGS,
  NPMRC_SETTINGS,
  PNPM_SETTINGS,
  YARN_1_SETTINGS,
  YARN_SETTINGS,
} from "./settings.ts";

/** Where npm goes when no setting names a registry. */
export const NPM_REGISTRY: string = defaultUrl;
export const YARN_REGISTRY = "https://registry.yarnpkg.com/";
const PUBLIC_REGISTRIES: readonly string[] = [NPM_REGISTRY, YARN_REGISTRY];
const REGISTRY_KEY = /^(?:config\.)?(?:(?:@[^:]+:)?registry|reg)$/;

/** The access of a manager whose keys are npm's. Each later format outranks the one before. */
function npmLike(agent: RegExp, place: SettingsPlace, ...formats: SettingsFormat[]): RegistryAccess {
  const { env, args } = place;
  // An option names the user's file as a variable would.
  const userconfig = optionValues(args, /^userconfig$/).at(-1);
  const own = userconfig ? { ...place, env: { ...env, npm_config_userconfig: userconfig } } : place;
  const layers = formats.flatMap((format) => readSettings(format, own));
  const settings = valuesInForce(layers);
  const setting = (...keys: string[]): string | undefined =>
    [
      ...optionValues(args, new RegExp(`^(?:${keys.join("|")})$`)).toReversed(),
      ...keys.flatMap((key) => textsIn(settings[key], env)),
    ].find((value) => value !== "null" && value !== "false");
  const { http_proxy, https_proxy, no_proxy } = proxiesIn(env);
  const proxy = setting("https-proxy", "proxy") ?? https_proxy;
  const isStrict =
    scalarText(settings["strict-ssl"]) !== "false" &&
    !args?.some((arg) => /^--(?:no-strict-ssl|strict-ssl=false)$/.test(arg));
  return {
    ecosystem: "npm",
    agent,
    settings,
    unread: unreadIn(layers),
    registries: [
      ...optionValues(args, REGISTRY_KEY),
      ...layers.flatMap(({ values }) => registriesIn(values)).flatMap((value) => textsIn(value, env)),
      ...textsIn(env.COREPACK_NPM_REGISTRY),
      ...PUBLIC_REGISTRIES,
    ],
    proxies: {
      https_proxy: proxy,
      http_proxy: setting("http-proxy") ?? proxy ?? http_proxy,
      no_proxy: [...textsIn([settings.noproxy, settings["no-proxy"]], env), no_proxy].join(","),
    },
    tlsFor(url) {
      // Of `//host/path/:key`, the longest path that the URL lies under counts.
      const ofRegistry = (key: string): unknown =>
        Object.entries(settings)
          .filter(
            ([name]) =>
              name.endsWith(`:${key}`) && `//${url.host}${url.pathname}`.startsWith(name.slice(0, -key.length - 1)),
          )
          .sort(([a], [b]) => b.length - a.length)[0]?.[1];
      const identity = [ofRegistry("certfile") ?? settings.cert, ofRegistry("keyfile") ?? settings.key];
      return {
        roots: pemSources(ofRegistry("cafile") ?? setting("cafile") ?? settings.ca, place),
        extraRoots: pemSources(env.NODE_EXTRA_CA_CERTS, place),
        isUnverified: !isStrict,
        identity: pemSources(identity, place),
      };
    },
  };
}

/** The registries in npm's keys, in pnpm's `registries` and in Bun's `scopes`, where each may be a table with a `url`. */
export function registriesIn(values: Table): unknown[] {
  const keyed = Object.entries(values).flatMap(([key, value]) => (REGISTRY_KEY.test(key) ? [value] : []));
  const listed = [values.registries, values.scopes].filter(isTable).flatMap((table) => Object.entries(table).flat());
  return [...keyed, ...listed].map((value) => (isTable(value) ? value.url : value));
}

export const npmAccess = (place: SettingsPlace): RegistryAccess => npmLike(/^npm\//, place, NPM_SETTINGS);

/** For pnpm 12 a `cafile` adds to the usual authorities, where for npm it replaces them. */
export function pnpmAccess(place: SettingsPlace): RegistryAccess {
  const access = npmLike(/^pnpm\//, place, PNPM_SETTINGS);
  const tlsFor = (url: URL): TlsSettings => {
    const { roots = [], extraRoots = [], ...rest } = access.tlsFor(url);
    return { ...rest, extraRoots: [...roots, ...extraRoots, ...pemSources(place.env.SSL_CERT_FILE, place)] };
  };
  return { ...access, tlsFor };
}

export const yarn1Access = (place: SettingsPlace): RegistryAccess =>
  npmLike(/^yarn\/1\./, place, NPM_SETTINGS, YARN_1_SETTINGS);

/** Bun takes its proxy from the usual variables first. */
export function bunAccess(place: SettingsPlace): RegistryAccess {
  const access = npmLike(/^Bun\//, place, NPMRC_SETTINGS, BUN_SETTINGS);
  const variables = Object.entries(proxiesIn(place.env)).filter(([name, value]) => value && name !== "all_proxy");
  return { ...access, proxies: { ...access.proxies, ...Object.fromEntries(variables) } };
}

/** Yarn 2 and later, which read neither npm's settings nor the usual proxy variables. */
export function yarnAccess(place: SettingsPlace): RegistryAccess {
  const { env } = place;
  const layers = readSettings(YARN_SETTINGS, place);
  const settings = valuesInForce(layers);
  const servers = layers.flatMap(({ values }) => [values, ...tablesIn(values.npmScopes)]);
  return {
    ecosystem: "npm",
    agent: /^got |^yarn\/(?!1\.)/,
    settings,
    unread: unreadIn(layers),
    registries: [...servers.flatMap(({ npmRegistryServer }) => textsIn(npmRegistryServer, env)), ...PUBLIC_REGISTRIES],
    proxies: { http_proxy: textsIn(settings.httpProxy, env)[0], https_proxy: textsIn(settings.httpsProxy, env)[0] },
    tlsFor({ hostname }) {
      const byHost = Object.entries(isTable(settings.networkSettings) ? settings.networkSettings : {});
      const own: Table = Object.assign(
        {},
        settings,
        ...byHost.flatMap(([glob, each]) => (fnmatch(glob)(hostname) ? [each] : [])),
      );
      return {
        roots: pemSources(own.httpsCaFilePath ?? own.caFilePath, place),
        extraRoots: pemSources(env.NODE_EXTRA_CA_CERTS, place),
        isUnverified: parseSwitch(settings.enableStrictSsl) === false,
        identity: pemSources([own.httpsCertFilePath, own.httpsKeyFilePath], place),
      };
    },
  };
}

export function denoAccess(place: SettingsPlace): RegistryAccess {
  const extraRoots = pemSources([place.env.DENO_CERT, place.env.NODE_EXTRA_CA_CERTS], place);
  return {
    ...npmLike(/^Deno\//, place, NPMRC_SETTINGS),
    proxies: proxiesIn(place.env),
    tlsFor: () => ({ extraRoots }),
  };
}
