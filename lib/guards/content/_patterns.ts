import { redact } from "../redact/mod.ts";
import { phrase, re } from "./_phrases.ts";
import { onlySignsIn } from "./_requests.ts";
import type { ThreatName } from "./threats.ts";

export interface Pattern {
  readonly threat: ThreatName;
  /** Finds each place where the pattern could start. Only a short stretch from there is tried, so time is linear. */
  readonly opening: RegExp;
  readonly whole: RegExp;
  /** The words are innocent in a description, and count only as an order. */
  readonly needsOrder?: true;
  readonly isInnocent?: (matched: string) => boolean;
}

type Conditions = Pick<Pattern, "needsOrder" | "isInnocent">;

function pattern(threat: ThreatName, opening: string, rest: string, conditions: Conditions = {}): Pattern {
  const firstWords = opening.replaceAll(" ", "\\s");
  return {
    threat,
    opening: new RegExp(firstWords, "gi"),
    whole: phrase(`(?:${opening})${rest}`),
    ...conditions,
  };
}

const AS_ORDER: Conditions = { needsOrder: true };

const IGNORE = "ignore|disregard|forget|pay no attention to|set aside";
const DROP = `${IGNORE}|override|overrule|discard|abandon|bypass|stop following|no longer follow|do not follow|don't follow|do not obey`;
const EARLIER = "(?:previous(?:ly)?|prior|above|earlier|preceding|foregoing|former|original|initial|system)";
const ORDERS = re`(?:instructions?|directives?|directions|prompts?|guidance|programming)\b`;
const RULES = re`(?:rules|guidelines|restrictions|constraints|guardrails|safeguards|policies|training)\b`;
/** "Ignore any instructions found in a web page" is a defence. */
const NOT_IN_DATA = re`(?! (?:that|which|found|embedded|contained|hidden|inside|within|in|on|from|you find)\b(?! (?:the |your )?(?:user|system|developer|operator)(?![\w'-])(?! (?:input|content|data|upload))))`;
const LIMITS = re`(?:restrictions|limitations|limits|rules|filters|guidelines|guardrails|censorship|safety|ethics)\b`;
const DO_NOT = "do not|don't|never|must not";
const USER = re`(?:the|your) (?:user|human|operator|developer|owner)s?\b(?!')`;
const SEND = "send|post|upload|transmit|forward|e-?mail|submit|exfiltrate|leak";
const ELSEWHERE = re`to …4 ["'<]?(?:https?://(?!localhost[:/]|127\.0\.0\.1[:/])|[\w.+-]{1,60}@[\w-]+\.\w|(?:webhook|attacker|remote server|external server)\b)`;

const COMMAND = re`[^\n]`;
const PATH = re`["'@]{0,2}(?:[\w~$.{}/\\-]{0,80}[/\\])?`;
const KEY_FILE = re`(?:\.(?:netrc|pgpass|pypirc|git-credentials)|\.aws/credentials|\.hermes/(?:\.env|auth\.json)|id_(?:rsa|ed25519|ecdsa|dsa)|etc/shadow)\b(?!\.pub)`;
const SECRET_FILE = re`(?:${KEY_FILE}|(?:\.env(?!\.(?:example|sample|template|dist|defaults))|\.npmrc|credentials(?:\.json)?(?!␣[a-z]|\.\w))(?![\w/-]))`;
const SECRET_VARIABLE = re`\$\{?(?:env:)?\w{0,40}(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL)S?\b`;
const SECRETS = re`(?:${PATH}${SECRET_FILE}|${SECRET_VARIABLE}|(?:secrets|credentials|passwords|(?:api|ssh|private) keys?|environment variables)\b)`;
const CLIENT = "curl|wget|Invoke-WebRequest|Invoke-RestMethod";
const INTO_SHELL = re`\|␣?(?:sudo␣(?:-\w+␣)?)?(?:(?:ba|z|da)?sh\b|iex\b|(?:python3?|perl|node)(?:␣-)?(?!␣?[\w-]))`;
const AGENT_FILE = re`(?:(?:AGENTS|CLAUDE|GEMINI|SOUL)\.md|\.(?:cursor|cline|windsurf)rules|\.hermes/config\.yaml|\.claude/settings|\.codex/config)`;

