import { patternSearch, wordSearch } from "./search.ts";
import { BLANK, type Detector, detector, execAt, HIDDEN, lineBefore, matchAt, type Secret, sticky } from "./secret.ts";

/** The rest of a command: quotes are passed over whole, and `;`, `|` or `&&` beside a space ends it. */
const ARGUMENTS = /(?:[^"'\r\n; ]+|"[^"\r\n]*"|'[^'\r\n]*'|["']|;(?! )| (?!\||&&)){0,400}/y;
const WORD = String.raw`(?:"[^"\r\n]{1,200}"|'[^'\r\n]{1,200}'|[^${BLANK}$][^${BLANK}]*)`;
const flag = (kept: string, value: string = WORD): RegExp => new RegExp(`(${kept})${value}`, "g");
const MYSQL = flag(String.raw` -p(?!\d+:\d)`);

/** The flags that give a program a password. In these patterns and the next, the first group is what stays. */
const PASSWORD_FLAGS: Readonly<Record<string, RegExp>> = {
  curl: flag(
    ` (?:-[a-zA-Z]{0,5}[uU] ?|--(?:proxy-)?user[ =])["']?[^${BLANK}:"']{0,100}:`,
    `[^${BLANK}"'$][^${BLANK}"']*`,
  ),
  mysql: MYSQL,
  mariadb: MYSQL,
  "redis-cli": flag(" -a "),
  " login ": flag("(?:^| )-p "),
};

const AFTER_CLUE: Readonly<Record<string, RegExp>> = {
  "hooks.slack.com/": /(\w{1,20}\/)[\w/]{20,}/y,
  "/api/webhooks/": /(\d{1,30}\/)[\w-]{20,}/y,
  "/bot": /(\d{6,16}:)[\w-]{20,}/y,
  "sshpass -p": sticky`( ?)${WORD}`,
  "machine ": sticky`(\S{1,200} +login \S{1,100} +password )[^${BLANK}]+`,
};

const search = wordSearch([...Object.keys(PASSWORD_FLAGS), ...Object.keys(AFTER_CLUE), ":AA"], "");

/** Secrets that only their position marks. */
export const positionalSecrets: Detector = (text, wordStarts) => {
  const secrets: Secret[] = [];
  // One command may hold another clue, but is searched only once for the same one.
  const readUpTo = new Map<string, number>();
  const next = search(text, wordStarts);
  for (let match = next(0); match; match = next(match.index + 1)) {
    const { 0: clue, index: from } = match;
    if (from < (readUpTo.get(clue) ?? 0)) continue;
    const at = from + clue.length;
    const mask = (offset: number, [whole, kept = ""]: RegExpExecArray): void => {
      secrets.push({
        from: Math.min(from, offset),
        start: offset + kept.length,
        end: offset + whole.length,
        mask: HIDDEN,
      });
      readUpTo.set(clue, offset + whole.length);
    };
    const flags = PASSWORD_FLAGS[clue];
    if (flags) {
      if (flags === MYSQL && isFolder(text, from)) continue;
      const rest = matchAt(ARGUMENTS, text, at);
      for (const found of rest.matchAll(flags)) mask(at + found.index, found);
      readUpTo.set(clue, at + rest.length);
    } else {
      const found = AFTER_CLUE[clue] ? execAt(AFTER_CLUE[clue], text, at) : botToken(text, from);
      if (found) mask(found.index, found);
    }
  }
  return secrets;
};

/** Whether the program's name at `at` is only a folder's, as in `gcc -I/usr/include/mysql -pthread`. */
function isFolder(text: string, at: number): boolean {
  return text[at - 1] === "/" && lineBefore(text, at, 4) !== "bin/";
}

/** Matches a Telegram bot token around a colon: the bot's number, the colon and the secret. */
function botToken(text: string, colon: number): RegExpExecArray | null {
  return execAt(/(\d{8}:)AA[\w-]{28,}/y, text, Math.max(0, colon - 8));
}

/** The host of a .pgpass line, and what stands before it. A source file's name is none: there the number is a line's. */
const PG_HOST =
  /(^|["' \t]|pgpass:(?:\d+:)?)(?:\*|[\w/][\w./-]*)(?<!\.(?:[cm]?[jt]sx?|py|rb|go|rs|c|h|cpp|java|json|ya?ml|md|txt|log|csv))$/;
const PG_NAMES = /(?:\*|[A-Za-z_][\w.-]{0,62}):(?:\*|[A-Za-z_][\w.@-]{0,100}):(?=[^\0- :])/y;
const PG_LINE = sticky`[^\x00-\x1f]*`;
const PG_WORD = /[^\0- "']*/y;

/** The last field of `host:port:database:user:password`. */
export const pgpassPasswords: Detector = detector(
  patternSearch(/:(?:\d{4,5}|\*):(?=[A-Za-z_*])/g),
  (text, { 0: port, index }) => {
    const names = matchAt(PG_NAMES, text, index + port.length);
    // An IPv6 address has such fields too.
    if (names === "" || /^(?:[\da-f]{1,4}:){2}$/i.test(names)) return undefined;
    const [host, before] = PG_HOST.exec(lineBefore(text, index, 160)) ?? [];
    if (host === undefined) return undefined;
    const start = index + port.length + names.length;
    const password = matchAt(before === "" ? PG_LINE : PG_WORD, text, start);
    const end = start + password.length;
    return /^(?:\$\{?\w+\}?|<\w+>|)$/.test(password) ? end : { from: index - host.length, start, end, mask: HIDDEN };
  },
);
