// Tells source code from a value without quotes. In code a secret is a quoted string, so anything else there is none.
import { lineBefore, matchAt } from "./secret.ts";

const NAME = String.raw`[A-Za-z_$#][\w$]{0,60}`;
const OPERATOR = String.raw`(?:[!=]==?|&&|\|\||\?\??|[-+*/%|&]|[<>]=?|instanceof|as|if|or|and|in)`;

/** What starts an expression: a keyword with its operand, a negation, a template, a generic type or a parenthesis. */
const EXPRESSION = new RegExp(
  String.raw`(?:await|new|typeof|yield|async|void|lambda|not|function|readonly|keyof) (?:0\b|\(|${NAME}(?:[.(<[:;,]| \(|\?\.))|(?:function|lambda) ?[(:]|/\* ?[@#]|\(\) ?=>|(?:!{1,2}|[&*])${NAME}[.(]|!{1,2}[A-Za-z_]{1,60}[,;]|\x60(?:\w{1,10} )?\$\{|[A-Z][A-Za-z]{1,40}<[A-Za-z&]{1,40}[>,<[]|![01]\b[,;}]|\({1,3}(?:${NAME}[ .,:?]|\.\.\.|[\r\n{[])`,
  "y",
);
const PATH = new RegExp(String.raw`${NAME}(?:(?:[?!]?\.|::|->)${NAME}){0,12}`, "y");
const CALL =
  /(?:\?\.)?(?:<[\w, .[\]|]{1,80}>)?[([](?:[\r\n"'`{[()]|[bfr]["']|:?-?\d{1,2}:?\]|[\w$.*]{1,60}(?:[)\]](?![\w!@#])|[,:(=[ ]))|\?\.[[(]/y;
const GOES_ON = new RegExp(String.raw` ${OPERATOR}(?: [\w"'\x60([{!]|[\r\n])`, "y");
/** The operators that a log line would not have after a word, and a union of types. */
const COMPARES = / (?:[!=]==?|&&|\|\||\?\??) | \| (?:None|null|undefined|str|string|bytes|[A-Z][a-z]+[A-Z])/y;
const ENDS_ARGUMENT = /,[ \r\n]|\)(?![\w!@#$%^&*])/y;
const ENDS_TERM = /[,;)}](?![\w!@#$%^&*])| [}=]/y;
const ENDS_STATEMENT = /[,;](?:[\r\n]|$| +(?:\/[/*]|#))/y;

const DECLARATION =
  /(?:\b(?:const|let|var|final|auto|mut) +|\b(?:self|this|cls|exports|prototype)\.(?:#?\w+\.)*#?|->|\w\[["']?|^ *\w+, (?:\w+, )*)$/;
const OWNER =
  /^(?:self|this|cls|process|os|options|opts|config|args|kwargs|params|props|req|request|settings|ctx|env)\./;
const ABOUT_SECRET = /token|secret|passw|passphrase|key|auth|cred|cookie|pwd/i;
const TYPE =
  /^(?:string|str|bool|int|bytes|any|unknown|object|Optional|Final|Buffer|String|boolean|number|[A-Z][a-z]+(?:[A-Z][a-z]+)+)$/;

/** Whether the bare value at `start`, assigned to the name at `from`, is an expression of a programming language. */
export function isExpression(text: string, from: number, name: string, separator: string, start: number): boolean {
  const isSpaced = separator.endsWith(" ");
  const isStatement = / \+?=/.test(separator);
  const before = lineBefore(text, from, 60);
  if (isSpaced && matchAt(EXPRESSION, text, start)) return true;
  const path = matchAt(PATH, text, start);
  const isDeclared = isStatement && DECLARATION.test(before);
  if (path === "") return isDeclared && text[start] === "(";
  const end = start + path.length;
  const follows = (pattern: RegExp): boolean => matchAt(pattern, text, end) !== "";
  const isMember = /[.:>]/.test(path);
  if (follows(CALL) && (isWordy(path) || (isSpaced && isMember))) return true;
  if (!isWordy(path)) return isDeclared && isMember;

  const isVariable = name === name.toUpperCase();
  const isNamedSo = ABOUT_SECRET.test(path.slice(path.lastIndexOf(".") + 1));
  const isIdentifier =
    !isVariable && (path === name || ((isNamedSo || name === "key") && /[._]|[a-z][A-Z]/.test(path)));
  if (OWNER.test(path)) return true;
  if (!isSpaced) return isIdentifier && follows(ENDS_ARGUMENT);
  if (follows(ENDS_STATEMENT) || follows(isStatement || isMember ? GOES_ON : COMPARES)) return true;
  if (follows(ENDS_TERM) && (isMember || isIdentifier || TYPE.test(path))) return true;
  // A settings file is rarely indented as a function's body is.
  const isInBody = before.startsWith("    ") && !isVariable && (isMember || isNamedSo || path.includes("_"));
  return isStatement && (isInBody || (isMember && isNamedSo) || isDeclared);
}

/** Whether a name is made of words. A variable's rarely has a digit or a long run of letters, and a secret mostly does. */
function isWordy(path: string): boolean {
  const plain = path.replace(/(?:base|sha|utf|oauth|md|\$|\bv)\d{1,3}|_\d(?=\.)/gi, "");
  return !/\d|[a-z]{17}/.test(plain);
}
