// Secrets that an earlier line announces: YAML's block scalars and lists, lists in brackets, and netrc's entries.
import { isNameChar, nameStart } from "./assignments.ts";
import { listKindOf, type SecretKind, secretKindOf } from "./names.ts";
import { wordSearch } from "./search.ts";
import { execAt, HIDDEN, hinted, lineBefore, matchAt, type Secret } from "./secret.ts";
import { isPlaceholder } from "./values.ts";

/** A stretch of lines that its first one gives a meaning to. */
export interface Block {
  /** A text that opens the same block. A stream puts it before the rest, and so holds no line back. */
  readonly lead: string;
  readonly start: number;
  /** Where the first thing starts that is no part of it. */
  readonly end: number;
  readonly secrets: readonly Secret[];
}

const search = wordSearch("key token secret pass pwd auth credential jwt machine default".split(" "), "i");

/** What follows a name: a list's bracket, a block scalar's sign, or the end of the line. */
const HEAD =
  /(?:\\?["']?[ \t]{0,8}[:=][ \t]{0,8}(\[)(?=[\s"'\\]|[\w+/=-]{6})|["']?(:)?(?: {1,8}[!&][\w!-]{1,40})?(?: {1,8}([|>])[-+\d]{0,2})?(?: {1,40}#[^\r\n]{0,200}|[ \t]{0,40})(?=[\r\n]))/y;
const MAX_NAME = 80;
const YAML_INDENT = /^( *(?:- +)*)(name: +)?["']?(?:[\w-]+\.)*$/;
const LINE = /[\r\n]+([ \t]*)([^\r\n]*)/y;

/** Finds the blocks of a text, in linear time. */
export function blocksIn(text: string, wordStarts: readonly number[]): Block[] {
  const blocks: Block[] = [];
  const next = search(text, wordStarts);
  for (let match = next(0); match; ) {
    const { 0: word, index } = match;
    const block = word === "machine" || word === "default" ? netrcEntry(text, index) : namedBlock(text, match);
    if (typeof block === "object") blocks.push(block);
    match = next(Math.max(index + 1, typeof block === "object" ? block.end : (block ?? 0)));
  }
  return blocks;
}

/** The block that a name opens, or else the offset at which to search on. */
function namedBlock(text: string, { 0: word, index }: RegExpExecArray): Block | number {
  let nameEnd = index + word.length;
  while (nameEnd - index < MAX_NAME && isNameChar(text.charCodeAt(nameEnd))) nameEnd++;
  const head = execAt(HEAD, text, nameEnd);
  if (!head) return nameEnd;
  const [whole, bracket, colon, sign] = head;
  const from = nameStart(text, index);
  const name = text.slice(from, nameEnd);
  const start = nameEnd + whole.length;
  if (bracket) {
    const kind = listKindOf(name);
    return kind ? bracketList(text, start, name, kind) : nameEnd;
  }
  const [, indent, label] = YAML_INDENT.exec(lineBefore(text, from, 200)) ?? [];
  if (indent === undefined || Boolean(label) === Boolean(colon)) return nameEnd;
  const kind = sign || label ? (secretKindOf(name) ?? listKindOf(name)) : listKindOf(name);
  if (!kind) return nameEnd;
  const lead = `${" ".repeat(indent.length)}${label ? `name: ${name}` : `${name}:${sign ? " |" : ""}`}\n`;
  return { lead, start, ...yamlLines(text, start, indent.length, kind, label ? PAIRED : sign ? SCALAR : ITEM) };
}

/** Matches a line that belongs to a block, given by how much it is indented further. The group is its value. */
type LineReader = (line: string, depth: number) => RegExpExecArray | null;

const SCALAR: LineReader = (line, depth) => (depth > 0 ? /^(.+)/ds.exec(line) : null);

/** A list's item that is no mapping, or a lone value below its name. */
const ITEM: LineReader = (line, depth) =>
  (depth >= 0
    ? /^#|^- +(?:"([^"]*)"|'([^']*)'|(?![\w.-]+:(?: |$)|[-*&])(\S+(?: [^#\s]\S*){0,20}))/d.exec(line)
    : null) ?? (depth > 0 ? /^(?:"([^"]*)"|'([^']*)'|(?=\D*\d)([\w+/=@!-]{6,}))$/d.exec(line) : null);

/** The `value:` below a `name:`, as Kubernetes lists variables. */
const PAIRED: LineReader = (line, depth) => (depth === 0 ? /^value: +(?:"([^"]*)"|'([^']*)'|(\S+))/d.exec(line) : null);

function yamlLines(
  text: string,
  start: number,
  indent: number,
  kind: SecretKind,
  read: LineReader,
): Pick<Block, "end" | "secrets"> {
  const secrets: Secret[] = [];
  let at = start;
  for (let line = execAt(LINE, text, at); line; line = execAt(LINE, text, at)) {
    const [whole, blanks = "", content = ""] = line;
    at += whole.length;
    if (content === "") continue;
    const contentAt = at - content.length;
    const found = read(content, blanks.length - indent);
    if (!found) return { end: contentAt - blanks.length, secrets };
    const [from = 0, to = 0] = found.indices?.slice(1).find(Boolean) ?? [];
    const secret = valueAt(contentAt + from, content.slice(from, to), kind);
    if (secret) secrets.push(read === SCALAR ? { ...secret, mask: HIDDEN } : secret);
  }
  return { end: at, secrets };
}

const BETWEEN_ITEMS = /(?:[ \t\r\n,]{1,4096}|(?:#|\/\/) [^\r\n]*){0,100}/y;
/** A quoted item, also inside another string, or a bare one with a digit, which no variable is likely to be. */
const LISTED =
  /(")((?:[^"\\\r\n]|\\.){0,4096})"|(')([^'\r\n]{0,4096})'|(\\")([^"\\\r\n]{0,4096})\\"|(?=[A-Za-z_-]{0,99}\d)([\w+/=-]{6,4096})(?=[,\]\r\n ])/y;

function bracketList(text: string, start: number, name: string, kind: SecretKind): Block {
  const secrets: Secret[] = [];
  let end = start + matchAt(BETWEEN_ITEMS, text, start).length;
  for (let item = execAt(LISTED, text, end); item; item = execAt(LISTED, text, end)) {
    const quote = item[1] ?? item[3] ?? item[5] ?? "";
    const secret = valueAt(end + quote.length, item[2] ?? item[4] ?? item[6] ?? item[7] ?? "", kind);
    if (secret) secrets.push({ ...secret, from: end });
    end += item[0].length;
    end += matchAt(BETWEEN_ITEMS, text, end).length;
  }
  return { lead: `${name}: [\n`, start, end, secrets };
}

/** What only a random text has, where the name leaves open whether it is a secret. */
const RANDOM = /^(?=.*\d.*\d)(?=.*[A-Za-z])(?=.*[A-Za-z]\d+[A-Za-z]|.*[a-z].*[A-Z].*\d)[\w+/=.-]{12,}$/;

function valueAt(start: number, value: string, kind: SecretKind): Secret | undefined {
  if (kind === "header" || isPlaceholder(value) || (kind === "key" && !RANDOM.test(value.slice(0, 64))))
    return undefined;
  return { from: start, start, end: start + value.length, mask: kind === "password" ? HIDDEN : hinted(value) };
}

const NETRC_HEAD =
  /(?:machine[ \t]+[\w.:-]{1,200}|default)(?=[ \t]{0,40}[\r\n]|[ \t]+(?:login|password) \S+(?: login | password |[\r\n]|$))/y;
const NETRC_GAP = /(?:[ \t\r\n]{1,4096}|#[^\r\n]*){0,100}/y;
const NETRC_FIELD =
  /((login|user|port|account|password)[ \t]+)("(?:[^"\\\r\n]|\\.){1,400}"|[^\0- ]+)(?=[ \t]*(?:[\r\n#]|$)|[ \t]+(?:login|user|port|account|password|machine) )/y;

function netrcEntry(text: string, at: number): Block | undefined {
  const head = matchAt(NETRC_HEAD, text, at);
  if (head === "" || lineBefore(text, at, 40).trim() !== "") return undefined;
  const secrets: Secret[] = [];
  const start = at + head.length;
  let end = start + matchAt(NETRC_GAP, text, start).length;
  for (let field = execAt(NETRC_FIELD, text, end); field; field = execAt(NETRC_FIELD, text, end)) {
    const [whole, kept = "", name, value = ""] = field;
    const secret = (name === "password" || name === "account") && valueAt(end + kept.length, value, "password");
    if (secret) secrets.push({ ...secret, from: end });
    end += whole.length;
    end += matchAt(NETRC_GAP, text, end).length;
  }
  return { lead: "default\n", start, end, secrets };
}
