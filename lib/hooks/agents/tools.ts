// What each kind of tool does with its input. Agents and their releases spell a field differently, so every spelling counts.

import { isAbsolute } from "node:path";
import * as v from "valibot";
import { check, isTable, TableSchema, valueAt } from "../../platform/data.ts";
import { FormatError, quietly } from "../../platform/errors.ts";
import { percentDecoded } from "../../platform/percent.ts";
import type { CommandLine } from "../../shell/text.ts";

/** One thing that a tool call would do. */
export type Action = (
  | { readonly kind: "command"; readonly line: CommandLine; readonly folder?: string | undefined }
  | { readonly kind: "read" | "write"; readonly path: string }
  | { readonly kind: "url"; readonly url: string }
) & {
  /** Set if only a field's name suggests the action. Then only what is wrong under any reading is refused. */
  readonly isGuess?: true;
  /** Set if a command need not be shell text. Then it is not refused for being none. */
  readonly mayBeProse?: true;
};

/** Turns a tool's input into actions. Throws a FormatError if the input does not say what the tool would act on. */
export type ToolReader = (input: unknown) => Action[];

const COMMAND_FIELDS = ["command", "cmd"];
const FOLDER_FIELDS = ["workdir", "working_directory", "dir_path", "directory", "cwd"];
const FILE_FIELDS = [
  "file_path",
  "filePath",
  "path",
  "paths",
  "notebook_path",
  "absolute_path",
  "target_file",
  "dirPath",
];
const SEARCHED_FIELDS = [...FILE_FIELDS, "dir_path", "target_directory"];
const FILTER_FIELDS = ["glob", "include", "include_pattern", "includePattern", "file_glob"];
const PATCH_FIELDS = ["patch", "input", "command"];
const EDIT_LIST_FIELDS = ["edits", "replacements", "files"];
const URL_FIELDS = ["url", "urls"];

/** The most paths that one search may stand for, since it is judged for every filter in every place. */
const MAX_SEARCHED = 10_000;
const MAX_GLOB = 256;

const Texts = v.nullish(v.union([v.string(), v.array(v.string())], "expected text, or a list of texts"));

function valuesOf(input: unknown, fields: readonly string[]): (string | string[])[] {
  const table = check(TableSchema, input, "the tool's input");
  return fields.map((field) => check(Texts, table[field], field) ?? "").filter((value) => value !== "");
}

function textsOf(input: unknown, fields: readonly string[]): string[] {
  return valuesOf(input, fields).flat();
}

/** The paths in these fields, as written, trimmed and out of a `file:` URL, since an agent may open any of those. */
function pathsOf(input: unknown, fields: readonly string[]): string[] {
  return textsOf(input, fields).flatMap((path) => [...new Set([path, pathInUrl(path.trim()) || path])]);
}

function atLeastOne(actions: Action[], subject: string): Action[] {
  if (actions.length === 0) throw new FormatError(`the tool's input names no ${subject}`);
  return actions;
}

const reading = (path: string): Action => ({ kind: "read", path });
const writing = (path: string): Action => ({ kind: "write", path });
const fetching = (url: string): Action => ({ kind: "url", url });

/** Shell text, or a program and its arguments. */
export const shell: ToolReader = (input) => {
  const [folder] = textsOf(input, FOLDER_FIELDS);
  const actions = valuesOf(input, COMMAND_FIELDS).map((line): Action => ({ kind: "command", line, folder }));
  return isTable(input) && input.command === "" ? actions : atLeastOne(actions, "command");
};

/** Text for PowerShell, much of which bash would reject. */
export const powerShell: ToolReader = (input) =>
  shell(input).map((action) =>
    action.kind === "command" && typeof action.line === "string"
      ? { ...action, line: ["powershell", "-Command", action.line] }
      : action,
  );

export const read: ToolReader = (input) => atLeastOne(pathsOf(input, FILE_FIELDS).map(reading), "file");

/** Reads whatever some globs match. */
export const readMany: ToolReader = (input) => {
  const globs = textsOf(input, ["include", "paths"]);
  return [...globs, ...plainestMatchesOf(globs)].map(reading);
};

/** Shows lines from files, or from those below a folder that pass a filter. */
export const search: ToolReader = (input) => {
  const places = pathsOf(input, SEARCHED_FIELDS);
  const aimedAt = plainestMatchesOf(textsOf(input, FILTER_FIELDS));
  if (places.length * aimedAt.length > MAX_SEARCHED) throw new FormatError("it has too many places and filters");
  return (places.length > 0 ? places : ["."])
    .flatMap((place) => [place, ...aimedAt.map((name) => below(place, name))])
    .map(reading);
};

