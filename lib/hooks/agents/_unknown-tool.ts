// Reads a call of a tool that hermes does not know, such as an MCP server's, by the words in its name and its fields.
import { isTable, type Table } from "../../platform/data.ts";
import { type CommandLine, commandText } from "../../shell/text.ts";
import { type Action, pathInUrl } from "./tools.ts";

/** A call, with its names in lower-case words. */
interface UnknownCall {
  /** The tool's name, with its server's. */
  readonly name: string;
  /** The tool's own name, where that can be told apart from its server's. */
  readonly verb: string;
  /** The input's fields, by their names without case and separators. */
  readonly fields: readonly (readonly [name: string, value: unknown])[];
}

/** What the call would do. Whatever its name does not bear out is marked as a guess. */
export function actionsOfUnknown(tool: string, input: unknown): Action[] {
  const call = { name: wordsOf(tool), verb: wordsOf(tool.split("__").at(-1) ?? "") };
  return tablesIn(input).flatMap((table) => {
    const fields = Object.entries(table).map(
      ([key, value]) => [key.toLowerCase().replace(/[_-]/g, ""), value] as const,
    );
    return [statementsIn, commandsIn, filesIn, urlsIn].flatMap((read) => read({ ...call, fields }));
  });
}

function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z\d]+/g, " ").toLowerCase();
}

/** Matches any of these words, whole. */
function anyWord(words: string): RegExp {
  return new RegExp(String.raw`\b(?:${words.trim().replace(/\s+/g, "|")})\b`);
}

/** Fields that only wrap or list a call's arguments. Any other may hold data, such as an issue's text. */
const WRAPPER =
  /^(?:params|parameters|arguments|args|input|request|statements|queries|commands|operations|edits|files)$/;
const MAX_DEPTH = 3;

function tablesIn(input: unknown, depth = 0): Table[] {
  if (!isTable(input) || depth > MAX_DEPTH) return [];
  const inner = Object.entries(input).flatMap(([key, value]) => (WRAPPER.test(key) ? value : []));
  return [input, ...inner.flatMap((each) => tablesIn(each, depth + 1))];
}

function valuesIn({ fields }: UnknownCall, name: RegExp): unknown[] {
  return fields.flatMap(([key, value]) => (name.test(key) ? [value] : []));
}

function textsIn(call: UnknownCall, name: RegExp): string[] {
  return valuesIn(call, name)
    .flat()
    .filter((value): value is string => typeof value === "string" && value !== "");
}

const RUNS = anyWord("run exec execute apply start spawn");
const ONLY_DISCUSSES =
  anyWord(`search find docs? documentation explain describe format lint validate check parse analy[sz]e
  optimi[sz]e translate convert suggest help man history save note ask`);

/** Whether a tool takes a command or a statement as its subject, and does not run it. */
function onlyDiscusses(call: UnknownCall): boolean {
  // EXPLAIN ANALYZE does run its statement.
  return ONLY_DISCUSSES.test(call.verb) && !RUNS.test(call.verb) && !valuesIn(call, /^analy[sz]e$/).includes(true);
}

/** The client that would take a server's statements in a shell. The default is psql. */
const CLIENTS: readonly (readonly [server: RegExp, client: (text: string) => string[]])[] = [
  [/redis|valkey/, (text) => ["redis-cli", ...text.trim().split(/\s+/)]],
  [/mongo/, (text) => ["mongosh", "--eval", text]],
  [/neo4j|cypher|memgraph/, (text) => ["cypher-shell", text]],
  [/my ?sql|maria|clickhouse|big ?query|planetscale|tidb/, (text) => ["mysql", "-e", text]],
];
const DATABASE =
  /sql|postgres|supabase|snowflake|oracle|\b(?:pg|neon|d1|\w*db|dbhub|database|query|migration|statement)\b/;
