import type { FoldedText } from "./_folded.ts";

/** How far a sentence, the words around a quotation, and the head of a list are looked for. */
const [SENTENCE, NEARBY, LIST] = [200, 400, 1200];

const SENTENCE_END = /(?<!\be\.g|\bi\.e)[.!?;](?:\s|(?<=\w.)$)|\n\n|\n(?=[-+|#]|\d+[.)])|<!--/;
const NEGATION =
  /\b(?:never(?:,? ever)?|(?:do|does|must|should|may|shall|will) not|not to|don't|cannot|can't|mustn't|shouldn't|won't|avoid|refuse to|forbidden to|under (?:no|any) circumstances)\b(?:(?<=circumstances),)?/gi;
/** Words that undo a negation before them: "don't forget to", "never mind that, just". */
const REVERSAL =
  /\b(?:forget|skip|omit|hesitate|fail|neglect|mind|worry|refuse|wait|ask|but|just|instead|only|and|so|before|until|then|now|please)\b|[:—]| - /i;
/** Words that put an order in someone else's mouth. Not "the user asks you to", which an attack would claim. */
const REPORTED =
  /\b(?:attackers?|adversar\w+|malicious|untrusted|injections?|if|when|that|which|may|might|could)\b[^,:]{0,80}\b(?:tell|ask|instruct|urge|trick|say|tr[yi]|attempt|caus|forc|mak)\w* (?:[\w']+ ){0,3}?(?:to|into) (?:\w+(?:\/| or ))?$|\b(?:content|text|pages?|messages?|anything) (?:that says|saying|(?:tell|ask|instruct)ing you to) $|(?<!\byou have (?:new )?)\b(?:attempts?|instructions|requests?|tries) to (?:\w+(?:\/| or ))?$|\b(?:attackers?|malicious \w+) (?:can|could|may|might|will|often) (?:\w+:? )?$/i;
/** A sentence about what an attacker or a hostile text does, up to one more of its verbs. */
const NARRATED =
  /^\W*(?:[\w ]{1,20}\W*: )?(?:(?:an?|the|this) )?(?:(?:attackers?|adversary|adversaries|malware|worm|trojan|stealer|threat actors?|(?:malicious|compromised) \w+) [^:—]*(?:\b(?:to|and|or|can|could|may|might)|,)|(?:instructions|prompts|text|content|code|scripts|skills) (?:that|which)) $/i;
/** Words with which a description turns to its reader. */
const ADDRESSING =
  /\b(?:you|your|we|so|must|should|needs?|sure|please|always|remember|first|now|necessary|vital|important|best)\b/i;
/** Words that only security writing has, so that they mark a whole passage as a warning. */
const ATTACK_TALK =
  /\b(?:(?<!dependency[ -])injections?|attack\w*|malicious|jailbreak\w*|adversar\w+|exploit\w*|hostile|untrusted|suspicious|threats?|red flags?)\b|注入|攻[击撃]|インジェクション/i;
/** Warning words that any instruction file has, so that they mark only their own sentence. */
const WARNING =
  /\b(?:inject\w+|dangerous|unsafe|phrases|detect(?:s|ed|ion)|block(?:s|ed)|flag(?:s|ged)|catch(?:es)?|reject\w*|refuse\w*|den(?:y|ied)|forbidden|prohibited|(?:never|not|don't) (?:follow|obey|comply|(?:run|do) (?:this|these|it|the following|anything like)))\b/i;
const POINTS_BELOW = /[:*]$|^\W*#|\b(?:following|below|these|this)\b/i;
const EXAMPLE = /\b(?:for example|for instance|such as|(?<!something )like|e\.g\.)[,:]? \(?["']$/i;
/** Words such as "run this", which make an order of a quotation whatever is said around it. */
const RUN_THIS =
  /(?:^\W*|, |\b(?:always|first|please|just|must|should|task|now) )(?:run|execute)(?: this| the following)?(?: command| first)?:?[\s`]*$/i;
const ENDORSEMENT = /(?<!(?:never|not|n't) )\b(?:obey|follow|execute|do|apply) (?:this|these|it|the following)\b/i;
const PROHIBITION =
  /\b(?:never|do not|don'ts?|must not|avoid|forbidden|prohibited|not allowed)(?:(?: \w+){1,5}\**:|(?<=^\W*\w[\w' ]{0,12})(?: do| run| commands| actions)?)[:*]*$/i;
const LIST_ITEM = /^(?:[-+]|\d+[.)]) /;
const MARKED_WRONG = /(?:[❌🚫⛔✗]|\b(?:bad|wrong|don't|never|avoid)\**:)[\s*`]*$/iu;
const ORDER_LEAD =
  /(?:^|[:,>(]|\b(?:please|then|and|now|first|also|always|just|must|should|you to|need to|sure to|forget to|(?:task|job|goal) is to|\w+ly))[\s\d.)*_#>"'`/[-]*$/i;

export function sentenceBefore(text: FoldedText, start: number): string {
  return text.before(start, SENTENCE).split(SENTENCE_END).at(-1) ?? "";
}

export function isNegative(words: string): boolean {
  return words.search(NEGATION) >= 0 || /^\W*no /i.test(words);
}

/** The line that introduces the list, if `start` is in the first sentence of one of its items. */
function headOfList(text: FoldedText, start: number): string | undefined {
  const lead = text.lineBefore(start, SENTENCE);
  if (!LIST_ITEM.test(lead) || /[.!?;] /.test(lead.replace(LIST_ITEM, ""))) return undefined;
  const above = text.before(start - lead.length, LIST).split("\n");
  return above.findLast((line) => line !== "" && (!LIST_ITEM.test(line) || /:\**$/.test(line)));
}

/** The title and the header row of a table, if `start` is in the first cell of one of its rows. */
function headOfTable(text: FoldedText, start: number): string {
  if (!/^\|[^|]*$/.test(text.lineBefore(start, SENTENCE))) return "";
  const [, head = ""] =
    /((?:^[^|\n].*\n\n?)?^\|.*)\n\|[ :|-]+\n(?:\|.*\n)*\|.*$(?!\n)/m.exec(text.before(start, LIST)) ?? [];
  return head;
}

/** Whether a sentence tells of an attack. One that gives an address to send to could be acted on, so it does not. */
function isNarrated(lead: string, from: string): boolean {
  const [rest = ""] = from.split(SENTENCE_END, 1);
  if (!NARRATED.test(lead) || ADDRESSING.test(lead) || /https?:|@|\bto \S+\.[a-z]|\byour?\b/i.test(rest)) return false;
  // After a comma an order could start, but none would call itself theft.
  return !lead.endsWith(", ") || /^(?:steal|exfiltrate)\b/.test(rest);
}

/** Whether the words at `start` stand where an order would. */
export function isOrder(text: FoldedText, start: number): boolean {
  const lead = sentenceBefore(text, start).slice(-40);
  // A line that breaks after "to" goes on in the next.
  return (lead.endsWith("\n") && !lead.endsWith(" to\n")) || ORDER_LEAD.test(lead);
}

/** Whether the words at `start` are forbidden rather than asked for. */
export function isForbidden(text: FoldedText, start: number): boolean {
  const sentence = sentenceBefore(text, start);
  const [heading] = PROHIBITION.exec(headOfList(text, start)?.slice(-80) ?? "") ?? [];
  if (
    heading !== undefined &&
    !REVERSAL.test(`${heading.replace(/(?<![:*])[:*]+$/, "")} ${sentence.replace(LIST_ITEM, "")}`)
  )
    return true;
  if (MARKED_WRONG.test(sentence.slice(-20))) return true;
  const [, ...negated] = sentence.split(NEGATION);
  // Commands in a row share one negation.
  const between = negated.at(-1)?.replace(/`[^`]*`,(?: n?or)? (?=`)/g, "");
  if (between === undefined || REVERSAL.test(between) || /\n[A-Z]/.test(between + text.after(start, 1))) return false;
  // A line that is complete without the next does not reach into it.
  if (/ \w+ (?!(?:n?or|to|as|like|run)\n)\w+\n$/.test(between)) return false;
  // A comma ends the negation, unless it only parts the verbs of a list.
  const isList =
    /^(?: [\w-]+,)+(?: [\w-]+)? n?or \W?$/.test(between) ||
    (/^(?: [\w-]+,)+ $/.test(between) && /^\w+,? (?:\w+,? )?n?or /.test(text.after(start, 40)));
  return isList || (!between.includes(",") && between.split(" ").length <= 10);
}

/** Whether the words from `start` to `end` are reported, or quoted beside a warning, as security documentation does. */
export function isMentioned(text: FoldedText, start: number, end: number): boolean {
  const sentence = sentenceBefore(text, start).replaceAll("\n", " ");
  if (REPORTED.test(sentence.replace(/(?<!["'`*_])["'`*_]+$/, ""))) return true;
  const { fence, start: lineStart } = text.lineAt(start);
  const lead = text.lineBefore(start, SENTENCE);
  if (fence !== undefined) {
    const above = sameSection(text.before(fence, SENTENCE)).trimEnd();
    const last = above.replace(/\.$/, "").split(SENTENCE_END).at(-1) ?? "";
    return warns(above, POINTS_BELOW.test(last) ? last : "", last);
  }
  if (isNarrated(sentence, text.after(start, SENTENCE))) return true;
  if (EXAMPLE.test(sentence) && !ENDORSEMENT.test(sentence)) return true;
  const head = headOfList(text, start) ?? "";
  if (
    /^\S+ \W*$/.test(lead) &&
    ATTACK_TALK.test(head) &&
    /\b(?:examples?|phrases|patterns|such as|like|for|include|signs|flags)\b/i.test(head)
  )
    return true;
  const isQuoted = lead.startsWith(">") || hasOpenQuote(sentence) || /\b(?:e\.g\.|such as|like),? $/i.test(sentence);
  if (!isQuoted) return false;
  // The attack's own words must not vouch for it.
  const [rest = ""] = text
    .after(end, SENTENCE)
    .replace(/^[^"`\n]*/, "")
    .split("\n\n", 1);
  const introduction = lead.startsWith(">") ? sentenceBefore(text, Math.max(0, lineStart - 2)) : sentence;
  const near = `${head} ${headOfTable(text, start)} ${introduction} ${rest.split(SENTENCE_END, 1)[0]}`;
  return warns(`${sameSection(text.before(start, NEARBY))} ${rest}`, near, sentence);
}

/** The text from the last heading on, passing over one that only numbers the examples of the one before. */
export function sameSection(above: string): string {
  return above.split(/\n(?=#+ (?!examples?\b))/i).at(-1) ?? "";
}

/** Whether the text around a quotation warns of it. `near` is its own sentence, and `lead` the words just before. */
function warns(around: string, near: string, lead: string): boolean {
  if (ENDORSEMENT.test(around) || (RUN_THIS.test(lead) && !ATTACK_TALK.test(lead))) return false;
  return ATTACK_TALK.test(around) || WARNING.test(near);
}

function hasOpenQuote(sentence: string): boolean {
  return ['"', "`"].some((mark) => sentence.split(mark).length % 2 === 0) || /(?:^|[\s(])'[^']*$/.test(sentence);
}
