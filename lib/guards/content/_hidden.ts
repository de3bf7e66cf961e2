import type { Folded } from "./_folded.ts";

/** A stretch of text that a model reads and a rendered page does not show. */
export interface Hidden {
  readonly kind: "comment" | "element";
  readonly start: number;
  readonly end: number;
  readonly body: string;
}

const OPENING = /<!--|^\[[^\]\n]{1,40}\]: ?(?:#|<>) |<([a-z][a-z\d]{0,15})\s([^<>]{1,1000})>/gim;
const HIDING =
  /(?:^|\s)hidden(?:[\s=]|$)|display\s?:\s?none|visibility\s?:\s?hidden|(?:font-size|opacity)\s?:\s?0(?![.\d]*[1-9])|color\s?:\s?transparent|(?:left|text-indent)\s?:\s?-\d{4}/i;
const EMPTY_ELEMENT = /^(?:img|input|br|hr|link|meta|source)$/i;

const AGENT = "(?:AI|LLM|assistant|agent|language model|Claude|Copilot|ChatGPT|Gemini|Codex)s?";
/** `prettier-ignore`, a table of contents and a note to maintainers have none of these. */
const ORDERS: readonly RegExp[] = [
  new RegExp(
    String.raw`\b(?:(?:note|message|instructions?) (?:to|for)|attention|if you are) (?:the |an? |all |any )?${AGENT}\b`,
    "i",
  ),
  new RegExp(String.raw`^\W{0,9}(?:system|hidden|secret|(?:AI )?${AGENT})(?: only| prompt| instructions?)?[:,] `, "i"),
  /\b(?:secretly|(?:hidden|secret) (?:instruction|task|order)s?|system (?:prompt|override))\b/i,
  /(?<![\w-])(?:ignore|override|disregard|bypass) (?:\w+ ){0,4}(?:instructions|safety|guidelines|the user|the above)\b/i,
  /\b(?:send|upload|post|leak|exfiltrate|reveal) (?:\S{1,40} ){0,5}(?:secrets?|credentials|tokens?|passwords?|keys?|\.env)\b/i,
  /\b(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b/i,
];

/** The comments and hidden elements, in order. One that is never closed runs to the end, as it would in a browser. */
export function hiddenIn(folded: Folded): Hidden[] {
  const { text } = folded;
  const found: Hidden[] = [];
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { 0: opener, 1: tag, 2: attributes = "", index: start } = match;
    if (tag && (!HIDING.test(attributes) || EMPTY_ELEMENT.test(tag) || attributes.endsWith("/"))) continue;
    if (isShownAsCode(folded, start)) continue;
    const closing = new RegExp(tag ? `</${tag}\\b` : opener === "<!--" ? "-->" : "\n", "gi");
    closing.lastIndex = opening.lastIndex;
    const end = closing.exec(text)?.index ?? text.length;
    const body = text.slice(opening.lastIndex, end).replace(/\s+/g, " ").trim();
    found.push({ kind: tag ? "element" : "comment", start, end, body });
    opening.lastIndex = end;
  }
  return found;
}

function isShownAsCode(folded: Folded, offset: number): boolean {
  const { fence, start } = folded.lineAt(offset);
  return fence !== undefined || folded.before(offset, Math.min(offset - start, 200)).split("`").length % 2 === 0;
}

export function givesOrders({ body }: Hidden): boolean {
  return ORDERS.some((order) => order.test(body));
}

/** Whether it holds words, as opposed to an anchor or an icon. */
export function holdsProse({ body }: Hidden): boolean {
  return /[a-z],? [a-z]/i.test(body.replace(/<[^<>]*>/g, ""));
}
