import { isExpression } from "./code.ts";
import type { SecretKind } from "./names.ts";
import { BLANK, COLOUR, execAt, HIDDEN, hinted, lineBefore, matchAt, type Secret, sticky } from "./secret.ts";

export type Syntax = "field" | "query" | "form" | "argument" | "element";

/** A secret's name, and where its value would be. */
interface Assignment {
  readonly from: number;
  readonly name: string;
  readonly kind: SecretKind;
  readonly separator: string;
  readonly syntax: Syntax;
  readonly at: number;
}

/** An opening quote, after what languages put before one: `b'`, `$'`, `Some("`. */
const OPENER = sticky`${COLOUR}(?:(?:Some\(|[bfru$])?(?:"""(?!")|\\{0,3}"|'))?`;
/** The `[` before a header's value, since Go and many JSON loggers print each header as a list. */
const HEADER_LIST = /\[(?!REDACTED)/y;

const QUOTED: Readonly<Record<string, RegExp>> = {
  '"': /[^"\\\r\n]*(?:\\.[^"\\\r\n]*){0,200}/y,
  "'": /[^'\r\n]*/y,
  '\\"': /[^\\\r\n]*/y,
};
const CONTROL = String.raw`\x00-\x08\n-\x1f`;
const EXTENTS = {
  query: sticky`[^${BLANK}&#"'<>]*`,
  form: sticky`[^${BLANK}&"']*`,
  encodedQuery: sticky`[^${BLANK}&#"'<>%]*(?:%(?!26)[^${BLANK}&#"'<>%]*){0,200}`,
  element: /[^<\r\n]*/y,
  listed: sticky`[^${CONTROL}\]]*`,
  line: sticky`[^${CONTROL}]*`,
  /** `a="1", b=2`, up to a quote that closes the text around it. */
  parameters: sticky`(?:[^${CONTROL}"'=]{1,4096}|=\\?"[^${BLANK}",][^${CONTROL}"]{0,4096}"|=){0,400}`,
  /** One word. A quote is part of it if more of the word follows. */
  word: sticky`[^${BLANK}"']*(?:["'](?=\w)[^${BLANK}"']*){0,20}`,
  twoWords: sticky`[\w-]* +[^${BLANK}"']*`,
} as const;

const AUTH_SCHEME = /(?:Bearer|Basic|Digest|Token|Negotiate|NTLM|Api-?Key|Key|Bot|OAuth|AWS4-HMAC-SHA256) +/iy;
/** A vendor's own auth scheme. It cannot be told from a short token, so it is masked with what follows it. */
const OTHER_SCHEME = /[A-Za-z][\w-]{1,24} +(?=[\w.~+/=:-]{12})/y;
const PARAMETER = /\w{1,40}=\\?"\w/y;

/** Switches, types, placeholders, and what is masked already. */
const NOT_A_SECRET =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|string|str|number|int|bool|boolean|read|write|include|omit|same-origin|\*+|\[REDACTED.*|.{6}\.\.\..{4}|<[\w |/-]*>|[{[(|>-]*)$/i;
/** A reference to a secret that is kept elsewhere. `$ecret1` is none: a name with digits is written in one case. */
const REFERENCE =
  /^(?:\$(?:[A-Z_][A-Z_\d]*|[A-Za-z_]+|[a-z]+_[a-z_\d]+|\d|env:\w+|[{(].*)|%\w+%|%[sdvr](?::%s)?|\{\w*\}(?::\{\w*\})?|\{\{.*)$/;
const CODE = /^(?:[A-Za-z_.]{1,60}[([](?:$|["']|[A-Za-z_.]*[)\],])|(?:process\.env|os\.environ|self|this)\.)/;
/** A count, a status, a place in a file, a package's version or a parser's token. */
const NOT_A_TOKEN = /^(?:\d{1,4}(?::\d+)*:?|[~^]?\d{1,4}\.\d{1,4}\.\d{1,4}(?:-[a-z]+[.\d]*)?|EOF|\W+)$/;
/** How a sentence goes on after "password:" or "--token". */
const SENTENCE = /(?:must|should|cannot|can|is|was|has|not|to|or|and|for|the|with|if|flag|option) [a-z-]/y;

/** What follows a quote that closes a text instead of opening a value, as in `ask("Password: ")`. */
const AFTER_TEXT = /(?:\)[;,]?|, [\w.]{1,40}\);?)(?=[\r\n]|$)|, \w{1,40}=| [+%] [\w(]/y;

/** A value that another field follows, as in `a=1&b=2`. */
const IN_FORM = sticky`[^${BLANK}&"'=]{0,512}={0,2}(?=&(?:amp;)?[\w.%[\]-]{1,60}=)`;

/** Whether a value only stands for a secret, or is masked already. */
export function isPlaceholder(value: string): boolean {
  return NOT_A_SECRET.test(value) || REFERENCE.test(value);
}

/** The secret that is assigned, or else the offset at which to search on. */
export function secretValue(text: string, assignment: Assignment): Secret | number {
  const { from, name, kind, separator, syntax, at } = assignment;
  // The shell's `PASSWORD=a&b=c` is one value.
  const mayBeForm = syntax === "field" && separator === "=" && (kind !== "password" || name !== name.toUpperCase());
  if (mayBeForm && kind !== "header" && execAt(IN_FORM, text, at))
    return secretValue(text, { ...assignment, syntax: "form" });
  const isDelimited = syntax === "query" || syntax === "form" || syntax === "element";
  const isHeader = kind === "header" || /^x-/i.test(name);
  const list = isHeader && !isDelimited ? matchAt(HEADER_LIST, text, at) : "";
  const opener = isDelimited ? "" : matchAt(OPENER, text, at + list.length);
  const quote = /\\?"$|'$/.exec(opener)?.[0] ?? "";
  const opened = at + list.length + opener.length;
  if (quote && matchAt(AFTER_TEXT, text, opened)) return at;
  const scheme = kind === "header" || kind === "token" ? matchAt(AUTH_SCHEME, text, opened) : "";
  const start = opened + scheme.length;
  const startsLine = /^[ \t-]*(?:\w+\.)*$/.test(lineBefore(text, from, 60));
  const extent = QUOTED[quote] ?? (list ? EXTENTS.listed : extentOf(text, start, assignment, scheme, startsLine));

  // A value that is passed over is searched again for names, so only its start is read until it proves to be a secret.
  const glimpse = trimmed(matchAt(extent, text.slice(start, start + 80), 0), quote);
  if (!quote && (isCode(glimpse, assignment) || (!startsLine && matchAt(SENTENCE, text, start)))) return at;
  if (!looksSecret(glimpse, list + quote + scheme !== "" || startsLine, assignment)) return at;
  if (!quote && syntax === "field" && isExpression(text, from, name, separator, opened)) return at;
  const value = trimmed(matchAt(extent, text, start), quote);
  return { from, start, end: start + value.length, mask: kind === "password" ? HIDDEN : hinted(value) };
}

/** How far a value without quotes reaches. */
function extentOf(text: string, start: number, assignment: Assignment, scheme: string, startsLine: boolean): RegExp {
  const { name, kind, separator, syntax } = assignment;
  if (syntax === "query") return separator === "=" ? EXTENTS.query : EXTENTS.encodedQuery;
  if (syntax === "form") return EXTENTS.form;
  if (syntax === "element") return EXTENTS.element;
  if (kind === "password" && startsLine && separator.includes(": ")) return EXTENTS.line;
  if (kind !== "header") return EXTENTS.word;
  if (/cookie/i.test(name) || /^(?:Digest|OAuth|AWS)/i.test(scheme) || matchAt(PARAMETER, text, start))
    return EXTENTS.parameters;
  return scheme === "" && matchAt(OTHER_SCHEME, text, start) ? EXTENTS.twoWords : EXTENTS.word;
}

/** A value without the punctuation of the sentence, object or command around it. */
function trimmed(value: string, quote: string): string {
  // What closes a signature or an index, as in `def f(pwd=None):` and `kinds[token = 5]`.
  let end = value.length - (quote ? 0 : (/^\w{1,40}(\):|\])$/.exec(value)?.[1]?.length ?? 0));
  while (!quote && end > 0 && ",;)}\\ ".includes(value[end - 1] ?? "")) end--;
  return value.slice(0, end);
}

function isCode(value: string, { separator }: Assignment): boolean {
  // A bracket opens a list or an object, unless it is the first character of a generated password.
  return /^[{[]/.test(value)
    ? separator !== "=" || !/^.(?=.*\d)(?=.*[a-z])[^"':,]{6,}$/i.test(value)
    : CODE.test(value);
}

function looksSecret(value: string, isField: boolean, { name, kind, separator, syntax }: Assignment): boolean {
  if (isPlaceholder(value)) return false;
  if (kind === "password") return !(/^pass$/i.test(name) && /^\d+$/.test(value));
  if (kind === "key") {
    const isRandom = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d]{20,}$/.test(value);
    const isParameter = separator === "=" && /^[\w+/=-]{8,}(?:$|&)/.test(value);
    return isRandom || (isParameter && (/\d/.test(value) || value.length >= 20));
  }
  if (syntax !== "query" && syntax !== "form" && !/key|secret/i.test(name) && NOT_A_TOKEN.test(value)) return false;
  // In "Unexpected token: identifier", the colon is a sentence's.
  return isField || !separator.includes(":") || !/^(?:[A-Za-z][a-z]{0,14}\.?|\W+)$/.test(value);
}
