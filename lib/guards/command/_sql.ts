/** A way in which a statement loses data wholesale. */
type DataLoss = "drop" | "delete" | "update" | "truncate";

/** Comments, strings, quoted names, words and punctuation. MySQL runs what stands in a comment that begins with `!`. */
const STANDARD_TOKEN = /--[^\n]*|\/\*(?!!)[\s\S]*?(?:\*\/|$)|'[^']*'|"[^"]*"|`[^`]*`|[\w.]+|[();=,]/g;
const MYSQL_TOKEN =
  /(?:--|#)[^\n]*|\/\*!\d*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^'\\]|\\[\s\S])*'?|"(?:[^"\\]|\\[\s\S])*"?|`[^`]*`|[\w.]+|[();=,]/g;

const HOLDS_DATA =
  /^(?:table|database|schema|keyspace|tablespace|owned|column|partition|user|role|measurement|series|warehouse|stage)$/;
/** What `ALTER TABLE … DROP` can name besides a column. */
const NO_COLUMN = /^(?:constraint|index|key|primary|foreign|check|default|not|identity|expression)$/;
const RUNS_NOTHING =
  /^(?:explain(?! (?:\( )?analy[sz]e)|grant|revoke|show|create (?:or replace )?(?:trigger|policy|rule))\b/;
const ALWAYS_TRUE = /^(?:1 = 1|true|1)(?: \)|$)/;
/** Tokens after which a new statement can begin without a semicolon. */
const OPENS_STATEMENT = /^(?:|[()]|begin|analy[sz]e|go)$/;

/** What SQL text would lose. In MySQL's dialect `#` starts a comment and a backslash escapes a quote. */
export function lossesIn(sql: string, dialect: "standard" | "mysql"): Set<DataLoss> {
  const statements: string[][] = [[]];
  for (const [token] of sql.matchAll(dialect === "mysql" ? MYSQL_TOKEN : STANDARD_TOKEN)) {
    if (token === ";") statements.push([]);
    else if (!/^[-#/]/.test(token)) statements.at(-1)?.push(/^["'`]/.test(token) ? "x" : token.toLowerCase());
  }
  return new Set(
    statements.flatMap((words) => (RUNS_NOTHING.test(words.slice(0, 4).join(" ")) ? [] : lossesOf(words))),
  );
}

/** Whether a client's statements stay in the one database that it was started on. */
export function staysInDatabase(texts: readonly string[]): boolean {
  return !texts.some((text) =>
    /\battach\b|(?:^|\n)\s*\.(?:op|rea|res|sa|ba|cl|con)|^--?init$|\uFFFF.*\s|\s.*\uFFFF/is.test(text),
  );
}

function lossesOf(words: readonly string[]): DataLoss[] {
  const losses: (DataLoss | undefined)[] = [];
  // For each open bracket, the DELETE or UPDATE that no WHERE has narrowed yet. A subquery's WHERE does not count.
  const open: (DataLoss | undefined)[] = [undefined];
  let outermost: DataLoss | undefined;
  for (const [at, word] of words.entries()) {
    const loss = lossAt(words, at);
    if (loss === "delete" || loss === "update") losses.push(...open.splice(-1, 1, loss));
    else if (loss) losses.push(loss);
    else if (word === "(") open.push(undefined);
    else if (word === ")" && open.length > 1) losses.push(open.pop());
    else if (word === "where" && !ALWAYS_TRUE.test(words.slice(at + 1, at + 5).join(" ")))
      open.splice(-1, 1, undefined);
    else if (word === "or" && ALWAYS_TRUE.test(words.slice(at + 1, at + 5).join(" ")) && open.length === 1)
      losses.push(outermost);
    if (open.length === 1) outermost = open[0] ?? outermost;
  }
  return [...losses, ...open].filter((loss) => loss !== undefined);
}

function lossAt(words: readonly string[], at: number): DataLoss | undefined {
  const [word, next] = [words[at], words[at + 1]];
  if (next === undefined) return undefined;
  const isFirst = (): boolean => OPENS_STATEMENT.test(words[at - 1] ?? "");
  switch (word) {
    case "drop": {
      const dropsColumn = words[0] === "alter" && words[1] === "table" && !NO_COLUMN.test(next);
      return HOLDS_DATA.test(next) || dropsColumn || words.at(-1) === "cascade" ? "drop" : undefined;
    }
    case "reset":
    case "purge":
      return at === 0 && /^(?:master|binary)$/.test(next) ? "drop" : undefined;
    case "delete":
      return next === "from" || at === 0 ? "delete" : undefined;
    case "update":
      return isFirst() && words.slice(at + 2, at + 6).includes("set") ? "update" : undefined;
    case "truncate":
      return next === "table" || (isFirst() && next !== "(") ? "truncate" : undefined;
    default:
      return undefined;
  }
}
