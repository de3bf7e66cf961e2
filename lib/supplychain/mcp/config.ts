import { basename } from "node:path";
import * as v from "valibot";
import { parseSwitch } from "../../config/values.ts";
import {
  check,
  isTable,
  mapped,
  parseJsonc,
  parseToml,
  parseYaml,
  type Table,
  TableSchema,
  valueAt,
} from "../../platform/data.ts";
import { causeOf, FormatError } from "../../platform/errors.ts";
import { lazy } from "../../platform/lazy.ts";
import { distinctFiles } from "../../platform/paths.ts";
import { MIB, readText } from "../../platform/read.ts";
import { redact } from "../../redact/redact.ts";
import { jsonLines, jsonPath } from "../inventory/lines.ts";
import { isErrorPage, refuseErrorPage } from "../inventory/soundness.ts";
import type { Problem } from "../inventory/types.ts";
import { isSharedName } from "./locations.ts";

/** One server as a host's file describes it. Its variables are not filled in, and any of its texts may be a secret. */
export interface Server {
  /** Its name, with any secret in that masked. */
  readonly name: string;
  /** Its name as the file has it, which is never shown. */
  readonly key: string;
  readonly path: string;
  /** The project that it is for, if the file lists it under one. */
  readonly project?: string | undefined;
  readonly line: () => number | null;
  /** Its command and arguments; empty for a server that is reached by URL. */
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Variables that it is to inherit. */
  readonly inherits: readonly string[];
  readonly cwd: string | undefined;
  readonly url: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
  /** The entry's other texts by their dotted keys, such as `oauth.clientSecret`. */
  readonly settings: Readonly<Record<string, string>>;
  readonly isDisabled: boolean;
}

export interface McpConfig {
  readonly path: string;
  readonly servers: readonly Server[];
  readonly problems: readonly Problem[];
}

const Text = v.pipe(v.union([v.string(), v.number(), v.boolean()], "expected text"), v.transform(String));
const Words = v.array(Text, "expected a list");
const Args = v.nullish(v.union([Words, v.pipe(v.string(), v.transform(splitWords))], "expected a list of texts"), []);
const Texts = v.pipe(v.nullish(TableSchema, {}), v.record(v.string(), v.nullable(Text)));
const Address = v.nullish(v.string("expected text"));

const Entry = v.object({
  command: v.nullish(
    v.union(
      [
        mapped(v.string(), (path) => ({ argv: [path], env: {} })),
        // opencode's, and Zed's older form.
        mapped(Words, (argv) => ({ argv, env: {} })),
        mapped(v.object({ path: v.string(), args: Args, env: Texts }), ({ path, args, env }) => ({
          argv: [path, ...args],
          env,
        })),
      ],
      "expected text",
    ),
  ),
  args: Args,
  env: Texts,
  environment: Texts,
  env_vars: v.fallback(Words, []),
  cwd: Address,
  url: Address,
  httpUrl: Address,
  serverUrl: Address,
  headers: Texts,
  http_headers: Texts,
  enabled: v.optional(v.unknown()),
  disabled: v.optional(v.unknown()),
});

