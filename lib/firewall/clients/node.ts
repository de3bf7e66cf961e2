// npm and its kin. A proxy in a settings file beats the plain variables, so most need variables of their own.

import { basename, join } from "node:path";
import { parseSwitch } from "../../config/values.ts";
import { isTable, valueAt } from "../../platform/data.ts";
import type { Env } from "../../platform/env.ts";
import type { RegistryAccess } from "../../supplychain/ecosystems/access.ts";
import { namedPaths, pemSources } from "../../supplychain/ecosystems/access.ts";
import {
  bunAccess,
  denoAccess,
  npmAccess,
  pnpmAccess,
  yarn1Access,
  yarnAccess,
} from "../../supplychain/ecosystems/npm/access.ts";
import {
  BUN_LOGINS,
  DENO_LOGINS,
  NPM_LOGINS,
  PNPM_LOGINS,
  YARN_1_LOGINS,
  YARN_LOGINS,
} from "../../supplychain/ecosystems/npm/logins.ts";
import type { Client, SteeringContext } from "./client.ts";
import { entriesIn, generalTrust, keysMatching } from "./client.ts";

const NO_HOST = "none.invalid";

const NPM_BYPASS_OPTIONS = /^--(?:(?:https?-)?proxy|no-?proxy|no-https-proxy|prefer-offline|offline)\b/;

export const NPM_CLIENT: Client = {
  access: npmAccess,
  logins: NPM_LOGINS,
  variables: (context) => npmVariablesUnder("npm_config_", context),
  refresh: () => ({ variables: { npm_config_prefer_online: "true", npm_config_prefer_offline: "false" } }),
  runnerTrees: ({ settings }, place) => entriesIn(join(namedPaths(settings.cache ?? "~/.npm", place)[0] ?? "", "_npx")),
  bypasses: ({ settings }) => (parseSwitch(settings.offline) ? ["offline"] : []),
  bypassOptions: NPM_BYPASS_OPTIONS,
  trustOption: "cafile",
};

export const PNPM_CLIENT: Client = {
  access: pnpmAccess,
  logins: PNPM_LOGINS,
  variables: (context) => ({
    ...npmVariablesUnder("pnpm_config_", context),
    pnpm_config_http_proxy: context.proxy,
    pnpm_config_no_proxy: context.noProxy || NO_HOST,
    // Before version 11 it reads only npm's variables. npm warns of these two, so they are set only against a setting.
    ...ownAuthorities("npm_config_cafile", context),
    ...("no-proxy" in context.access.settings && { npm_config_no_proxy: context.noProxy || NO_HOST }),
    ...("http-proxy" in context.access.settings && { npm_config_http_proxy: context.proxy }),
  }),
  // Its store must stay where it is: an installed project refuses another.
  refresh: (_, { args }, scratch) => ({
    variables: scratch ? { pnpm_config_cache_dir: scratch, ...(args && { npm_config_cache_dir: scratch }) } : {},
  }),
  bypassOptions: /^--(?:config\.)?(?:(?:https?-)?proxy|no-?proxy|offline|cache-dir)\b/,
  distrusts: keysMatching(/^\/\/.*:ca(?:file)?$/),
};

export const YARN_1_CLIENT: Client = {
  access: yarn1Access,
  logins: YARN_1_LOGINS,
  variables: (context) => ownAuthorities("npm_config_cafile", context),
  bypassOptions: NPM_BYPASS_OPTIONS,
};

export const YARN_CLIENT: Client = {
  access: yarnAccess,
  logins: YARN_LOGINS,
  variables: (context) => ({
    YARN_HTTP_PROXY: context.proxy,
    YARN_HTTPS_PROXY: context.proxy,
    ...ownAuthorities(
      "caFilePath" in context.access.settings ? "YARN_CA_FILE_PATH" : "YARN_HTTPS_CA_FILE_PATH",
      context,
    ),
  }),
  // A new global folder would fetch every file again, and Plug'n'Play would point into it.
  refresh: ({ settings }, place, scratch) => {
    const usual = place.env.XDG_DATA_HOME
      ? join(place.env.XDG_DATA_HOME, "yarn/berry")
      : join(place.userHome, ".yarn/berry");
    const [folder = usual] = namedPaths(settings.globalFolder, place);
    return { stale: scratch && !parseSwitch(settings.enableOfflineMode) ? [join(folder, "metadata/npm")] : [] };
  },
  bypasses: (access) => [
    ...yarnNetworkKeys(/Proxy$/)(access),
    ...(parseSwitch(access.settings.enableOfflineMode) ? ["enableOfflineMode"] : []),
  ],
  distrusts: yarnNetworkKeys(/aFilePath$/),
};

export const BUN_CLIENT: Client = {
  access: bunAccess,
  logins: BUN_LOGINS,
  refresh: () => ({ variables: { BUN_MANIFEST_CACHE: "0" } }),
  runnerTrees: ({ settings }, place) => {
    const { env } = place;
    const own = `bunx-${process.getuid?.()}`;
    const usual = join(
      env.BUN_INSTALL || (env.XDG_CACHE_HOME ? join(env.XDG_CACHE_HOME, ".bun") : "~/.bun"),
      "install/cache",
    );
    const caches = namedPaths([env.BUN_INSTALL_CACHE_DIR, valueAt(settings, "cache", "dir"), usual], place);
    // Older releases keep them in the temp folder. A scoped package's tree lies one folder deeper.
    const trees = [
      ...entriesIn(...caches.map((cache) => join(cache, `.${own}`))),
      ...entriesIn(env.TMPDIR || "/tmp").filter((path) => basename(path).startsWith(`${own}-`)),
    ];
    return trees.flatMap((path) => (/(?:^|-)@[^@]+$/.test(basename(path)) ? entriesIn(path) : [path]));
  },
  bypassOptions: /^--(?:prefer-)?offline$/,
  trustOption: "cafile",
  distrusts: keysMatching(/^ca(?:file)?$/),
};

export const DENO_CLIENT: Client = {
  access: denoAccess,
  logins: DENO_LOGINS,
  variables: ({ place, trust }) => ({ DENO_CERT: trust.extra(pemSources(place.env.DENO_CERT, place)) }),
  bypassOptions: /^--cached-only$/,
};

/** A variable for a manager's own list of authorities, if it has one. Yarn is three times slower with a long list. */
function ownAuthorities(name: string, { access, trust }: SteeringContext): Env {
  const settings = generalTrust(access);
  const hasOwn = Boolean(settings.roots?.length || access.settings.cafile || access.settings.ca);
  return hasOwn ? { [name]: trust.whole(settings) } : {};
}

/** npm's proxy settings under a prefix. An empty variable counts as unset, and would let a file's list of exceptions win. */
function npmVariablesUnder(prefix: string, context: SteeringContext): Env {
  const { proxy, noProxy } = context;
  return {
    [`${prefix}proxy`]: proxy,
    [`${prefix}https_proxy`]: proxy,
    [`${prefix}noproxy`]: noProxy || NO_HOST,
    ...ownAuthorities(`${prefix}cafile`, context),
  };
}

/** Yarn's settings for single hosts that have one of these keys. */
function yarnNetworkKeys(pattern: RegExp): (access: RegistryAccess) => string[] {
  return ({ settings: { networkSettings } }) =>
    Object.entries(isTable(networkSettings) ? networkSettings : {}).flatMap(([host, own]) =>
      Object.keys(isTable(own) ? own : {}).flatMap((key) =>
        pattern.test(key) ? [`networkSettings.${host}.${key}`] : [],
      ),
    );
}