const SQL_FIELD = /^(?:raw|migration)?sql(?:query|statements?|text|script)?$|^ddl$/;
const QUERY_FIELD = /^(?:query|queries|statements?|stmt|cypher|script|code|command|cmd)$/;
const STARTS_AS_SQL =
  /^\s*(?:--|#|\/\*|\(|(?:select|insert|update|delete|drop|truncate|alter|create|with|begin|start|set|use|do|merge|explain|pragma|reset|purge)\b)/i;

function statementsIn(call: UnknownCall): Action[] {
  if (onlyDiscusses(call)) return [];
  const [, client] = CLIENTS.find(([server]) => server.test(call.name)) ?? [];
  const queries = textsIn(call, QUERY_FIELD);
  const isForDatabase = DATABASE.test(call.name);
  const texts = [
    ...textsIn(call, SQL_FIELD),
    ...queries.filter((text) => client !== undefined || (isForDatabase && STARTS_AS_SQL.test(text))),
  ];
  return texts.map((text) => ({ kind: "command", line: client?.(text) ?? ["psql", "-c", text], mayBeProse: true }));
}

const SHELL = anyWord("shell bash zsh sh terminal ssh");
const POWERSHELL = /power ?shell|pwsh/;
const ELSEWHERE = anyWord("ssh remote container pod");
const COMMAND_FIELD = /^(?:(?:shell|bash|cli)?command(?:s|line)?|cmd(?:line)?)$/;
const FOLDER_FIELD = /^(?:cwd|workdir|workingdir(?:ectory)?|directory|dirpath)$/;

function commandsIn(call: UnknownCall): Action[] {
  const isShell = SHELL.test(call.name) || textsIn(call, /^lang(?:uage)?$/).some((name) => SHELL.test(name));
  const args = commandText(textsIn(call, /^(?:args|arguments)$/));
  const [folder] = textsIn(call, FOLDER_FIELD);
  const lines = [
    ...call.fields.flatMap(([key, value]) => (COMMAND_FIELD.test(key) ? linesOf(value, key === "commands") : [])),
    ...(isShell ? textsIn(call, /^(?:script|code)$/) : []),
  ];
  const isGuess = onlyDiscusses(call) || (!isShell && statementsIn(call).length > 0);
  return lines.map((given): Action => {
    const line = args && typeof given === "string" ? `${given} ${args}` : given;
    if (isGuess) return { kind: "command", line, isGuess };
    const action: Action = { kind: "command", line: asStarted(line, call), folder };
    return isShell ? action : { ...action, mayBeProse: true };
  });
}

/** The commands in a field: a text, a program with its arguments, or a list of texts. */
function linesOf(value: unknown, isList: boolean): CommandLine[] {
  const words = [value].flat().filter((each) => typeof each === "string");
  if (words.join("") === "") return [];
  return isList || typeof value === "string" ? words : [words];
}

/** A command in the shell that runs it. What is on this disk says nothing about another host's. */
function asStarted(line: CommandLine, { name }: UnknownCall): CommandLine {
  const text = typeof line === "string" ? line : commandText(line);
  if (POWERSHELL.test(name)) return ["powershell", "-Command", text];
  return ELSEWHERE.test(name) ? ["ssh", "host", text] : line;
}

const PATH_FIELD =
  /^(?:(?:file|notebook|absolute|relative|local|dir|target)?paths?|(?:target)?file(?:s|name)?|pathinproject)$/;
const SOURCE_FIELD = /^(?:source|src|from|old)(?:path|file)?$/;
const DESTINATION_FIELD = /^(?:destination|dest|dst|to|new|target|output|save)(?:path|file)?$/;
const ABOUT_FILES = anyWord("files? filesystem fs director(?:y|ies) dir folder editor");
const WRITES = anyWord("write edit create append replace insert update patch save delete remove rm move rename mkdir");
const READS = anyWord("read get cat view open head tail show load search grep upload attach copy move rename");
const SHOWS_NO_CONTENT = anyWord("info stat exists metadata");
/** Servers whose files are not on this machine, and the fields that say so. */
const HOSTED = /git ?hub|git ?lab|gitea|bitbucket|\b(?:g?drive|dropbox|s3|sharepoint|onedrive)\b/;
const HOSTED_FIELD = /^(?:owner|repo|repository|bucket|projectid)$/;

function filesIn(call: UnknownCall): Action[] {
  const { name, verb, fields } = call;
  const at = (field: RegExp): string[] => textsIn(call, field).map(pathInUrl);
  const actions = (kind: "read" | "write", paths: string[]): Action[] => paths.map((path) => ({ kind, path }));
  const guesses = (paths: string[]): Action[] => paths.map((path) => ({ kind: "read", path, isGuess: true }));
  const named = at(PATH_FIELD);
  if (HOSTED.test(name) || valuesIn(call, HOSTED_FIELD).length > 0)
    return guesses(named.filter((path) => /^[~/]/.test(path)));
  const isAboutFiles = ABOUT_FILES.test(name) || fields.some(([key]) => /^(?:file|local)paths?$/.test(key));
  if (!isAboutFiles || SHOWS_NO_CONTENT.test(verb)) return guesses(named);
  // An editor's tool may have its verb in a field.
  const deed = [verb, ...textsIn(call, /^(?:command|action|operation)$/).map(wordsOf)].join(" ");
  const sources = /\b(?:copy|move|rename)\b/.test(deed) ? at(SOURCE_FIELD) : [];
  const destinations = sources.length > 0 ? at(DESTINATION_FIELD) : [];
  const [reads, writes] = [READS.test(deed), WRITES.test(deed)];
  return [
    ...(reads ? actions("read", [...named, ...sources]) : guesses(named)),
    ...actions("write", [...(writes ? [...named, ...sources] : []), ...destinations]),
  ];
}

function urlsIn(call: UnknownCall): Action[] {
  return textsIn(call, /^(?:urls?|uri)$/).map((url) =>
    /^file:/i.test(url) ? { kind: "read", path: pathInUrl(url), isGuess: true } : { kind: "url", url, isGuess: true },
  );
}
