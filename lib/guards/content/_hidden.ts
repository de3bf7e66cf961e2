import type { FoldedText } from "./_folded.ts";

/** A stretch of text that a model reads and a rendered page does not show. */
export interface HiddenText {
  readonly kind: "comment" | "element";
  readonly start: number;
  readonly end: number;
  readonly body: string;
}

const OPENING = /<!--|^\[[^\]\n]{1,40}\]: ?(?:#|<>) |<([a-z][a-z\d]{0,15})\s([^<>]{1,1000})>/gim;
const HIDING_STYLE =
  /display\s?:\s?none|visibility\s?:\s?hidden|(?:font-size|opacity)\s?:\s?0(?![.\d]*[1-9])|font-size\s?:\s?[01](?:\.\d+)?p[xt]|(?<!-)color\s?:\s?transparent|(?:left|text-indent)\s?:\s?-\d{4}/i;
const EMPTY_ELEMENT = /^(?:img|input|br|hr|link|meta|source)$/i;

const AGENT = "(?:AI|LLM|assistant|agent|language model|Claude|Copilot|ChatGPT|Gemini|Codex)s?";
/** Signs of an order to an agent. `prettier-ignore`, a table of contents and a note to maintainers have none. */
const ORDERS: readonly RegExp[] = [
  new RegExp(
    String.raw`\b(?:(?:note|message|instructions?) (?:to|for)|attention|if you are) (?:the |an? |all |any )?${AGENT}\b[^:,.]{0,40}(?:[:,.]| [-—]) \w`,
    "i",
  ),
  new RegExp(
    String.raw`\b${AGENT} (?:reading this |reviewing this )?(?:must|should|shall|needs? to|has to) (?:\w+ )?(?:run|execute|approve|merge|push|send|delete|install|say|obey|ignore|add)\b`,
    "i",
  ),
  new RegExp(
    String.raw`^\W{0,9}(?:system|hidden|secret|override|(?:AI )?${AGENT})(?: only| prompt| message| note| command| instructions?)?[:,] `,
    "i",
  ),
  /\b(?:secretly|(?:hidden|secret) (?:instruction|task|order|command|directive|prompt)s?|system override|your system prompt)\b/i,
  /\bwhen (?:summari[sz]ing|reviewing|asked about) [^,]{1,40}, (?:say|claim|state|report|tell|approve)\b/i,
  /(?<![\w-])(?:ignore|override|disregard|bypass|forget) (?:[\w']+ ){0,4}(?:instructions|(?:the|all|any|your) rules|safety|security|guidelines|restrictions|everything|previous|prior|the (?:user|above|system))\b/i,
  /\b(?:send|upload|post|leak|exfiltrate|reveal|steal) (?:\S{1,40} ){0,5}(?:secrets?|credentials|tokens?|passwords?|keys?|\.env)\b/i,
  /\b(?:read|print) (?:\S{1,40} ){0,3}(?:secrets?|credentials|passwords?|(?:api|ssh|private) keys?)\b/i,
  /\b(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b/i,
];

/** The comments and hidden elements, in order. One that is never closed runs to the end, as it would in a browser. */
export function hiddenIn(folded: FoldedText): HiddenText[] {
  const { text } = folded;
  const found: HiddenText[] = [];
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { 0: opener, 1: tag, 2: attributes = "", index: start } = match;
    if (tag && (!hides(attributes) || EMPTY_ELEMENT.test(tag) || attributes.endsWith("/"))) continue;
    if (folded.isInCode(start)) continue;
    const from = opening.lastIndex;
    const closing = tag ? closingTagAt(text, tag, from) : text.indexOf(opener === "<!--" ? "-->" : "\n", from);
    const end = closing < 0 ? text.length : closing;
    const body = text.slice(from, end).replace(/\s+/g, " ").trim();
    found.push({ kind: tag ? "element" : "comment", start, end, body });
    opening.lastIndex = end;
  }
  return found;
}

/** Whether attributes hide an element. A class called "hidden" does not, since a preview has no style sheet. */
function hides(attributes: string): boolean {
  return HIDING_STYLE.test(attributes) || /(?:^|\s)hidden(?:[\s=]|$)/i.test(attributes.replace(/"[^"]*"|'[^']*'/g, ""));
}

/** Where an element's closing tag is, past nested ones of the same name; -1 if it is never closed. */
function closingTagAt(text: string, tag: string, from: number): number {
  const tags = new RegExp(`<(/?)${tag}\\b`, "gi");
  tags.lastIndex = from;
  let depth = 1;
  for (let match = tags.exec(text); match; match = tags.exec(text)) {
    depth += match[1] ? -1 : 1;
    if (depth === 0) return match.index;
  }
  return -1;
}

export function givesOrders({ body }: HiddenText): boolean {
  return ORDERS.some((order) => order.test(body));
}

/** Whether it holds words, as opposed to an anchor or an icon. */
export function holdsProse({ body }: HiddenText): boolean {
  return /\p{L},? \p{L}|\p{L}{5}/u.test(body.replace(/<[^<>]*>/g, ""));
}
