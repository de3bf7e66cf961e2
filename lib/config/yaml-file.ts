import { isTable, parseYaml, type Table } from "../platform/data.ts";
import { causeOf, failingAs, UsageError } from "../platform/errors.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";

/** A settings file as it is on disk. A file that does not exist is empty. */
export interface YamlFile {
  readonly path: string;
  readonly text: string;
  readonly data: Table;
}

const MAX_BYTES = 4 * MIB;

/** The text of a settings file, whether or not it parses. */
export function readSettingsText(path: string): string {
  return settingsTextIfAny(path) ?? "";
}

/** The text of a settings file; undefined if there is no such file. */
export function settingsTextIfAny(
  path: string,
  read: typeof readTextIfPresent = readTextIfPresent,
): string | undefined {
  return failingAs(UsageError, path, () => read(path, MAX_BYTES));
}

/** Reads a settings file, or throws a UsageError with the line that is wrong. */
export function readYamlFile(path: string): Promise<YamlFile> {
  return parseYamlFile(path, readSettingsText(path));
}

/** Parses with Bun.YAML, and loads the slower `yaml` package only to confirm a repeated key or to place an error. */
export async function parseYamlFile(path: string, text: string): Promise<YamlFile> {
  if (text === "") return { path, text, data: {} };
  const undecodable = text.indexOf("\uFFFD");
  if (undecodable >= 0) {
    throw new UsageError(`${path}:${text.slice(0, undecodable).split("\n").length}: not UTF-8 text; save it as UTF-8`);
  }
  let data: unknown;
  let fault: string | undefined;
  try {
    data = parseYaml(text) ?? {};
  } catch (error) {
    fault = causeOf(error);
  }
  if (!isTable(data) || mayRepeatKey(text)) (await import("./_yaml-document.ts")).parseStrictly(path, text);
  if (!isTable(data)) throw new UsageError(fault ? `${path}: ${fault}` : `${path}:1: expected "key: value" settings`);
  return { path, text, data };
}

/** `path:line` of the value at `keys`, for messages. */
export async function placeOf(file: YamlFile, keys: readonly string[]): Promise<string> {
  return `${file.path}:${(await import("./_yaml-document.ts")).lineOf(file.text, keys)}`;
}

const BLOCK_KEY = /^((?: |- )*)([\w./@][\w./@ -]*?) *:(?:[ \t]|$)/;
const PLAINLY_NO_KEY = /^[ \t-]*(?:#.*|"[^"]*"|'[^']*'|[^:?{]*)$/;

/**
 * Whether a mapping might repeat a key, which Bun.YAML would resolve by silently dropping the first. Anything but plain
 * block keys counts as a maybe.
 */
export function mayRepeatKey(text: string): boolean {
  const open: { indent: number; keys: Set<string> }[] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    const [head, lead, key] = (line.length < 1000 && BLOCK_KEY.exec(line)) || [];
    if (head === undefined || lead === undefined || key === undefined) {
      if (line.length >= 1000 || !PLAINLY_NO_KEY.test(line)) return true;
      continue;
    }
    if (/^[ \t]*(?:[&!]|\{(?!\})|\[.*[{:])/.test(line.slice(head.length))) return true;
    const startsItem = lead.includes("-");
    while ((open.at(-1)?.indent ?? -1) > (startsItem ? lead.indexOf("-") : lead.length)) open.pop();
    if (open.at(-1)?.indent !== lead.length) open.push({ indent: lead.length, keys: new Set() });
    const siblings = open.at(-1)?.keys;
    if (siblings?.has(key)) return true;
    siblings?.add(key);
  }
  return false;
}