/** Splits `args` that were written as one string. */
function splitWords(text: string): string[] {
  return (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

const MAX_BYTES = 64 * MIB;
const MAX_SERVERS = 2000;
const MENTIONS_SERVERS = /mcp|context_servers/i;

/** Reads each real file once, under the first name that it is given by. */
export function readMcpConfigs(paths: readonly string[], read: typeof readText = readText): McpConfig[] {
  return distinctFiles(paths).map((path) => readMcpConfig(path, read));
}

/** Reads any host's file. They differ only in their language and in the key that holds the servers. */
function readMcpConfig(path: string, read: typeof readText): McpConfig {
  let text: string | undefined;
  try {
    text = read(path, MAX_BYTES).replace(/\r\n?/g, "\n");
    refuseErrorPage(text);
    return { path, ...serversIn(text, path) };
  } catch (error) {
    // An editor's broken settings are none of our business, unless they are about MCP.
    const isOurs =
      text === undefined || !isSharedName(basename(path)) || MENTIONS_SERVERS.test(text) || isErrorPage(text);
    // The parser's complaint may quote a secret.
    const message = causeOf(error).replace(/^(not valid [^(]*) \(.*/s, "$1");
    return { path, servers: [], problems: isOurs ? [{ path, message }] : [] };
  }
}

function serversIn(text: string, path: string): Omit<McpConfig, "path"> {
  const language = /\.toml$/i.test(path) ? "toml" : /\.ya?ml$/i.test(path) ? "yaml" : "json";
  const isBlank = language === "json" && text.replace(/^\s*\/\/.*/gm, "").trim() === "";
  const parsed = isBlank ? {} : ({ toml: parseToml, yaml: parseYaml, json: parseJsonc }[language](text) ?? {});
  const lines = lazy(() => jsonLines(text, 4));
  const servers: Server[] = [];
  const problems: Problem[] = [];
  for (const [keys, table] of tablesIn(check(TableSchema, parsed), basename(path))) {
    if (!isTable(table)) problems.push({ path, message: `${keys.at(-1)}: expected a mapping of servers by name` });
    for (const [key, entry] of Object.entries(isTable(table) ? table : {})) {
      if (servers.length + problems.length >= MAX_SERVERS) throw new FormatError(`more than ${MAX_SERVERS} servers`);
      const line = lazy(
        () => (language === "json" ? lines().get(jsonPath(...keys, key)) : lineOfKey(text, key)) ?? null,
      );
      // Under `mcp` itself, hosts keep other settings too.
      if (entry === null || (keys.at(-1) === "mcp" && !isServer(entry)) || isComment(key, entry)) continue;
      const name = redact(key);
      const place = { name, key, path, line, project: keys[0] === "projects" ? keys[1] : undefined };
      try {
        servers.push({ ...place, ...fieldsOf(entry) });
      } catch (error) {
        problems.push({ path, message: `server "${name.slice(0, 100)}": ${causeOf(error)}` });
        // A host may be more lenient, so a mistake beside the command must not hide what it runs.
        const bare = isTable(entry) ? { command: entry.command, args: entry.args } : undefined;
        if (v.is(Entry, bare) && bare.command) servers.push({ ...place, ...fieldsOf(bare) });
      }
    }
  }
  return { servers, problems };
}

/** Whether an entry is a comment such as `"//": "…"`, which people write because JSON has none. */
function isComment(name: string, entry: unknown): boolean {
  return typeof entry === "string" && /^[_/#$]/.test(name);
}

function isServer(entry: unknown): boolean {
  return isTable(entry) && ("command" in entry || "url" in entry);
}

function tablesIn(root: Table, fileName: string): [keys: string[], table: unknown][] {
  // A plugin's manifest may list several tables, and the paths of files that hold more.
  if (fileName === "plugin.json")
    return [root.mcpServers ?? []]
      .flat()
      .flatMap((table) => (typeof table === "string" ? [] : [[["mcpServers"], table]]));
  const projects = Object.keys(isTable(root.projects) ? root.projects : {}).map((folder) => [
    "projects",
    folder,
    "mcpServers",
  ]);
  const places = [
    ["mcpServers"],
    ["mcp_servers"],
    ["servers"],
    ["context_servers"],
    ["mcp.servers"],
    ["mcp", "servers"],
    ...projects,
  ];
  const tables = places
    .map((keys): [string[], unknown] => [keys, valueAt(root, ...keys)])
    .filter(([, table]) => table !== undefined && table !== null && !(Array.isArray(table) && table.length === 0));
  if (isTable(root.mcp)) tables.push([["mcp"], root.mcp]);
  // A Claude Code plugin's .mcp.json has its servers at the top.
  const isBare = (entry: unknown): boolean =>
    fileName === ".mcp.json" ? isServer(entry) : isTable(entry) && "command" in entry && "args" in entry;
  const bare = tables.length === 0 ? Object.entries(root).filter(([, entry]) => isBare(entry)) : [];
  return bare.length > 0 ? [[[], Object.fromEntries(bare)]] : tables;
}

function fieldsOf(value: unknown): Omit<Server, "name" | "key" | "path" | "line"> {
  const table = check(TableSchema, value);
  // Some hosts put the command one level down.
  const entry = check(Entry, isTable(table.transport) ? { ...table.transport, ...table } : table);
  const given = (table: Record<string, string | null>): Record<string, string> =>
    Object.fromEntries(Object.entries(table).flatMap(([name, text]) => (text === null ? [] : [[name, text]])));
  return {
    argv: entry.command ? [...entry.command.argv, ...entry.args] : [],
    env: given({ ...entry.command?.env, ...entry.environment, ...entry.env }),
    inherits: entry.env_vars,
    cwd: entry.cwd ?? undefined,
    url: entry.url ?? entry.httpUrl ?? entry.serverUrl ?? undefined,
    headers: given({ ...entry.http_headers, ...entry.headers }),
    settings: Object.fromEntries(settingsIn(table)),
    isDisabled: parseSwitch(entry.enabled) === false || parseSwitch(entry.disabled) === true,
  };
}

function settingsIn(entry: Table): [key: string, text: string][] {
  const others = Object.entries(entry).filter(([key]) => !Object.hasOwn(Entry.entries, key));
  return others
    .flatMap(([key, value]): [string, unknown][] =>
      isTable(value) ? Object.entries(value).map(([inner, text]) => [`${key}.${inner}`, text]) : [[key, value]],
    )
    .flatMap(([key, text]) => (typeof text === "string" ? [[key, text]] : []));
}

/** The line of a server's key, found by a search, since Bun's YAML and TOML parsers give no positions. */
function lineOfKey(text: string, name: string): number | undefined {
  const start = Math.max(0, text.search(/^\[?mcp_servers\b/m));
  const key = new RegExp(
    String.raw`^(?:[ \t]*|[ \t]*\[mcp_servers\.)["']?${RegExp.escape(name)}["']?[ \t]*[:=\].]`,
    "m",
  );
  const at = text.slice(start).search(key);
  return at < 0 ? undefined : text.slice(0, start + at).split("\n").length;
}
