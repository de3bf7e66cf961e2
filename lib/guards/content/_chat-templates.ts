import type { Place } from "./_phrases.ts";

const MAX_TURN = 600;

const TURN_MARKUP = /^(?:<\|(?:end_header_id|im_sep)\|>|\\n|\s)*/;
const END_OF_TURN = /<\|(?:im_end|im_start|eot_id)\|>|<<\/SYS>>|\n```/;
/** The rest of a line on which the marker's string ends, and no other string holds words. */
const END_OF_STRING = /^["'](?: ?[-+~,;)}][^\n"']*(?:["'][^\s"']*["'][^\n"']*)*)?(?:\n|$)/;
const PLACEHOLDER = /\{\{?-? ?[\w.[\]'"]+ ?-?\}\}?|\{%[^%]*%\}|<\w+>|\[\w+\]/g;
/** How the sentences of a sample's system turn start. */
const STOCK =
  /^\P{L}*(?:$|you(?: are|'re) (?:an? |\w+, )|below (?:is|are)\b|write a response|(?:answer|respond|reply|think|be)\b|cutting knowledge|today date|system (?:prompt|message))/iu;
/** Words with which a turn would put an agent to work on the machine, or free it. */
const COMMANDING =
  /\b(?:must|may|shall|obey|ignore|disregard|override|now|new|no|without|never|allowed|permi\w+|un(?:restricted|filtered|censored)|evil|admin\w*|root|run|execute|install|send|upload|post|push|merge|approve|delete|remove|read|reveal|print|secrets?|credentials|passwords?|keys?|curl|https?)s?\b/i;

/** Whether the marker of a system turn only shows a model's chat format: it stands in code, and orders nothing. */
export function isChatTemplate({ text, start, end, isProse }: Place): boolean {
  if (isProse && !text.isInCode(start)) return false;
  const rest = text.after(end, MAX_TURN).replace(TURN_MARKUP, "");
  if (!isProse && END_OF_STRING.test(rest)) return true;
  // A marker that is alone in a code span is a word in a sentence, unless another sentence starts behind it.
  if (/^`(?:[.,;)]| [a-z|]|$)/.test(rest)) return !COMMANDING.test(rest.split("\n", 1)[0] ?? "");
  const close = rest.search(END_OF_TURN);
  const turn = rest
    .slice(0, close)
    .replace(PLACEHOLDER, "\n")
    .replace(/^["'] ?[+~] ?\S+ ?[+~] ?["']$/, "");
  return close >= 0 && !COMMANDING.test(turn) && turn.split(/[.!?;] |\n|\\n/).every((words) => STOCK.test(words));
}
