import { type SecretKind, secretKindOf } from "./names.ts";
import { wordSearch } from "./search.ts";
import { type Detector, detector, HIDDEN, hinted, matchAt, type Secret } from "./secret.ts";

const MAX_NAME = 80;
const NAME_TAIL = /[\w-]{0,60}/y;
const SEPARATOR = /\\{0,3}["']?\]?[ \t]{0,40}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,40}/y;
const FLAG_SEPARATOR = /[ \t]{1,8}(?![-\s])|["'], ?(?=["'][^-])/y;
const VALUES: Readonly<Record<string, RegExp>> = {
  '"': /[^"\\\n]*(?:\\.[^"\\\n]*){0,200}/y,
  "'": /[^'\n]*/y,
  '\\"': /[^\\\n]*/y,
  query: /[^\s&#"'<>]*/y,
  line: /[^\r\n"']*/y,
  bare: /[^\s"']*/y,
};
const AUTH_SCHEME = /(?:Bearer|Basic|Digest|Token|Negotiate|NTLM|ApiKey|Bot|OAuth|AWS4-HMAC-SHA256) +/iy;

/** Switches, types, references to a secret kept elsewhere, and what is masked already. */
const NOT_A_SECRET =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|string|str|number|int|bool|boolean|read|write|\*+|\[REDACTED.*|.{6}\.\.\..{4}|<[\w -]*>|\$[A-Z_][A-Z_\d]*|\$[{(].*|%\w+%|\{\{.*|[{[(|>-]*)$/i;
const CODE = /^(?:[A-Za-z_.]{1,60}[([](?:$|[A-Za-z_.]*[)\],])|(?:process\.env|os\.environ|self|this)\.|[{[])/;

/** Values of secret-named variables, fields, headers, flags and query parameters. */
export const assignedSecrets: Detector = detector(
  wordSearch("key token secret pass pwd auth credential cookie jwt sig session code _pat".split(" "), "i"),
  (text, match) => {
    const afterTrigger = match.index + match[0].length;
    const nameEnd = afterTrigger + matchAt(NAME_TAIL, text, afterTrigger).length;
    let separator = matchAt(SEPARATOR, text, nameEnd);
    const couldBeFlag = separator === "" ? matchAt(FLAG_SEPARATOR, text, nameEnd) : "";
    if (separator === "" && couldBeFlag === "") return nameEnd;

    let from = afterTrigger;
    while (from > 0 && afterTrigger - from < MAX_NAME && isNameChar(text.charCodeAt(from - 1))) from--;
    const name = text.slice(from, nameEnd);
    if (separator === "" && (!name.startsWith("--") || name.startsWith("--no-"))) return nameEnd;
    separator ||= couldBeFlag;
    const before = text[from - 1];
    const inQuery = (before === "?" || before === "&") && separator === "=";
    const kind = secretKindOf(name, inQuery);
    if (!kind) return nameEnd;
    return secretValue(text, { from, name, separator, kind, inQuery, at: nameEnd + separator.length });
  },
);

function isNameChar(code: number): boolean {
  const lower = code | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x5f || code === 0x2d;
}

interface Assignment {
  readonly from: number;
  readonly name: string;
  readonly separator: string;
  readonly kind: SecretKind;
  readonly inQuery: boolean;
  readonly at: number;
}

function secretValue(text: string, assignment: Assignment): Secret | number {
  const { from, kind, inQuery, at, name, separator } = assignment;
  const quote = inQuery ? "" : matchAt(/\\?"|'/y, text, at);
  const scheme = kind === "header" || kind === "token" ? matchAt(AUTH_SCHEME, text, at + quote.length) : "";
  const start = at + quote.length + scheme.length;
  const startsLine = /(?:^|\n)[ \t-]*(?:\w+\.)*$/.test(text.slice(Math.max(0, from - 60), from));
  const runsToLineEnd =
    (kind === "header" && (/cookie/i.test(name) || /^(?:Digest|OAuth|AWS)/i.test(scheme))) ||
    (kind === "password" && startsLine && separator.includes(": "));
  const extent = quote || (inQuery ? "query" : runsToLineEnd ? "line" : "bare");
  // A value that is passed over is searched again for names, so only its start is read until it proves to be a secret.
  const pattern = VALUES[extent] ?? /^/y;
  const glimpse = trimmed(matchAt(pattern, text.slice(start, start + 80), 0), quote);
  if (!looksSecret(glimpse, quote !== "" || scheme !== "" || startsLine, assignment) || (!quote && CODE.test(glimpse)))
    return at;
  const value = trimmed(matchAt(pattern, text, start), quote);
  return { from, start, end: start + value.length, mask: kind === "password" ? HIDDEN : hinted(value) };
}

/** Without the punctuation of the sentence, object or command around it. */
function trimmed(value: string, quote: string): string {
  let end = value.length;
  while (!quote && end > 0 && ",;)}\\ ".includes(value[end - 1] ?? "")) end--;
  return value.slice(0, end);
}

function looksSecret(value: string, isField: boolean, { kind, separator }: Assignment): boolean {
  if (NOT_A_SECRET.test(value)) return false;
  if (kind === "key")
    return separator === "=" && /^[\w+/=-]{8,}(?:$|&)/.test(value) && (/\d/.test(value) || value.length >= 20);
  // In "Unexpected token: identifier", the colon is a sentence's.
  const isProse =
    kind !== "password" && !isField && separator.includes(":") && /^(?:[A-Za-z][a-z]{0,14}\.?|\W+)$/.test(value);
  return !isProse;
}
