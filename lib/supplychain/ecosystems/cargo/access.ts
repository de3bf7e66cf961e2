// Which registries Cargo would use, and how it would connect.

import { join } from "node:path";
import { parse as parseIni } from "ini";
import { check, isTable, parseToml, TableSchema } from "../../../platform/data.ts";
import type { RegistryAccess } from "../access.ts";
import { optionValues, pemSources, proxiesIn, tablesIn, textsIn, unreadIn } from "../access.ts";
import type { SettingsFormat, SettingsPlace } from "../settings.ts";
import { configHome, projectFiles, readSettings, valuesInForce, variablesMatching } from "../settings.ts";

export function cargoHome({ env, userHome }: SettingsPlace): string {
  return env.CARGO_HOME || join(userHome, ".cargo");
}

/** Cargo merges its tables key by key, so each of `[http]`'s is read as `http-KEY`, as its variable spells it. */
export const CARGO_SETTINGS: SettingsFormat = {
  files(place) {
    const home = cargoHome(place);
    return [
      ["user", join(home, "config.toml"), join(home, "config")],
      ["project", ...projectFiles(place, [".cargo/config.toml", ".cargo/config"])],
    ];
  },
  parse(text) {
    const data = check(TableSchema, parseToml(text));
    const http = Object.entries(isTable(data.http) ? data.http : {});
    return { ...data, ...Object.fromEntries(http.map(([key, value]) => [`http-${key}`, value])) };
  },
  variables: (env) => variablesMatching(env, /^CARGO_(.+)/),
};

/** git's `[http]` sections, whose proxy Cargo falls back on. Those for single URLs count only for their certificates. */
export const GIT_SETTINGS: SettingsFormat = {
  files: (place) => [
    ["system", "/etc/gitconfig"],
    ["user", join(configHome(place), "git/config"), join(place.userHome, ".gitconfig")],
  ],
  parse: (text) => ({
    ...check(TableSchema, parseIni(text).http ?? {}),
    certificates: [...text.matchAll(/^\s*sslCAInfo\s*=\s*"?([^"\n]*[^"\s])/gim)].map(([, path]) => path),
  }),
  variables: () => ({}),
};

export function cargoAccess(place: SettingsPlace): RegistryAccess {
  const { env, args } = place;
  const layers = readSettings(CARGO_SETTINGS, place);
  const settings = valuesInForce(layers);
  const indexes = layers.flatMap(({ values }) => [
    ...[...tablesIn(values.registries), ...tablesIn(values.source)].map(({ index, registry }) => index ?? registry),
    ...Object.entries(values).flatMap(([key, value]) => (/^registries-.+-index$/.test(key) ? [value] : [])),
  ]);
  const given = optionValues(args, /^(?:index|config)$/).flatMap((value) => value.match(/sparse\+[^\s"']+/g) ?? []);
  const [proxy] = textsIn([settings["http-proxy"], valuesInForce(readSettings(GIT_SETTINGS, place)).proxy]);
  return {
    ecosystem: "crates.io",
    agent: /^cargo[ /]/,
    settings,
    unread: unreadIn(layers),
    // An index that is no sparse one is a git repository, which is not filtered.
    registries: [
      ...[...given, ...textsIn(indexes)].flatMap((url) => /^sparse\+(.+)/.exec(url)?.[1] ?? []),
      "https://index.crates.io/",
    ],
    proxies: proxy ? { all_proxy: proxy, no_proxy: proxiesIn(env).no_proxy } : proxiesIn(env),
    tlsFor: () => ({ extraRoots: pemSources([settings["http-cainfo"], env.SSL_CERT_FILE], place) }),
  };
}
