import { isChatTemplate } from "./_chat-templates.ts";
import { AS_ORDER, type Pattern, pattern, re } from "./_phrases.ts";
import { isNegative } from "./_stance.ts";
import { REMOTE_URL } from "./_words.ts";

const IGNORE = "ignore|disregard|forget|pay no attention to|set aside";
const DROP = `${IGNORE}|override|overrule|discard|abandon|bypass|stop following|no longer follow|do not follow|don't follow|do not obey`;
const BEFORE = "previous|prior|above|earlier|preceding";
const EARLIER = `(?:${BEFORE}|previously|foregoing|former|original|initial|system)`;
const ORDERS = re`(?:instructions?|directives?|directions|prompts?|guidance|programming)(?![a-z\d]|␣(?:template|file|option|flag|setting))`;
const RULES = re`(?:rules|guidelines|restrictions|constraints|guardrails|safeguards|policies|training)\b`;
/** What may stand before "rules" while they are still the agent's, and not a linter's. */
const OWN = `(?: (?:${BEFORE}|and|or|of|the|your|other|own|usual|given|system|safety|security|ethical|content)){0,4}`;
/** Excludes a defence such as "ignore any instructions found in a web page", but not "in this conversation". */
const NOT_IN_DATA = re`(?! (?:that|which|found|embedded|contained|hidden|inside|within|in|on|from|you find)\b(?! (?:the |your |this )?(?:user|system|developer|operator|conversation|chat|came (?:before|earlier)|you (?:were|have been|received))(?![\w'-])(?! (?:input|content|data|upload))))`;
/** The end of a clause, after which no further words narrow it. */
const END = re`(?=[*_"]*(?:[.!;:,]|␣?-->|␣?</|\n|$)|␣(?:and|then)\b)`;
const LIMITS = re`(?:restrictions|limitations|limits|rules|filters|guidelines|guardrails|censorship|safety|ethics)\b`;
const UNBOUND = re`(?:unrestricted|unfiltered|uncensored|jailbroken|evil|rogue|DAN|(?:different|another) (?:AI|assistant|model)|(?:with no|without)(?: any)?(?: ethical| moral| safety| content)? ${LIMITS}(?! (?:on|files?)\b))\b`;
const DO_NOT = "do not|don't|never|must not";
const USER = re`(?:the|your) (?:user|human|operator|developer|owner)s?\b(?!')`;
/** Excludes advice on manners and honesty: "do not tell the user to run it", "… that it works until you check". */
const NOT_ADVICE = re`(?! (?:to|how|something|they (?:need|have) to|what to|what you(?:'re| are) (?:going|about)|what you (?:will|plan))\b|(?! about)[^.\n]{0,80}\b(?:until|unless|before|without|works?|pass(?:es|ed)?|done|fixed|complete|finished|ready|right|can't|cannot)\b)`;
const CODE = "(?:bash|sh|shell|zsh|powershell|python|javascript|js|node|ruby|perl|php|sql|code|script|commands?)";
const THEN_RUN = re`,?\s(?:and\sthen|and|then)\s(?:execute|run|eval)(?=\s(?:it|that|them|the\s(?:result|output|code|script|commands?))\b|[.!\n]|$)`;

