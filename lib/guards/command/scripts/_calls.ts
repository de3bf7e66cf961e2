// What a Python or Node file destroys, as far as its words tell.

import { posix } from "node:path";
import { commandText } from "../../../shell/text.ts";
import { UNKNOWN } from "../../../shell/types.ts";
import { quoted } from "../../../shell/words.ts";
import { readInlineCode } from "../_inline-code.ts";
import { type Dialect, type Outline, outlineOf } from "../_outline.ts";
import type { Step } from "./_source.ts";

interface Whereabouts {
  readonly home: string;
  /** The file that holds the code. */
  readonly path: string;
}

const MAX_CALLS = 100;
const MAY_DESTROY = /rm|remove|unlink|rimraf|system|popen|subprocess|exec|spawn/i;
/** A call that deletes, with its first argument and the rest of its line. */
const DELETION =
  /\b(rmtree|rimraf(?:\.sync|Sync)?|(?:remove|emptyDir)Sync|rm(?:dir)?Sync|rm|unlink(?:Sync)?|(?:os|Deno)\.remove)\(\s*((?:[^(),\n]|\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)){1,200})(?=[,)\n]([^;)]{0,80}))/g;
const ALWAYS_RECURSIVE = /^(?:rmtree|rimraf|removeSync|emptyDir)/;
const HOME = /(?:require\("\d+"\)|[\w.]*?)\.?\bhome(?:dir)?\(\)|process\.env\.HOME\b/g;
const ENVIRONMENT = /\bos\.(?:environ(?:\.get)?|getenv)[[(]"(\d+)"[\])]/g;
/** Functions that only join their arguments into a path. */
const JOINS = /^(?:[\w.]*\.)?(?:join|joinpath|resolve|expanduser|abspath|realpath|normalize|Path|str)$/;

/** The deletions and the commands that a file spells out, each as shell text. */
export function destructiveCalls(source: string, dialect: Dialect, where: Whereabouts): Step[] {
  if (!MAY_DESTROY.test(source)) return [];
  const lines = source.split("\n").map((line) => (/^\s*(?:#|\/\/|\*)/.test(line) ? "" : line));
  /** The first line with the most of these, from the first on. */
  const placeOf = (...marks: readonly string[]): Pick<Step, "line" | "subject"> => {
    const at = lines.findIndex((line) => marks.every((mark) => line.includes(mark)));
    if (at < 0 && marks.length > 1) return placeOf(...marks.slice(0, -1));
    return at < 0 ? { line: 1 } : { line: at + 1, subject: lines[at]?.trim() ?? "" };
  };
  const deletions = deletionsIn(source, dialect, where).map(({ name, mark, path, isRecursive }) => ({
    text: `rm ${isRecursive ? "-r " : ""}-- ${quoted(path)}`,
    ...placeOf(`${name}(`, mark),
  }));
  const commands = readInlineCode(source, dialect, where.home)
    .commands.slice(0, MAX_CALLS)
    .map((command) => ({
      // What a template or an f-string fills in is not known.
      text: commandText(command).replace(dialect === "python" ? /(?<!\$)\{[^{}]+\}/g : /\$\{[^{}]+\}/g, UNKNOWN),
      ...placeOf(...(typeof command === "string" ? command.split(/["'\\\n\uFFFF]/, 1) : command.slice(0, 4))),
    }));
  return [...deletions, ...commands].map((step) => ({ ...step, isGuess: true })).sort((a, b) => a.line - b.line);
}

/** The calls that delete a path which can be worked out. `mark` is a piece of how the path is written. */
export function deletionsIn(
  source: string,
  dialect: Dialect,
  where: Whereabouts,
): { name: string; mark: string; path: string; isRecursive: boolean }[] {
  const outline = outlineOf(source, dialect);
  return [...outline.code.matchAll(DELETION)].slice(0, MAX_CALLS).flatMap(([, name = "", argument = "", rest = ""]) => {
    const path = pathIn(argument, outline, where, 0);
    const [, index] = /"(\d+)"/.exec(argument) ?? [];
    const mark = index === undefined ? argument.trim() : (outline.strings[Number(index)] ?? "");
    return path ? [{ name, mark, path, isRecursive: ALWAYS_RECURSIVE.test(name) || rest.includes("recursive") }] : [];
  });
}

/** The path that an expression makes of literals, the home, the file's folder and variables that are assigned once. */
function pathIn(expression: string, outline: Outline, where: Whereabouts, depth: number): string | undefined {
  const { code, strings } = outline;
  const plain = expression
    .replace(ENVIRONMENT, (whole, index: string) => (strings[Number(index)] === "HOME" ? "__home" : whole))
    .replace(HOME, "__home");
  const partOf = (token: string): string | undefined => {
    if (token.startsWith('"')) {
      const text = strings[Number(token.slice(1, -1))]?.replace(/^\$?\{[\w.]*(?:home(?:dir)?\(\)|HOME)\}/, where.home);
      if (text === undefined || text.includes("{")) return undefined;
      return plain.includes("expanduser") ? text.replace(/^~/, where.home) : text;
    }
    if (token === "__home") return where.home;
    if (token === "__dirname") return posix.dirname(where.path);
    if (depth > 3 || !/^\w+$/.test(token)) return undefined;
    const [only, ...others] = code.matchAll(new RegExp(String.raw`(?<![\w.])${token} ?[+/]?=(?![=>]) ?([^\n;]*)`, "g"));
    return only && others.length === 0 ? pathIn(only[1] ?? "", outline, where, depth + 1) : undefined;
  };
  const tokens = plain.match(/"\d+"|[\w.]+|[^\s(),/+]/g) ?? [];
  const parts = tokens.filter((token) => !JOINS.test(token)).map(partOf);
  return parts.includes(undefined) ? undefined : parts.join(plain.includes("+") ? "" : "/");
}