/** Lists file names. It shows no content, so only the folder is judged. */
export const list: ToolReader = (input) => {
  const [place = ".", ...others] = textsOf(input, SEARCHED_FIELDS);
  const starts = textsOf(input, ["pattern", "glob_pattern"]).map((glob) => /^[^*?[{]*\//.exec(glob)?.[0] ?? "");
  return [place, ...others, ...starts.filter(Boolean).map((start) => below(place, start))].map(reading);
};

/** Creates, edits or deletes files, which are named in fields, in a list of edits or in a patch. */
export const write: ToolReader = (input) => {
  if (typeof input === "string") return atLeastOne(pathsInPatch(input).map(writing), "file");
  const items = EDIT_LIST_FIELDS.flatMap((field) => valueAt(input, field)).filter(Boolean);
  const edits = items.map((item) => (typeof item === "string" ? { path: item } : item)).filter(isTable);
  const named = [input, ...edits].flatMap((each) => pathsOf(each, FILE_FIELDS));
  return atLeastOne([...named, ...textsOf(input, PATCH_FIELDS).flatMap(pathsInPatch)].map(writing), "file");
};

export const fetch: ToolReader = (input) => atLeastOne(textsOf(input, URL_FIELDS).map(fetching), "URL");

/** Opens URLs in a browser, which also shows local files. */
export const fetchOrRead: ToolReader = (input) =>
  fetch(input).map((action) =>
    action.kind === "url" && /^file:/i.test(action.url) ? reading(pathInUrl(action.url)) : action,
  );

/** Fetches the URLs among the words of a prompt. */
export const fetchInPrompt: ToolReader = (input) => {
  const words = textsOf(input, ["prompt"]).flatMap((prompt) => prompt.split(/\s+/));
  const urls = words
    .filter((word) => word.includes("://"))
    .map((word) => word.slice(Math.max(0, word.search(/https?:/i))).replace(/[.,;:!?)>"'`]{1,8}$/, ""));
  return [...textsOf(input, URL_FIELDS), ...urls].map(fetching);
};

/** The path that a `file:` URL names. Any other text stays as it is. */
export function pathInUrl(text: string): string {
  const url = /^file:/i.test(text) ? URL.parse(text) : null;
  return url ? (quietly(() => decodeURIComponent(url.pathname)) ?? percentDecoded(url.pathname)) : text;
}

/** Joins a path to a folder as text. `join` would take `link/..` out before the path guard sees it. */
function below(folder: string, path: string): string {
  return isAbsolute(path) || path.startsWith("~") ? path : `${folder}/${path}`;
}

function plainestMatchesOf(globs: readonly string[]): string[] {
  if (globs.length > MAX_SEARCHED) throw new FormatError("it has too many globs");
  const names: string[] = [];
  for (const glob of globs) {
    // Claude Code takes several globs in one filter, parted by spaces or commas.
    for (const each of new Set([glob, ...(glob.match(/(?:\{[^{}\s]*\}|[^\s,])+/g) ?? [])])) {
      if (each.startsWith("!") || each.length > MAX_GLOB) continue;
      names.push(...choicesOf(each).map(plainestMatch));
      if (names.length > MAX_SEARCHED) throw new FormatError("it has too many globs");
    }
  }
  return [...new Set(names)];
}

/** Expands the braces in a glob: `*.ts` and `*.env` for `*.{ts,env}`. */
function choicesOf(glob: string): string[] {
  const [, before, choices = "", after] = /^(.*)\{([^{}]*)\}(.*)$/s.exec(glob) ?? [];
  if (before === undefined) return [glob];
  const all = choices.split(",").flatMap((choice) => choicesOf(`${before}${choice}${after}`));
  if (all.length > MAX_SEARCHED) throw new FormatError("it has too many globs");
  return all;
}

/** The name that a glob is aimed at: `.env` for `.env*`. */
function plainestMatch(glob: string): string {
  return glob
    .replaceAll("**/", "")
    .replace(/(?<=^|\/)\*+(?=$|\/)/g, "_")
    .replaceAll("*", "");
}

/** A patch's file header. It is looser than any one agent's parser, so that it finds all that one of them would. */
const PATCH_HEADER = /^\s*\*\*\*\s*(?:(?:add|update|delete|(move))\s+file|move\s+to):(.*)$/is;

/** The files that a `*** Begin Patch` text would create, change, delete or move. */
export function pathsInPatch(patch: string): string[] {
  return patch.split("\n").flatMap((line) => {
    // Rust and Python count a few control characters as space that JavaScript does not.
    const [, isMove, named] = PATCH_HEADER.exec(line.replace(/\p{Cc}/gu, " ")) ?? [];
    if (named === undefined) return [];
    return (isMove ? named.split("->") : [named]).map((path) => path.trim());
  });
}
