import { secretKindOf } from "./names.ts";
import { wordSearch } from "./search.ts";
import { COLOUR, type Detector, detector, lineBefore, matchAt, sticky } from "./secret.ts";
import { type Syntax, secretValue } from "./values.ts";

const TRIGGERS: readonly string[] =
  "key token secret pass pwd auth credential cookie jwt sig session code _pat _pw".split(" ");
const MAX_NAME = 80;

/** `=` and `:` in their many spellings, after a name's closing quote or a declaration's type. */
const OPERATOR = sticky`${COLOUR}\\{0,3}["']?(?:\]|%5D)?${COLOUR}[ \t]{0,40}(?:: ?&?[Ss]tr(?:ing)? ?=|:=|=>|[?+]?=(?!=)|:(?!:)|%3[Dd])${COLOUR}[ \t]{0,40}`;
/** What joins a name to its value in `{"name": "…", "value": …}` and `<add key="…" value=…>`. */
const PAIRED = /\\?["'],? ?\\?["']?[Vv]alue\\?["']? ?[:=] ?/y;
const NEXT_WORD = /[ \t]{1,8}(?![-\s])/y;
const NEXT_ITEM = /["'], ?(?=["'][^-])/y;
const ELEMENT = />(?=[^<\r\n]{1,4096}<\/)/y;

/** The rest of an escape that a name follows: `\n`, `\u0026`, `%3F` or a colour code. */
const ESCAPE_TAIL = /^(?:\\(?:[nrt]|u00[\da-f]{2})|%[\dA-Fa-f]{2}|[[;]\d{0,3}m|\[K)/;
const IN_QUERY = /(?:[?&]|&amp;|\\u0026|%3[Ff]|%26|[\w/]#)$/;
const SETTER = /(?:^|\s)(?:ENV|set|setx|setenv) \S*$/;

/** Values of secret-named variables, fields, headers, flags and query parameters. */
export const assignedSecrets: Detector = detector(wordSearch(TRIGGERS, "i"), (text, { 0: trigger, index }) => {
  let nameEnd = index + trigger.length;
  while (nameEnd - index < MAX_NAME && isNameChar(text.charCodeAt(nameEnd))) nameEnd++;
  if (!"=:\"' \t\\]>%?+\x1b".includes(text[nameEnd] ?? "\n")) return nameEnd;

  const from = nameStart(text, index);
  const name = text.slice(from, nameEnd);
  const link = linkAt(text, from, nameEnd);
  if (!link) return nameEnd;
  const kind = secretKindOf(qualified(name, text, from), link.syntax === "query") ?? lonePass(name, text, nameEnd);
  return kind ? secretValue(text, { from, name, kind, ...link, at: nameEnd + link.separator.length }) : nameEnd;
});

export function isNameChar(code: number): boolean {
  const lower = code | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x5f || code === 0x2d;
}

export function nameStart(text: string, trigger: number): number {
  let from = trigger;
  while (trigger - from < MAX_NAME && isNameChar(text.charCodeAt(from - 1))) from--;
  return from === trigger || from === 0
    ? from
    : from - 1 + (ESCAPE_TAIL.exec(text.slice(from - 1, trigger))?.[0].length ?? 1);
}

/** What joins a name to a value, if anything does. */
function linkAt(text: string, from: number, nameEnd: number): { separator: string; syntax: Syntax } | undefined {
  const link = (pattern: RegExp, syntax: Syntax): ReturnType<typeof linkAt> => {
    const separator = matchAt(pattern, text, nameEnd);
    return separator === "" ? undefined : { separator, syntax };
  };
  const operator = matchAt(OPERATOR, text, nameEnd);
  if (operator !== "") {
    const isQuery = /^(?:=|%3D)$/i.test(operator) && IN_QUERY.test(text.slice(Math.max(0, from - 6), from));
    return { separator: operator, syntax: isQuery ? "query" : "field" };
  }
  const name = text.slice(from, nameEnd);
  if (text[from - 1] === "<") return link(ELEMENT, "element");
  if (/^--(?!no-)|^-[a-z]*(?:pass|password|token)$/i.test(name))
    return link(NEXT_WORD, "argument") ?? link(NEXT_ITEM, "argument");
  if (text[nameEnd] === " ") {
    const isSql = name === "PASSWORD" && text[nameEnd + 1] === "'";
    return isSql || (name.includes("_") && SETTER.test(lineBefore(text, from, 120)))
      ? link(NEXT_WORD, "argument")
      : undefined;
  }
  // define('DB_PASSWORD', '…') and setHeader("Authorization", "…")
  const isCall = text[from - 2] === "(" && /^(?:[A-Z\d]+_[A-Z\d_]+|Authorization|X-.*)$/.test(name);
  return link(PAIRED, "field") ?? (isCall ? link(NEXT_ITEM, "argument") : undefined);
}

/** The name `key` with the word before it, which says what kind it is, as in `api.key` and `API key`. */
function qualified(name: string, text: string, from: number): string {
  if (name.length !== 3 || name.toLowerCase() !== "key") return name;
  return (/\b(?:api|secret|access|private|license)[. ]$/i.exec(lineBefore(text, from, 10))?.[0] ?? "") + name;
}

/** Whether the bare name `pass` sets a password, as in `PASS=…` and `pass: "…"`, but not in `PASS: 12 tests`. */
function lonePass(name: string, text: string, nameEnd: number): "password" | undefined {
  return /^pass$/i.test(name) && matchAt(/=|["']? ?[:=] ?["']/y, text, nameEnd) ? "password" : undefined;
}
