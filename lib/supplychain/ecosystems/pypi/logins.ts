// The logins of pip and its kin: in an index's address, under its name, or in .netrc.

import { join } from "node:path";
import type { Table } from "../../../platform/data.ts";
import { isTable, scalarText, valueAt } from "../../../platform/data.ts";
import type { Env } from "../../../platform/env.ts";
import { tablesIn, textsIn } from "../access.ts";
import type { Login, LoginSource } from "../logins.ts";
import { addressLogin, passwordLogin } from "../logins.ts";
import type { SettingsFormat, SettingsLayer } from "../settings.ts";
import { dashed, valuesInForce } from "../settings.ts";
import { indexesIn, pipSections } from "./access.ts";
import { PIP_SETTINGS, POETRY_SETTINGS, SOURCE_SETTINGS, UV_SETTINGS } from "./settings.ts";

const NETRC_SETTINGS: SettingsFormat = {
  files: ({ env, userHome }) => [["user", env.NETRC || join(userHome, ".netrc")]],
  parse: (text) => ({ machines: machinesIn(text) }),
  variables: () => ({}),
};

/** The `default` entry has no machine, so that it is sent to none. */
function machinesIn(text: string): Table[] {
  const words = [...text.replace(/^\s*#.*/gm, "").matchAll(/"((?:\\.|[^"\\])*)"|\S+/g)]
    .map(([word, quoted]) => quoted?.replace(/\\(.)/g, "$1") ?? word)
    .values();
  const machines: Table[] = [];
  for (const word of words) {
    if (word === "machine" || word === "default") machines.push({});
    if (/^(?:machine|login|password|account)$/.test(word))
      Object.assign(machines.at(-1) ?? {}, { [word]: words.next().value });
  }
  return machines;
}

/** The logins in these addresses, and .netrc's. A machine's is for its usual port, and for those that the addresses name. */
function indexLogins(addresses: readonly string[], layers: readonly SettingsLayer[]): Login[] {
  const urls = addresses.flatMap((address) => URL.parse(address) ?? []);
  const ofMachines = tablesIn(valuesInForce(layers).machines).flatMap(({ machine, login, password }) => {
    const scopes = textsIn(machine).flatMap((host) => [
      ...urls.flatMap(({ hostname, origin }) => (hostname === host.toLowerCase() ? origin : [])),
      `//${host}`,
    ]);
    return scopes.flatMap((scope) => passwordLogin(scope, scalarText(login ?? ""), scalarText(password ?? "")));
  });
  // An address with only a user's name leaves the password to .netrc.
  const { whole = [], partial = [] } = Object.groupBy(urls, ({ password }) => (password ? "whole" : "partial"));
  const inAddress = ({ href }: URL): Login[] => addressLogin(href);
  return [...whole.flatMap(inAddress), ...ofMachines, ...partial.flatMap(inAddress)];
}

/** The logins of indexes that have names. `find` gives the `username` or `password` for a name as a variable spells it. */
function namedLogins(indexes: readonly Table[], find: (name: string, key: string, given: string) => unknown): Login[] {
  return indexes.flatMap(({ name, url }) => {
    const given = scalarText(name);
    const text = (key: string): string => scalarText(find(dashed(given.replace(/\W/g, "_")), key, given) ?? "");
    return passwordLogin(scalarText(url), text("username"), text("password"));
  });
}

function uvLogins(layers: readonly SettingsLayer[], env: Env): Login[] {
  const settings = valuesInForce(layers);
  const tables = layers.flatMap(({ values }) => [values, values.pip]).filter(isTable);
  const inVariables = textsIn([settings.index, settings["default-index"]])
    .flatMap((text) => [...text.matchAll(/(?<!\S)([\w.-]+)=(\S+)/g)])
    .map(([, name, url]) => ({ name, url }));
  const indexes = [...inVariables, ...tables.flatMap(({ index }) => tablesIn(index))];
  return [
    ...namedLogins(indexes, (name, key) => settings[`index-${name}-${key}`]),
    ...indexLogins(indexesIn(tables, { env }), layers),
  ];
}

function poetryLogins(layers: readonly SettingsLayer[]): Login[] {
  const settings = valuesInForce(layers);
  const sources = tablesIn(settings.source);
  const find = (name: string, key: string, given: string): unknown =>
    settings[`http-basic-${name}-${key}`] ?? valueAt(settings, "http-basic", given, key);
  return [...namedLogins(sources, find), ...indexLogins(textsIn(sources.map(({ url }) => url)), layers)];
}

export const PIP_LOGINS: LoginSource = {
  formats: [PIP_SETTINGS, NETRC_SETTINGS],
  read: (layers, env) => indexLogins(indexesIn(pipSections(layers), { env }), layers),
};
export const UV_LOGINS: LoginSource = { formats: [UV_SETTINGS, NETRC_SETTINGS], read: uvLogins };
export const POETRY_LOGINS: LoginSource = { formats: [POETRY_SETTINGS, NETRC_SETTINGS], read: poetryLogins };
export const SOURCE_LOGINS: LoginSource = {
  formats: [SOURCE_SETTINGS, NETRC_SETTINGS],
  read: (layers, env) =>
    indexLogins(indexesIn([{ index: layers.flatMap(({ values }) => tablesIn(values.source)) }], { env }), layers),
};
