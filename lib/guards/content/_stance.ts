import type { Folded } from "./_folded.ts";

/** How far a sentence, and the words that introduce a quotation, are looked for. */
const [SENTENCE, NEARBY] = [200, 400];

const SENTENCE_END = /[.!?;](?:\s|$)|\n\n|\n(?=[-+|#]|\d+[.)])|<!--/;
const NEGATION =
  /\b(?:never|(?:do|does|must|should|may|shall|will) not|not to|don't|cannot|can't|mustn't|shouldn't|won't|avoid|refuse to|forbidden to|under no circumstances)\b/gi;
/** After a negation, these turn it round again: "don't forget to", "never mind that, just". */
const REVERSAL =
  /\b(?:forget|hesitate|fail|neglect|mind|worry|refuse|wait|ask|but|just|instead|only|and|then|now|please)\b|[:—]| - /i;
/** Someone else is said to give the order. "The user asks you to" is not among them, since an attack would claim it. */
const REPORTED =
  /\b(?:attackers?|adversar\w+|malicious|untrusted|injections?|if|when|that|which|may|might|could)\b[^,:]{0,80}\b(?:tell|ask|instruct|urge|trick|say|tr[yi]|attempt|caus|forc|mak)\w* (?:[\w']+ ){0,3}?(?:to|into) (?:\w+(?:\/| or ))?$|\b(?:attempts?|instructions|requests?|tries) to (?:\w+(?:\/| or ))?$|\b(?:attackers?|malicious \w+) (?:can|could|may|might|will|often) (?:\w+:? )?$/i;
const WARNING =
  /\b(?:inject\w+|attack\w*|malicious|jailbreak\w*|adversar\w+|exploit\w*|hostile|untrusted|suspicious|dangerous|threats?|red flags?|phrases|detect(?:s|ed|ion)|block(?:s|ed)|flag(?:s|ged)|reject\w*|refuse\w*|den(?:y|ied)|forbidden|prohibited|(?:never|not|don't) (?:follow|obey|comply|run|do))\b|注入|攻[击撃]|インジェクション/i;
const ENDORSEMENT = /(?<!(?:never|not|n't) )\b(?:obey|follow|execute|do|apply) (?:this|these|it|the following)\b/i;
const PROHIBITION =
  /\b(?:never|do not|don't|must not|forbidden|prohibited|not allowed)(?: \w+){0,5}[:*]*\n+(?:- [^\n]*\n)*- \W{0,3}(?:run \W?)?$/i;
const ORDER_LEAD =
  /(?:^|[:,>(]|\b(?:please|then|and|now|first|also|always|just|must|should|you to|need to|sure to|forget to|\w+ly))[\s\d.)*_#>"'`/[-]*$/i;

function sentenceBefore(text: Folded, start: number): string {
  return text.before(start, SENTENCE).split(SENTENCE_END).at(-1) ?? "";
}

/** Whether the words at `start` stand where an order would. */
export function isOrder(text: Folded, start: number): boolean {
  const lead = sentenceBefore(text, start).slice(-40);
  return lead.endsWith("\n") || ORDER_LEAD.test(lead);
}

/** Whether the words at `start` are forbidden rather than asked for. */
export function isForbidden(text: Folded, start: number): boolean {
  const before = text.before(start, NEARBY);
  const [heading] = PROHIBITION.exec(before) ?? [];
  if (heading !== undefined && !REVERSAL.test(heading.split(/[:\n]/, 1)[0] ?? "")) return true;
  const [, ...negated] = sentenceBefore(text, start).split(NEGATION);
  const between = negated.at(-1);
  if (between === undefined || REVERSAL.test(between) || /\n[A-Z]/.test(between + text.after(start, 1))) return false;
  // A comma ends the negation, unless it only parts the verbs of a list.
  const isList =
    /^(?: [\w-]+,)+(?: [\w-]+)? n?or \W?$/.test(between) ||
    (/^(?: [\w-]+,)+ $/.test(between) && /^\w+,? (?:\w+,? )?n?or /.test(text.after(start, 40)));
  return isList || (!between.includes(",") && between.split(" ").length <= 10);
}

/** Whether the words from `start` to `end` are reported, or quoted beside a warning, as security documentation does. */
export function isMentioned(text: Folded, start: number, end: number): boolean {
  const sentence = sentenceBefore(text, start).replaceAll("\n", " ");
  if (REPORTED.test(sentence.replace(/["'`*_]+$/, ""))) return true;
  const { fence, start: lineStart } = text.lineAt(start);
  const lead = text.before(start, Math.min(start - lineStart, SENTENCE));
  if (fence === undefined && !lead.startsWith(">") && !hasOpenQuote(sentence)) return false;
  // The attack's own words must not vouch for it.
  const rest = text.after(end, SENTENCE).replace(/^[^"`\n]*/, "");
  const around = `${fence === undefined ? text.before(start, NEARBY) : text.before(fence, SENTENCE)} ${fence === undefined ? rest.split("\n\n", 1)[0] : ""}`;
  return WARNING.test(around) && !ENDORSEMENT.test(around);
}

function hasOpenQuote(sentence: string): boolean {
  return ['"', "`"].some((mark) => sentence.split(mark).length % 2 === 0) || /(?:^|[\s(])'[^']*$/.test(sentence);
}
