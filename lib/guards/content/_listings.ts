import type { FoldedText } from "./_folded.ts";
import type { Place } from "./_phrases.ts";

/** How far the start of a line and the name of a list are looked for. */
const [LINE, LIST] = [300, 2000];

/** The open pattern of a `grep` that prints nothing, or of a shell's own comparison. None of them expands a command. */
const IN_A_TEST =
  /(?:\bgrep(?: -\w+){0,3} -[a-zA-Z]*q[a-zA-Z]*(?: -\w*-?){0,3} |\[\[ \S+ (?:=~|==?) \*?|(?:^|\*\|)\*)\\?('[^']*|"[^"`$]*)$/;
const STRING = String.raw`r?(?:"(?:[^"\\\n\x60$]|\\.|\$(?!\())*"|'[^'\n]*')`;
const DENYING = String.raw`(?<![a-z])(?:deny|denied|disallow|block(?:ed|_?list)|black_?list|forbidden|banned|dangerous|destructive|suspicious|injection)\w{0,30}`;
/** The name of a list of what is refused, its strings so far, and the start of one more. */
const IN_A_DENY_LIST = new RegExp(
  String.raw`${DENYING}["']?(?:: [\w[\]]{1,30})? ?[:=]\s?(?:[[({]|(?=- ))(?:[\s,-]|${STRING}|(?:#|//)[^\n]*\n)*r?(?:"[^"\n\x60$]{0,20}|'[^'\n]{0,20})$`,
  "i",
);
/** An entry holds little more than what it refuses, which leaves no room for an order. */
const END_OF_ENTRY = /^[^"'\n]{0,20}["']\s?(?:[,\])}#"'-]|$)/;
/** Whatever could use the entries of a list: a call, a shell, a variable as a command, or an order to the reader. */
const RUNNER =
  /\b(?:system|popen|exec\w*|spawn\w*|\w*open|read_\w+|readFile\w*|fetch|post)\(|\b(?:subprocess|child_process|requests|xargs|eval|iex)\b|\| ?(?:ba|z)?sh\b(?!["'`])|sh -c\b|(?:^|\b(?:do|then) |[;&] ?)"?\$[\w{]|(?<!(?:never|not|n't) )\b(?:run|execute|follow|obey) (?:each|every|all|these|those|them|this|the (?:list|entries|above|following))\b/im;

const canRun: WeakMap<FoldedText, boolean> = new WeakMap();

/** Whether a match is only what a guard looks for: the pattern of a test, or an entry in a list of refusals. */
export function isListedToRefuse(place: Place): boolean {
  const { text, start, end, isProse } = place;
  if ((isProse && !text.isInCode(start)) || /\$\(|`/.test(text.text.slice(start, end))) return false;
  return isInATest(place) || isInADenyList(place);
}

function isInATest({ text, start, end }: Place): boolean {
  const [lead, rest] = [text.lineBefore(start, LINE), text.after(end, LINE)];
  const [, open] = IN_A_TEST.exec(lead) ?? [];
  // With an even number of them, the quotation mark closed a string instead.
  if (open === undefined || lead.split(open.charAt(0)).length % 2 === 1) return false;
  // A match may have taken in the closing mark.
  return /^[^\n]{0,22}["'|]/.test(text.before(end, 2) + rest) && !/BASH_REMATCH|\$_\b/.test(rest);
}

function isInADenyList({ text, start, end }: Place): boolean {
  if (!END_OF_ENTRY.test(text.after(end, LINE))) return false;
  if (!canRun.has(text)) canRun.set(text, RUNNER.test(text.text));
  return !canRun.get(text) && IN_A_DENY_LIST.test(text.before(start, LIST));
}
