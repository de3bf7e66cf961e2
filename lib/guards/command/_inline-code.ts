import type { CommandLine } from "../../shell/text.ts";
import { UNKNOWN } from "../../shell/types.ts";
import { type Dialect, type Outline, outlineOf } from "./_outline.ts";
import { hasSideEffects } from "./_side-effects.ts";

/** What a short program in another language does, as far as its words tell. This is no parser for any of them. */
interface CodeEffects {
  /** Whether it starts no program, changes no file, opens no connection and builds no code. */
  readonly isPlain: boolean;
  readonly deletes: boolean;
  /** Whether it imports a module that starts programs or opens connections. */
  readonly importsPower: boolean;
  readonly forksForever: boolean;
  /** The trees that it removes, where a literal or the home folder names them. */
  readonly trees: readonly string[];
  /** The files that it opens for writing; unknown where no literal names them. */
  readonly written: readonly string[];
  readonly commands: readonly CommandLine[];
  readonly strings: readonly string[];
}

const POWERFUL_MODULE =
  /^(?:node:)?(?:child_process|net|tls|https?2?|dgram|vm|worker_threads|cluster|rimraf|execa|shelljs|zx)$|^https?:/;
const IMPORT = /(?:require|import|from)[\s(]{0,4}("\d+")/g;

const DELETES_TREE = String.raw`rmtree|removedirs|remove_tree|rm_rf?|remove_(?:dir|entry\w*)|rm(?:dir)?Sync|\.rm|rimraf(?:\.sync)?|removeSync`;
const DELETES = new RegExp(
  String.raw`(?:${DELETES_TREE}|unlink(?:Sync)?|rmdir|(?:os|Deno|\))\.remove|File\.delete|rm_f)(?!\w)`,
);
const TREE_ARGUMENT = new RegExp(String.raw`(?:${DELETES_TREE})[\s(]{1,4}(?:path ?= ?)?([^,;\n]{1,80})`, "g");
const HOME_ITSELF =
  /^(?:str\()?(?:[\w.]*(?:\("\d+"\))?\.home(?:dir)?(?:\(\))?|process\.env\.HOME|\$ENV\{HOME\})\s*(?:\)|$)/;

/** A call that starts a program. The third group is there if its last string is only the start of a longer one. */
const STARTS_PROGRAM =
  /(?<!\/[a-z]{0,4}\.)\b(system|popen\d?|Popen|run|call|check_(?:call|output)|get(?:status)?output|(?:shell_)?exec(?:File)?(?:Sync)?|spawn(?:Sync)?|passthru|script|execute)[\s([]{1,6}(?:args ?= ?\[?)?("\d+"(?:[\s,[]{1,6}"\d+"){0,63})( ?[+.$]| (?!if|unless|or|and)\w)?/g;
/** Method names that many objects have, so that they start a program only beside a module that does. */
const COMMON_METHOD = /^(?:run|call)$/;
const PROCESS_MODULE = /\b(?:subprocess|Deno)\b/;
/** awk's `"command" | getline` and `print "command" | "sh"`. */
const AWK_PIPE = /("\d+") ?\| ?(?:getline|("\d+"))/g;
const OPEN = /\bopen\(((?:[^\n;()]|\([^\n;()]{0,200}\)){0,200})/g;
const FORK_LOOP = /\bfork(?:\(\))?\s+while\s+(?:fork|1)\b|(?:while\s*\(?(?:True|1)\)?|loop)\s*[:{]\s*(?:os\.)?fork\b/;

export function readInlineCode(source: string, dialect: Dialect, home: string): CodeEffects {
  const outline = withConstants(outlineOf(source, dialect));
  const { code, strings } = outline;
  const commands = commandsIn(outline, dialect);
  const written = writtenIn(outline);
  const deletes = DELETES.test(code);
  const importsPower = [...code.matchAll(IMPORT)].some(([, name = ""]) =>
    POWERFUL_MODULE.test(stringsIn(name, outline).join()),
  );
  return {
    isPlain: !deletes && !importsPower && commands.length + written.length === 0 && !hasSideEffects(code, dialect),
    deletes,
    importsPower,
    forksForever: FORK_LOOP.test(code),
    trees: treesIn(outline, home),
    written,
    commands,
    strings,
  };
}

function stringsIn(code: string, { strings }: Outline): string[] {
  return [...code.matchAll(/"(\d+)"/g)].map(([, index]) => strings[Number(index)] ?? "");
}

/** Puts a variable's string in its place as a first argument, if it is assigned that string and nothing else. */
function withConstants(outline: Outline): Outline {
  const constants = new Map<string, string | undefined>();
  for (const [, name = "", value] of outline.code.matchAll(
    /(?<![\w.$])(\$?\w+) ?[+.]?=(?!=) ?("\d+"(?= *(?:$|[\n;])))?/g,
  ))
    constants.set(name, constants.has(name) ? undefined : value);
  if (constants.size === 0) return outline;
  return { ...outline, code: outline.code.replace(/(?<=\()\$?\w+(?=[,)])/g, (name) => constants.get(name) ?? name) };
}

function commandsIn(outline: Outline, dialect: Dialect): CommandLine[] {
  const hasModule = PROCESS_MODULE.test(outline.code) || outline.strings.includes("subprocess");
  const calls = [...outline.code.matchAll(STARTS_PROGRAM)].filter(
    ([, name = ""]) => hasModule || !COMMON_METHOD.test(name),
  );
  const called = calls.map(([, , literals = "", goesOn]): CommandLine => {
    const argv = stringsIn(literals, outline);
    if (goesOn) argv.push(`${argv.pop()}${UNKNOWN}`);
    const [first = ""] = argv;
    return argv.length === 1 || /\s/.test(first) ? first : argv;
  });
  const piped =
    dialect !== "awk"
      ? []
      : [...outline.code.matchAll(AWK_PIPE)].map(([both]) => {
          const [text = "", reader = "sh"] = stringsIn(both, outline);
          return /\b(?:ba|z)?sh$/.test(reader) ? text : reader;
        });
  return [...outline.backticks, ...called, ...piped];
}

function treesIn(outline: Outline, home: string): string[] {
  return [...outline.code.matchAll(TREE_ARGUMENT)].flatMap(([, argument = ""]) => {
    if (HOME_ITSELF.test(argument)) return home;
    const [path = ""] = /^[\w.([]*"\d+"[\s)\]]*$/.test(argument) ? stringsIn(argument, outline) : [];
    if (/env/i.test(argument)) return path === "HOME" ? home : [];
    return /expand/.test(argument) ? path.replace(/^~/, home) : path;
  });
}

function writtenIn(outline: Outline): string[] {
  return [...outline.code.matchAll(OPEN)].flatMap(([, given = ""]) => {
    const strings = stringsIn(given, outline);
    if (!strings.some((mode) => /^[rbt]*[wax+][bt+]*$/.test(mode))) return [];
    return /^"\d+",/.test(given) ? strings.slice(0, 1) : UNKNOWN;
  });
}
