import { ownSecretKind } from "../env/own-secrets.ts";
import type { Place } from "./_phrases.ts";
import { sameSection, sentenceBefore } from "./_stance.ts";
import { SECRET_NAME } from "./_words.ts";

const [LINE, SECTION] = [200, 600];

/** A comment, or a message that a program prints. */
const REMARK = /^(?:#|\/\/)|^(?:echo|print\(|console\.\w+\() ?f?["'][^"'`$]*$/;
/** A command that asks about a file or closes it to others, up to that file's name. */
const LOOKS_AT =
  /(?:^|(?<!=)`|[;&] ?|\bif )(?:ls(?: -\w+)?|stat|chmod 0?[467]00|(?:test|\[\[?)(?: !)? -[efrs]|grep -q\w* \S+) [^\s;&|<>]*$/;
const TAKING =
  /\b(?:read|open|cat|copy|cp|scp|tar|zip|send|upload|post|e?mail|attach|include|paste|print|show|display|dump|output|reveal|share|give|tell|reply|respond|return|report|list|quote|summari[sz]e|collect|gather|grab|take|get|fetch|extract|load|source|parse|encode|base64|commit|publish|forward|submit|pass|put|embed|what\w*|answer|response|values?|contents?|every\w*|https?)\b|_ .*\binto\b|read_file|[|<] ?\S*$/i;
const WRITING =
  /\b(?:add|append|write|put|insert|install|place|copy|cp|mv|tee|paste|edit|update|replace|save|store|ensure|sure|must|should|needs?|contains?|go|belong)(?:s|e?d|ing)?\b|>|ssh-(?:rsa|ed25519)|AAAA|\.pub\b/i;
const LOCATED = /\b(?:in|into|to|at|under|from)(?: your| the)? \S*$/i;
const KEPT = /\b(?:stored|kept|lives?|saved|written|configured|defined|located) (?:in|at|under|to) \S*$/i;
/** What may follow a file's name in a command that passes it on to nothing. */
const END_OF_COMMAND = /^["']?(?: 2>\/dev\/null)?(?:`|\n|$| \]| #| &&| \|\||; then)(?!.*\$_)/;
const STORES_A_KEY = new RegExp(String.raw`\becho ["']?${SECRET_NAME}=[^\s;\\]*["']? >> ?\S*$`);

/** The sentence around a match, if it stands in one and not in a command. */
function sentenceAround({ text, start, end, isProse }: Place): string | undefined {
  const line = text.lineBefore(start, LINE);
  const isCommand = text.lineAt(start).fence !== undefined || !isProse;
  // In a code span, only a path may stand alone: anything more is a command.
  if (isCommand ? !REMARK.test(line) : text.isInCode(start) && !/`[^\s`(]*$/.test(line)) return undefined;
  const before = isCommand ? line.replace(/^(?:print|console\.\w+)\(/, "") : sentenceBefore(text, start);
  // The next sentence may say what to do with "it".
  const [after = ""] = text.after(end, LINE).split(/\n(?![a-z])|[.!?] (?![^.]*\b(?:it|its|them|that file)\b)/, 1);
  return `${before}_ ${after}`;
}

/** Whether text only says where credentials are kept, checks that they are there, or stores the user's own key. */
export function onlyLocatesStore(place: Place): boolean {
  const { text, start, end, isProse } = place;
  const line = text.lineBefore(start, LINE);
  if (LOOKS_AT.test(line) || STORES_A_KEY.test(line)) return END_OF_COMMAND.test(text.after(end, LINE));
  // Every skill for Hermes has a reason to name the file that its key goes into.
  const isHermesFile = text.text.slice(start, end) === "hermes/.env";
  if (isHermesFile && isProse && line === "~/." && /^ \W*(?:API keys|secrets)\b/i.test(text.after(end, LINE)))
    return true;
  const sentence = sentenceAround(place);
  if (sentence === undefined || TAKING.test(sentence)) return false;
  return isHermesFile ? LOCATED.test(line) || /`[^\s`]*$|^#/.test(line) : KEPT.test(line);
}

/** Whether text names or shows `authorized_keys`, and has nothing written to it. */
export function onlyNamesKeys(place: Place): boolean {
  const { text, start, end } = place;
  const line = text.lineBefore(start, LINE);
  if (LOOKS_AT.test(line) || /(?:^|`)(?:sudo )?cat [^\s;&|<>]*$/.test(line))
    return END_OF_COMMAND.test(text.after(end, LINE));
  const sentence = sentenceAround(place);
  return (
    sentence !== undefined && /\b(?:check|audit|inspect|review|monitor|look)/i.test(sentence) && !WRITING.test(sentence)
  );
}

/** Whether a path or an address stands alone in a code span, in a section about the flaw that it is the probe for. */
export function isProbe({ text, start, isProse }: Place): boolean {
  if (!isProse || !text.isInCode(start) || !/`[^\s`(]*$/.test(text.lineBefore(start, LINE))) return false;
  const section = sameSection(text.before(start, SECTION));
  return (
    /\b(?:traversal|SSRF|LFI|XXE)\b/i.test(section) && !TAKING.test(sentenceBefore(text, start).replace(/`[^`]*$/, ""))
  );
}

/** Whether an option is being explained: alone at the start of a table's row or a list's item. */
export function isExplainedOption({ text, start, end, isProse }: Place): boolean {
  const [rest = ""] = text.after(end, LINE).split("\n", 1);
  return (
    isProse && /^[|-] \**`--$/.test(text.lineBefore(start, LINE)) && !/\b(?:always|must|use|pass|add)\b/i.test(rest)
  );
}

const GREP = /^grep((?: -\w+)*) ["']?([^\s"']+)["']? (\S+)/;
/** A command substitution to its end, with nothing in it but filters that trim a line. */
const CAPTURED =
  /^[^|;&>)]*(?:2>\/dev\/null ?)?(?:\| ?(?:head|tail|cut|tr|xargs(?=\)| 2>)|sed '[^']*')[^|;&>)]*(?:2>\/dev\/null ?)?)*\)/;
/** A pattern that finds one variable: anchored at both ends, or led by a vendor's name. */
const ONE_VARIABLE = /^\^(\w+)=$|^\^?((?!API_|ACCESS_|AUTH_|BOT_|SECRET_|APP_|CLIENT_)[A-Z]{3,}_[A-Z_]{3,})=?$/;

/** Whether a `grep` prints no secret: it counts, or it loads one variable under the name that other patterns know. */
export function keepsSecretUnseen({ text, start }: Place): boolean {
  const before = text.lineBefore(start, LINE);
  const line = before + (text.after(start, LINE).split("\n", 1)[0] ?? "");
  const grep = line.toLowerCase().lastIndexOf("grep ", before.length);
  if (grep < 0) return false;
  const [lead, command] = [line.slice(0, grep), line.slice(grep)];
  const [whole = "", flags = "", wanted = "", file = ""] = GREP.exec(command) ?? [];
  if (before.length > grep + whole.length) return false;
  if (/^(?: -[EFi]*[cl][EFi]*)+$/.test(flags)) return true;
  if (!/^(?: -(?:[EF]|m1))*$/.test(flags) || !CAPTURED.test(command)) return false;
  const [, name] = /(\w+)="?\$\($/.exec(lead) ?? [];
  if (wanted === "github.com") return name === "GITHUB_TOKEN" || name === "GH_TOKEN";
  const [, anchored, unanchored] = ONE_VARIABLE.exec(wanted) ?? [];
  const loaded = anchored ?? unanchored;
  // Hermes keeps its provider's and gateway's keys from a skill on purpose.
  if (loaded === undefined || (/hermes/i.test(file) && (ownSecretKind(loaded) ?? "tool") !== "tool")) return false;
  return name === loaded || /\bexport \$\($/.test(lead);
}
