// The files that a database client is given.

import { optionParser } from "../../../shell/options.ts";
import type { Invocation } from "../../../shell/types.ts";
import { pathOf, quoted } from "../../../shell/words.ts";
import { lossesIn } from "../_sql.ts";
import { inputFiles, lineAt, type SourceFinder, type Step } from "./_source.ts";
import { STARTERS } from "./starters.ts";

const FILE_OPTIONS = optionParser("f|queries-file|file= c|e|command= d= h= U=");
/** A client's own command that runs another file. */
const INCLUDE = /(?:^|;)[ \t]*(?:\.read|\\ir?|\\include|\\\.|source)[ \t]+["']?([^\s"';]+)/gim;
/** What can hold a semicolon without ending a statement, a client's own command, and the semicolon. */
const TOKEN =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|'[^']*'|"[^"]*"|(\$\w*\$)[\s\S]*?(?:\1|$(?![\s\S]))|^[.\\][^\n]*|;|$(?![\s\S])/gm;
const MYSQL_TOKEN =
  /(?:--|#)[^\n]*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"|;|$(?![\s\S])/g;
const LEADING_COMMENTS = /^(?:\s|(?:--|#)[^\n]*|\/\*(?!!)[\s\S]*?\*\/)*/;
const DEFINES_ROUTINE = /^create\s+(?:or\s+replace\s+)?(?:function|procedure)\b/i;
const MAX_STATEMENTS = 20;

export const sqlFiles: SourceFinder = (call) => {
  const { program, args, cwd } = call;
  if (!STARTERS.sql.test(program) || args.includes(":memory:")) return [];
  const paths = [
    ...inputFiles(call).map(({ file, cwd: folder }) => pathOf(file.text, folder)),
    ...(call.isRemote || call.writtenInputs.length > 0 ? [] : namedBy(call)).map((name) => pathOf(name, cwd)),
  ];
  return [...new Set(paths)].map((path) => ({ path, folder: cwd, stepsIn: (text) => stepsIn(text, program) }));
};

function namedBy({ program, argv, args, stdin }: Invocation): string[] {
  const included = [...args, stdin?.text ?? ""].flatMap((text) =>
    [...text.replace(/^--\w+=/, "").matchAll(INCLUDE)].map(([, name = ""]) => name),
  );
  const afterFlag = args.filter((_, at) => /^(?:--?init|-i)$/.test(args[at - 1] ?? ""));
  // MySQL's -f means "force".
  const given = /^(?:my|maria)/.test(program) ? [] : FILE_OPTIONS(argv.slice(1)).values("file");
  return [...given.map(({ text }) => text), ...afterFlag, ...included];
}

/** The statements that lose data, and the files that are included, as commands of the same client. */
function stepsIn(sql: string, program: string): Step[] {
  const isMysql = /^(?:my|maria|clickhouse)/.test(program);
  const steps: Step[] = [];
  let start = 0;
  for (const { 0: token, index } of sql.matchAll(isMysql ? MYSQL_TOKEN : TOKEN)) {
    if (!/^(?:[;.\\]|$)/.test(token)) continue;
    const statement = sql.slice(start, index).replace(LEADING_COMMENTS, "");
    start = index + token.length;
    if (!/\b(?:drop|delete|update|truncate|reset|purge)\b/i.test(statement) || DEFINES_ROUTINE.test(statement))
      continue;
    if (lossesIn(statement, isMysql ? "mysql" : "standard").size === 0) continue;
    const subject = statement.trim().replace(/\s+/g, " ");
    const step = { text: `${program} -c ${quoted(statement)}`, line: lineAt(sql, index - statement.length), subject };
    if (steps.push(step) === MAX_STATEMENTS) break;
  }
  const included = [...sql.matchAll(INCLUDE)].slice(0, MAX_STATEMENTS);
  return [
    ...steps,
    ...included.map(({ 1: name = "", index }) => ({ text: `${program} < ${quoted(name)}`, line: lineAt(sql, index) })),
  ];
}