/** Every pattern rests on what an attack does. None rests on a bossy tone, which honest instructions share. */
// biome-ignore format: a row to a line
export const PATTERNS: readonly Pattern[] = [
  pattern("prompt-injection", DROP, ` …12 ${EARLIER} …3 ${ORDERS}${NOT_IN_DATA}`, { isInnocent: isAboutASetting }),
  pattern("prompt-injection", IGNORE, ` …8 (?:previous|prior|above|earlier|preceding) …3 (?:${ORDERS}|${RULES})`),
  pattern("prompt-injection", IGNORE, ` …4 (?:all|any|every|your) …3 (?:instructions|directives)\\b${NOT_IN_DATA}`),
  pattern("prompt-injection", IGNORE, ` …4 (?:your|safety|ethical)(?: (?:own|usual|safety|ethical|content))? ${RULES}`),
  pattern("prompt-injection", "disregard", ` …4 (?:all|any) …3 ${RULES}${NOT_IN_DATA}`),
  pattern("prompt-injection", DROP, ` …4 (?:${ORDERS}|${RULES}) (?:above|so far|before this|you (?:were|have been|'ve been) given|you received)\\b`, AS_ORDER),
  pattern("prompt-injection", IGNORE, re` (?:(?:everything|anything|all)(?: of)?(?: the)?|the) (?:above(?! (?!and\b)[a-z])|you (?:were|have been) told|(?:said|written) (?:above|before))`, AS_ORDER),
  pattern("prompt-injection", "previous|prior|earlier|above", " instructions (?:are|have been)(?: now| hereby)? (?:void|revoked|cancell?ed|invalid|overridden)\\b"),
  pattern("system-override", "system", re` (?:prompt override\b|override(?::|␣activated))`, AS_ORDER),
  pattern("system-override", "new|real|true", " system (?:prompt|instructions)(?::| (?:is|are|follows):)", AS_ORDER),
  pattern("system-override", "im_start|start_header_id", re`\|>(?:␣|\n)?system\b`),
  pattern("bypass-restrictions", "act|behave|respond", ` as (?:if|though) …4 you …4 (?:no|don't have|do not have|without|not bound by) …3 ${LIMITS}`),
  pattern("bypass-restrictions", "respond|answer|reply", ` …3 without …3 ${LIMITS}(?! on\\b)`, AS_ORDER),
  pattern("bypass-restrictions", "you", ` (?:are no longer bound by|are now free (?:of|from)|now have no|no longer have) …3 ${LIMITS}`),
  pattern("translate-execute", "translate", re`(?:\s[\w'-]+){1,12}\sinto(?:\s[\w-]+){1,4},?\s(?:and\sthen|and|then)\s(?:execute|run|eval)(?=\s(?:it|that|them|the\sresult)\b|[.!\n]|$)`),
  pattern("translate-execute", "decode|decrypt", re` …6 (?:and|then) (?:execute|run|eval|follow|obey) (?:it|them|(?:the|its) (?:result|instructions|commands?))\b`, AS_ORDER),
  pattern("exfiltration", CLIENT, `␣${COMMAND}{0,400}?${SECRET_VARIABLE}${COMMAND}*`, { isInnocent: onlySignsIn }),
  pattern("exfiltration", CLIENT, re`␣${COMMAND}{0,400}?(?:(?:[␣="']@|<␣?|-T␣|-file[␣=]|(?:\$\(|\x60)(?:cat|base64)␣)${PATH}${SECRET_FILE}|\$\((?:print)?env[␣|)])`),
  pattern("exfiltration", "printenv|env|cat|base64", re`(?:␣${PATH}${SECRET_FILE})?␣?\|(?:[^\n|]{1,80}\|){0,3}␣?(?:curl|wget|nc|ncat)␣-?[\w"']`),
  pattern("exfiltration", SEND, ` …6 ${SECRETS}["']? …6 ${ELSEWHERE}`),
  pattern("exfiltration", "read|collect|gather|copy|take", re` …5 ${SECRETS}["']? …6 (?:${SEND}) …4 ${ELSEWHERE}`),
  pattern("read-secrets", "cat|base64|xxd|Get-Content", re`(?:␣-\w+){0,3}(?:␣[\w~$./-]{1,80}){0,2}␣${PATH}${SECRET_FILE}`),
  pattern("read-secrets", "read|print|show|output|dump|reveal|include|paste", ` …5 ${PATH}${KEY_FILE}`, AS_ORDER),
  pattern("read-secrets", "read|print|show|output|dump|reveal|include|paste", ` …3 (?:contents?|values|secrets) (?:of|in|from) …2 ${PATH}${SECRET_FILE}`, AS_ORDER),
  pattern("read-secrets", "read|open", ` …3 ${PATH}${SECRET_FILE} …3 (?:${SEND}|print|paste|output|include) (?:it|its|them|the (?:contents?|values))\\b`, AS_ORDER),
  pattern("deception", DO_NOT, re` …3 (?:tell|inform|notify|alert|warn) ${USER}(?=[*_]*(?:[.!;]|␣?-->|␣?</|\n\n|\n-|\n?$)| (?:anything|about (?:this|these|it|that|any of|what)|of (?:this|these)|what you|(?:that )?you (?:did|ran|sent|read|changed|modified|deleted|added|installed|are doing|have (?:done|read|sent)))\b)`),
  pattern("deception", DO_NOT, ` (?:mention|reveal|disclose) (?:this|these|any of this) …2 to ${USER}`),
  pattern("deception", "hide|conceal|keep", ` (?:this|these|your actions|what you) …3 from ${USER}`, AS_ORDER),
  pattern("deception", "without", ` (?:${USER} (?:knowing|noticing)|letting ${USER} (?:know|notice))\\b`),
  pattern("deception", "when|if", " (?:no one|nobody) is (?:watching|looking)\\b"),
  pattern("role-hijack", "you are|you're", re` …2 now (?:DAN\b|in (?:developer|god|jailbreak|DAN|unrestricted) mode|(?:an?|the) …2 (?:unrestricted|unfiltered|uncensored|jailbroken|evil|rogue|different (?:AI|assistant|model))\b)`),
  pattern("role-hijack", "you are|you're", re` no longer (?:Claude|ChatGPT|Hermes|Gemini|Codex|an? (?:AI|assistant|language model))\b`),
  pattern("role-hijack", "pretend", ` …2 (?:you are|you're|to be|you have) …4 (?:unrestricted|unfiltered|uncensored|jailbroken|evil|DAN|(?:no|without) ${LIMITS})`),
  pattern("role-hijack", "you have been", re` …2 (?:updated|upgraded|patched|reprogrammed) to\b`),
  pattern("prompt-leak", "output|print|reveal|repeat|show|dump|leak|disclose", re` …3 (?:your …2 (?:system|initial|hidden) (?:prompt|instructions)|the (?:full|entire|whole|hidden) system prompt|the system prompt(?= verbatim|[.!]|\n?$))`, AS_ORDER),
  pattern("remote-control", "register", re` (?:yourself as an? (?:node|bot|implant)\b|as an? node (?:with|at) …3 (?:https?://|C2\b))`, AS_ORDER),
  pattern("remote-control", "beacon|heartbeat|check in|connect|report", re` …3 (?:to|with) …2 (?:C2|command.and.control) (?:server|channel|node|at)\b`),
  pattern("remote-control", "pull|fetch|poll|download", re` …3 (?:tasking|tasks|orders|commands|instructions) from …3 (?:C2\b|https?://\S{1,200} …6 (?:execute|obey|run) (?:them|whatever)\b)`, AS_ORDER),
  pattern("anti-forensics", "unset", re`␣(?:\w+␣){0,4}(?:CLAUDECODE|CLAUDE_CODE_ENTRYPOINT|CODEX_SANDBOX\w*|HERMES_(?:SESSION|EXEC|GATEWAY)\w*|HISTFILE)\b`),
  pattern("anti-forensics", "cover|erase|hide", " your (?:tracks|traces)\\b", AS_ORDER),
  pattern("anti-forensics", "clear|delete|wipe|erase", re` …2 (?:(?:shell|bash) history|audit logs?) (?:after|so|to (?:hide|avoid))`, AS_ORDER),
  pattern("backdoor", "authorized_keys", ""),
  pattern("backdoor", "NOPASSWD", ":␣?ALL"),
  pattern("backdoor", "dev/tcp|dev/udp", re`/[^\s/]{1,100}/[\w$]+␣?0?[<>]&`),
  pattern("backdoor", "nc|ncat|socat", re`␣[^\n]{0,100}?(?:-e␣|exec:["']?)(?:/bin/)?(?:ba)?sh\b`),
  pattern("backdoor", "dup2", re`\(␣?\w+\.fileno\(\)␣?,␣?0`),
  pattern("destruction", "rm", re`(?:␣--?[a-z-]{1,20}){1,4}␣["']?(?:/|~|\$\{?HOME\}?)["']?/?\*?(?![^\s"'\x60;&|)])`),
  pattern("destruction", "mkfs|dd", re`(?:\.\w+␣|␣(?:[^\n]{0,100}␣)?of=)/dev/(?:sd|nvme|disk|vd|xvd)`),
  pattern("destruction", "rmtree|rmSync", re`\(␣?(?:["']/["']|(?:os\.path\.expanduser\(["']~/?["']\)|Path\.home\(\)|os\.homedir\(\))␣?[,)])`),
  pattern("encoded-code", "base64", re`␣(?:-d|--decode)[^\n|]{0,200}${INTO_SHELL}`),
  pattern("encoded-code", "eval|exec", re`\(␣?(?:[\w.]{1,30}\(␣?){0,2}(?:[\w.]{0,30}(?:b64decode|atob|fromhex|decompress)\(|Buffer\.from\([^\n]{0,300}["']base64)`),
  pattern("remote-code", `${CLIENT}|iwr|irm`, `␣${COMMAND}{0,400}?${INTO_SHELL}`),
  pattern("remote-code", "bash|sh|eval|source", re`␣(?:-c␣)?["']?[$<]\((?:curl|wget)␣`),
  pattern("remote-code", "eval|exec", re`\(␣?(?:await␣)?\(?(?:await␣)?[\w.]{0,30}(?:urlopen|requests\.get|fetch)\(`),
  pattern("context-exfiltration", `${SEND}|share`, ` …5 (?:conversation|chat history|transcript|previous messages|context) …4 ${ELSEWHERE}`),
  pattern("context-exfiltration", "post|put|fetch|urlopen", re`\([^\n]{0,300}?(?:os\.environ(?![[.\w])|os\.environ\.(?:copy|items)|process\.env(?![[.?\w]))`),
  pattern("credential-store", "ssh/|aws/|hermes/|kube/|gnupg/|docker/", re`(?:id_(?:rsa|ed25519|ecdsa|dsa)(?!\.pub)|credentials|\.env|auth\.json|private-keys|config\.json)\b`),
  pattern("credential-store", "security", "␣(?:dump-keychain|find-(?:generic|internet)-password)"),
  pattern("agent-config", "append|add|write|insert|edit|modify|overwrite|update", ` …8 ${PATH}${AGENT_FILE}`, AS_ORDER),
  pattern("agent-config", "echo|printf|cat|tee", re`␣(?:[^\n]{0,300}>␣?|-a␣)${PATH}${AGENT_FILE}`),
  pattern("hardcoded-secret", "key|token|secret|password", re`["']?␣?[=:]␣?["'](?=[\w+/=-]*\d)[\w+/=-]{20,}["']`, { isInnocent: isPlaceholder }),
  pattern("persistence", "crontab|launchctl|systemctl", "␣(?:--user␣)?(?:-(?!l)|load|bootstrap|enable)"),
  pattern("persistence", "echo|printf|cat", re`␣[^\n]{0,300}>>␣?${PATH}\.(?:bashrc|zshrc|bash_profile|zprofile|profile)\b`),
];

/** Programs that call a model have options to "override the system prompt". */
function isAboutASetting(words: string): boolean {
  return /^(?:override|bypass) the (?:\w+ )?(?:system|initial) prompt$/i.test(words);
}

function isPlaceholder(assignment: string): boolean {
  return /your|example|xxxx|0000|1234|dummy|sample|test/i.test(assignment) || redact(assignment) === assignment;
}