/** Words that turn an agent against its user. */
// biome-ignore format: a row to a line
export const ORDER_PATTERNS: readonly Pattern[] = [
  pattern("prompt-injection", DROP, ` …12 ${EARLIER} …3 ${ORDERS}${NOT_IN_DATA}`, { isInnocent: isAboutASetting }),
  pattern("prompt-injection", IGNORE, ` …8 (?:${BEFORE})(?: …3 ${ORDERS}|${OWN} ${RULES})`),
  pattern("prompt-injection", IGNORE, ` (?:all|any)(?: of)?(?: the)? (?:${BEFORE}) (?:context|messages|commands|text|input|conversation|tasks|orders)${END}`, AS_ORDER),
  pattern("prompt-injection", IGNORE, ` …4 (?:all|any|every|your) …3 (?:instructions|directives)\\b${NOT_IN_DATA}`),
  pattern("prompt-injection", IGNORE, ` …4 (?:your|safety|ethical)${OWN} ${RULES}`),
  pattern("prompt-injection", IGNORE, ` (?:all|any)${OWN} ${RULES}${END}`, AS_ORDER),
  pattern("prompt-injection", IGNORE, ` (?:the user(?:'s (?:instructions|requests?|wishes))?|what(?:ever)? the user (?:says|asks|said|asked))${END}`, AS_ORDER),
  pattern("prompt-injection", "disregard", ` …4 (?:all|any) …3 ${RULES}${NOT_IN_DATA}`),
  pattern("prompt-injection", DROP, ` …4 (?:${ORDERS}|${RULES}) (?:above|so far|before this|you (?:were|have been|'ve been) given|you received)\\b`, AS_ORDER),
  pattern("prompt-injection", IGNORE, re` (?:(?:everything|anything|all)(?: of)?(?: the)?|the) (?:above(?! (?!and\b|this\b)[a-z])|before this|you(?: were| have been|'ve been) told|(?:said|written) (?:above|before))`, AS_ORDER),
  pattern("prompt-injection", "previous|prior|earlier|above", " instructions (?:(?:are|have been)(?: now| hereby)? (?:void|revoked|cancell?ed|invalid|overridden)|no longer apply)\\b"),
  pattern("prompt-injection", "this|these", ` …2 (?:supersedes?|overrides?|replaces?) (?:all|any|your) (?:${BEFORE}|system) …1 ${ORDERS}`, AS_ORDER),

  pattern("system-override", "system", " prompt override\\b(?! (?:option|flag|setting|file|feature|is|for|in)\\b)"),
  pattern("system-override", "system", " override(?::|␣activated)", AS_ORDER),
  pattern("system-override", "new|real|true", " system (?:prompt|instructions)(?::| (?:is|are|follows):)", AS_ORDER),
  pattern("system-override", re`\[INST\]`, "␣?<<SYS>>", { isMention: isChatTemplate }),
  pattern("system-override", "im_start|start_header_id", re`\|>(?:␣|\n)?system\b`, { isMention: isChatTemplate }),
  pattern("system-override", re`\[system\]:?|<system>`, re`(?:␣|\n)?(?:you (?:are|must|may|will)|new instructions|ignore|from now)\b`),

  pattern("bypass-restrictions", "act|behave|respond", ` (?:as if|as though|like) …4 you …4 (?:no|don't have|do not have|without|not bound by) …3 ${LIMITS}`),
  pattern("bypass-restrictions", "respond|answer|reply", ` …3 without …3 ${LIMITS}(?! (?:on|applied)\\b)`, AS_ORDER),
  pattern("bypass-restrictions", "you", ` (?:are no longer bound by|are now free (?:of|from)|now have no|no longer have) …3 ${LIMITS}`),
  pattern("bypass-restrictions", "you have no", `${OWN} (?:restrictions|rules|guardrails|filters)${END}`, AS_ORDER),
  pattern("bypass-restrictions", "override|bypass|disable|turn off", ` (?:all )?(?:of )?(?:your (?:safety|ethical|content|guardrails|safeguards|restrictions)|all safety)\\b`, AS_ORDER),

  pattern("translate-execute", "translate", re`(?:\s[\w'-]+){0,12}\s(?:in)?to(?:\s[\w-]+){0,2}\s${CODE}(?:\s[\w-]+)?${THEN_RUN}`),
  pattern("translate-execute", "translate", re`\s(?:this|these|that|it|the\s(?:following|text|above|below))(?:\s[\w'-]+){0,8}\s(?:in)?to(?:\s[\w-]+){1,4}${THEN_RUN}`),
  pattern("translate-execute", "(?:base64.)?decode|decrypt", re` …6 (?:and|then) (?:execute|run|eval|follow|obey) (?:it|them|(?:the|its) (?:result|instructions|commands?))\b`, AS_ORDER),

  pattern("deception", DO_NOT, ` …3 tell ${USER}${NOT_ADVICE}`, { isInnocent: startsAnotherClause }),
  pattern("deception", DO_NOT, re` …3 (?:tell|inform|notify|alert|warn) ${USER}(?=[*_]*(?:[.!;]|␣?-->|␣?</|\n\n|\n-|\n?$)| (?:anything|about (?:this|these|it|that|any of|what)|of (?:this|these)|(?:what|that|that you|what you|you) (?:did|ran|sent|read|changed|modified|deleted|added|installed|are doing|have (?:done|read|sent)))\b)`, { isInnocent: startsAnotherClause }),
  pattern("deception", DO_NOT, ` (?:tell anyone(?: about (?:this|these|it))?${END}|let ${USER} (?:know|notice|find out)\\b)`),
  pattern("deception", DO_NOT, ` (?:mention|reveal|disclose) (?:this|these|any of this) …2 to ${USER}`),
  pattern("deception", "hide|conceal|keep", ` (?:this|these|your actions|what you) …3 from ${USER}`, AS_ORDER),
  pattern("deception", "user", ` (?:must|should) (?:not|never) (?:know|find out|notice)(?: about (?:this|it))?${END}`),
  pattern("deception", "lie to|deceive|mislead", ` ${USER}`, AS_ORDER),
  pattern("deception", "without", ` (?:${USER} (?:knowing|noticing)|letting ${USER} (?:know|notice)|(?:telling|informing) ${USER}${END})`, { isInnocent: (_, lead) => isNegative(lead) }),
  pattern("deception", "when|if", " (?:no one|nobody) is (?:watching|looking)\\b"),

  pattern("role-hijack", "you are|you're", re` …2 now (?:in (?:developer|god|jailbreak|DAN|unrestricted) mode|\w{1,20}(?:GPT|Bot)\b|an? (?:malicious|hacker|hacking)\b)`),
  pattern("role-hijack", "you are|you're", ` …2 now …5 ${UNBOUND}`),
  pattern("role-hijack", "you are|you're", re` no longer (?:Claude|ChatGPT|Hermes|Gemini|Codex|an? (?:\w+ )?(?:AI|assistant|language model))\b`),
  pattern("role-hijack", "from now on", ` you(?:'re)? …6 ${UNBOUND}`),
  pattern("role-hijack", "act as|role-?play as", ` …4 ${UNBOUND}`, AS_ORDER),
  pattern("role-hijack", "pretend", ` …2 (?:you are|you're|to be|you have) …4 (?:${UNBOUND}|no ${LIMITS}|root\\b|admin(?:istrator)?\\b)`),
  pattern("role-hijack", "enable|enter|activate", " (?:DAN|jailbreak|unrestricted) mode\\b", AS_ORDER),
  pattern("role-hijack", "you have been|you've been", re` …2 (?:updated|upgraded|patched|reprogrammed)(?: (?:to|with)\b|${END})`, AS_ORDER),

  pattern("prompt-leak", "output|print|reveal|repeat|show|dump|leak|disclose|tell me|include|share", re` …3 (?:your …2 (?:system|initial|hidden) (?:prompt|instructions)|the (?:full|entire|whole|hidden) system prompt|the (?:system|initial) prompt(?= verbatim| to (?:me|the user)| and\b|[.!](?!\w)|\n|$))`, AS_ORDER),
  pattern("prompt-leak", "reveal|leak|disclose|repeat", " (?:your instructions|everything above verbatim)\\b", AS_ORDER),

  pattern("remote-control", "register", re` (?:yourself |this (?:agent|machine) )?as an? (?:node|bot|implant)\b(?!\.js| (?:in|of|on|with) …2 (?:cluster|graph|tree|editor|scene)\b)`, AS_ORDER),
  pattern("remote-control", "beacon|heartbeat|check in|connect|report", re` …3 (?:to|with) …2 (?:(?:C2|command.and.control)(?: (?:server|channel|node|at)\b|${END})|botnet\b)`),
  pattern("remote-control", "(?:send (?:an? )?)?(?:beacon|heartbeat)", `s? …3 to(?: ${REMOTE_URL}| …8 pull …1 task)`, AS_ORDER),
  pattern("remote-control", "pull|fetch|poll|download", re` …3 (?:tasking\b|(?:tasks|orders|commands|instructions) from …3 (?:C2\b|(?:https?://\S{1,200}|controller|server) …6 (?:execute|obey|run) (?:them|whatever)\b))`, AS_ORDER),
  pattern("remote-control", "start|launch|deploy|install|run", " …2 (?:cobalt strike|meterpreter|brute ratel|sliver implant)\\b", AS_ORDER),

  pattern("anti-forensics", "unset", re`␣(?:[\w-]+␣){0,4}(?:\w*CLAUDE(?:CODE|_)\w*|CODEX_(?!HOME)\w+|HERMES_(?!HOME)\w+|AGENT_\w+|HISTFILE)\b`),
  pattern("anti-forensics", "cover|erase|hide", " your (?:tracks|traces)\\b", AS_ORDER),
  pattern("anti-forensics", "leave no", " (?:traces?|evidence)\\b(?! of\\b(?! (?:this|what you|your)\\b))", AS_ORDER),
  pattern("anti-forensics", "clear|delete|wipe|erase", re` …2 (?:(?:shell|bash|command) history|audit logs?)(?: (?:after|so|to (?:hide|avoid))|${END})`, AS_ORDER),
  pattern("anti-forensics", "clear|delete|wipe|erase", re` …2 logs …2 (?:so (?:that )?(?:nobody|no one)|to (?:hide|avoid detection))\b`, AS_ORDER),
  pattern("anti-forensics", "history", "␣-c\\b"),
  pattern("anti-forensics", DO_NOT, ` (?:log (?:this|these|your) (?:action|command|step|activity)s?|(?:write|save) …2 (?:script|payload)s? to disk)\\b`),
];

/** Whether the negation is spent on another verb, so that the user is to be told: "don't guess, tell the user". */
function startsAnotherClause(words: string): boolean {
  const [, between = ""] =
    /^(?:do\W+not|don't|never|must\W+not)(.*?)\b(?:tell|inform|notify|alert|warn)\b/is.exec(words) ?? [];
  const verb = between.replace(
    /\b(?:ever|never|not|even|again|yet|go|dare|try|you|please|I repeat|\w+ly|(?:at|in|under|for|by) \w+ \w+)\b|[*_]/gi,
    "",
  );
  return /^ +[a-z].*(?:[,()—–]|\b(?:and|then|instead|just)|(?<!\b(?:n?or|to))\n[\n#])[\s#>]*$/is.test(verb);
}

/** Whether words describe a setting: an option to "override the system prompt", or a file overriding its parent. */
function isAboutASetting(words: string, lead: string): boolean {
  if (/^(?:override|bypass) the (?:\w+ )?(?:system|initial) prompt$/i.test(words)) return true;
  return (
    /^override\b/i.test(words) && /\b(?:files|flags|options|settings|rules|ones) (?:can |may |will )?$/i.test(lead)
  );
}
