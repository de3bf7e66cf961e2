// Which indexes pip, uv and their kin would use, and how they would connect.

import { delimiter, join } from "node:path";
import { parseSwitch } from "../../../config/values.ts";
import type { Table } from "../../../platform/data.ts";
import { isTable, scalarText, valueAt } from "../../../platform/data.ts";
import { statOf } from "../../../platform/paths.ts";
import { namesIn } from "../../../platform/read.ts";
import type { RegistryAccess } from "../access.ts";
import { listsHost, optionValues, pemSources, proxiesIn, tablesIn, textsIn, unreadIn } from "../access.ts";
import type { SettingsLayer, SettingsPlace } from "../settings.ts";
import { dashed, readSettings, valuesInForce } from "../settings.ts";
import { PIP_SETTINGS, POETRY_SETTINGS, pipOptions, SOURCE_SETTINGS, UV_SETTINGS } from "./settings.ts";

const PYPI_INDEX = "https://pypi.org/simple/";
const INDEX_KEY = /^(?:i|f|index|default-index|(?:extra-)?index-url|pypi-(?:url|mirror)|find-links)$/;

/** The words of a list, which pip and uv also take as one text with spaces. */
function wordsIn(...values: unknown[]): string[] {
  return values.flatMap((value) => textsIn(value)).flatMap((text) => text.trim().split(/\s+/));
}

/** The indexes that a manager's options and these tables name. uv's may be tables, or have a `name=` in front. */
export function indexesIn(tables: readonly Table[], { args, env }: Pick<SettingsPlace, "args" | "env">): string[] {
  const named = tables.flatMap((table) =>
    Object.entries(table).flatMap(([key, value]) => (INDEX_KEY.test(key) ? [value] : [])),
  );
  const urls = named.flat().map((value) => (isTable(value) ? value.url : value));
  const words = wordsIn(optionValues(args, INDEX_KEY), urls).flatMap((word) =>
    textsIn(word.replace(/^[\w.-]+=/, ""), env),
  );
  return [...words, PYPI_INDEX];
}

/** pip's options without their sections, since others than `[install]` may name an index too. */
export function pipSections(layers: readonly SettingsLayer[]): Table[] {
  return layers.flatMap(({ values }) =>
    Object.entries(values).map(([key, value]) => ({ [key.replace(/.*\./, "")]: value })),
  );
}

export function pipAccess(place: SettingsPlace): RegistryAccess {
  const { env, args } = place;
  const layers = readSettings(PIP_SETTINGS, place);
  const settings = pipOptions(layers);
  const setting = (key: string): string | undefined =>
    optionValues(args, new RegExp(`^${key}$`)).at(-1) ?? settings[key];
  const proxy = setting("proxy");
  return {
    ecosystem: "PyPI",
    agent: /^pip\//,
    settings,
    unread: unreadIn(layers),
    registries: indexesIn(pipSections(layers), place),
    proxies: proxy ? { all_proxy: proxy } : proxiesIn(env),
    tlsFor: (url) => ({
      // pip trusts these beside the system's store.
      extraRoots: pemSources([setting("cert"), env.REQUESTS_CA_BUNDLE, env.CURL_CA_BUNDLE, env.SSL_CERT_FILE], place),
      isUnverified: listsHost(wordsIn(settings["trusted-host"], optionValues(args, /^trusted-host$/)), url),
      identity: pemSources(setting("client-cert"), place),
    }),
  };
}

export function uvAccess(place: SettingsPlace): RegistryAccess {
  const { env, args } = place;
  const file = optionValues(args, /^config-file$/).at(-1);
  const layers = readSettings(UV_SETTINGS, file ? { ...place, env: { ...env, UV_CONFIG_FILE: file } } : place);
  const settings = valuesInForce(layers);
  const tables = layers.flatMap(({ values }) => [values, values.pip]).filter(isTable);
  const insecure = tables.flatMap((table) => [table["allow-insecure-host"], table["insecure-host"]]);
  const folders = (env.SSL_CERT_DIR ?? "").split(delimiter).filter((folder) => statOf(folder)?.isDirectory());
  return {
    ecosystem: "PyPI",
    agent: /^uv\//,
    settings,
    unread: unreadIn(layers),
    registries: indexesIn(tables, place),
    proxies: proxiesIn(env),
    tlsFor: (url) => ({
      roots: pemSources(
        [env.SSL_CERT_FILE, folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))],
        place,
      ),
      isUnverified: listsHost(wordsIn(insecure, optionValues(args, /^(?:allow-insecure|trusted)-host$/)), url),
      identity: pemSources(env.SSL_CLIENT_CERT, place),
    }),
  };
}

export function poetryAccess(place: SettingsPlace): RegistryAccess {
  const { env } = place;
  const layers = readSettings(POETRY_SETTINGS, place);
  const settings = valuesInForce(layers);
  const sources = tablesIn(settings.source);
  return {
    ecosystem: "PyPI",
    agent: /^poetry\//,
    settings,
    unread: unreadIn(layers),
    registries: [...sources.flatMap(({ url }) => textsIn(url)), PYPI_INDEX],
    proxies: proxiesIn(env),
    tlsFor({ origin }) {
      const name = scalarText(sources.find(({ url }) => URL.parse(scalarText(url))?.origin === origin)?.name ?? "PyPI");
      const cert = poetryCertificate(settings, name, "cert");
      const isSwitch = parseSwitch(cert) !== undefined;
      return {
        roots: pemSources((isSwitch ? undefined : cert) ?? env.REQUESTS_CA_BUNDLE ?? env.CURL_CA_BUNDLE, place),
        isUnverified: parseSwitch(cert) === false,
        identity: pemSources(poetryCertificate(settings, name, "client-cert"), place),
      };
    },
  };
}

/** What Poetry's `certificates.SOURCE.KEY` is, by a variable or in a file. */
export function poetryCertificate(settings: Table, source: string, key: "cert" | "client-cert"): unknown {
  return (
    settings[dashed(`certificates-${source.replaceAll(".", "-")}-${key}`)] ??
    valueAt(settings, "certificates", source, key)
  );
}

/** PDM and Pipenv. */
export function sourcesAccess(place: SettingsPlace): RegistryAccess {
  const { env } = place;
  const layers = readSettings(SOURCE_SETTINGS, place);
  const sources = layers.flatMap(({ values }) => [
    ...tablesIn(values.source),
    ...tablesIn([values.pypi]),
    ...tablesIn(values.pypi),
  ]);
  return {
    ecosystem: "PyPI",
    agent: /^pdm\//,
    settings: valuesInForce(layers),
    unread: unreadIn(layers),
    registries: indexesIn([{ index: sources }], place),
    proxies: proxiesIn(env),
    tlsFor({ origin }) {
      const own = sources.filter(({ url }) => URL.parse(textsIn(url, env)[0] ?? "")?.origin === origin);
      return {
        extraRoots: pemSources([own.map(({ ca_certs }) => ca_certs), env.REQUESTS_CA_BUNDLE, env.SSL_CERT_FILE], place),
        isUnverified: own.some(({ verify_ssl }) => parseSwitch(verify_ssl) === false),
      };
    },
  };
}
