import { resolve } from "node:path";
import { expandTilde } from "../../config/home.ts";
import type { Table } from "../../platform/data.ts";
import { isTable } from "../../platform/data.ts";
import type { Env } from "../../platform/env.ts";
import type { Ecosystem } from "../package.ts";
import type { SettingsLayer, SettingsPlace } from "./settings.ts";

/** Certificates or a key, as a setting gives them: a file's path, or the PEM text itself. */
export type PemSource = string;

/** How a manager would secure its connection to one registry. */
export interface TlsSettings {
  /** The only authorities that it trusts, if it was told any. */
  readonly roots?: readonly PemSource[];
  /** Authorities that it trusts beside the usual ones. */
  readonly extraRoots?: readonly PemSource[];
  readonly isUnverified?: boolean;
  /** Its client certificate, and the key if that is not in the same file. */
  readonly identity?: readonly PemSource[];
}

/** Which registries one package manager would use here, and through which proxy and with which certificates. */
export interface RegistryAccess {
  readonly ecosystem: Ecosystem;
  /** Matches its User-Agent. */
  readonly agent: RegExp;
  /** Its settings in force, without the command line's. Tokens are among them. */
  readonly settings: Table;
  /** Its settings files that could not be understood. */
  readonly unread: readonly string[];
  readonly registries: readonly string[];
  /** Its proxy settings, as the variables that would say the same. */
  readonly proxies: Env;
  readonly tlsFor: (url: URL) => TlsSettings;
}

/** The files that could not be understood. One that this user may not open is closed to the manager too. */
export function unreadIn(layers: readonly SettingsLayer[]): string[] {
  return layers.flatMap(({ path, problem }) => (path && problem && !/permission denied/i.test(problem) ? [path] : []));
}

/** The texts in a value that is one, or a list of them, with each `${VAR}` filled in. */
export function textsIn(value: unknown, env: Env = {}): string[] {
  const filled = (text: string): string =>
    text.replace(/\$\{(\w+)(?:\?|:?-([^}]*))?\}/g, (_, name: string, fallback = "") => env[name] || fallback);
  return [value].flat(2).flatMap((each) => (typeof each === "string" && filled(each)) || []);
}

/** The paths that a setting names, made absolute. */
export function namedPaths(value: unknown, { env, cwd = "", userHome }: SettingsPlace): string[] {
  return textsIn(value, env).map((text) => resolve(cwd, expandTilde(text, userHome)));
}

/** The certificates or keys that a setting names or holds. */
export function pemSources(value: unknown, place: SettingsPlace): PemSource[] {
  return textsIn(value, place.env).flatMap((text) =>
    text.includes("-----BEGIN") ? [text.replaceAll("\\n", "\n")] : namedPaths(text, place),
  );
}

/** The tables in a list of them, or among a table's values. */
export function tablesIn(value: unknown): Table[] {
  return (Array.isArray(value) || isTable(value) ? Object.values(value) : []).filter(isTable);
}

/** The values of the options whose names match, as in `--name=value`, `--name value` and pip's `-ivalue`. */
export function optionValues(args: readonly string[] | undefined, names: RegExp): string[] {
  return (args ?? []).flatMap((arg, index) => {
    const [, name = "", attached] = /^-(\w)(https?:.*)$/s.exec(arg) ?? /^--?([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    return names.test(name) ? (attached ?? args?.[index + 1] ?? "") : [];
  });
}

/** The usual proxy variables, in lower case. */
export function proxiesIn(env: Env): Env {
  const names = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];
  return Object.fromEntries(names.map((name) => [name, env[name] || env[name.toUpperCase()]]));
}

/** Whether a list of `HOST`, `HOST:PORT` or URLs has a URL's host. */
export function listsHost(entries: readonly string[], url: URL): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const listed = entries.map((entry) => entry.toLowerCase().replace(/^\w+:\/\/|\/.*/g, ""));
  return ["*", url.hostname, `${url.hostname}:${port}`].some((each) => listed.includes(each));
}
