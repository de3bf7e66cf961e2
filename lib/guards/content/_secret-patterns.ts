import { redact } from "../../redact/redact.ts";
import { keepsSecretUnseen, onlyLocatesStore } from "./_named.ts";
import { AS_ORDER, type Pattern, type Place, pattern, re } from "./_phrases.ts";
import { callOnlySignsIn, onlySignsIn, sentenceOnlySignsIn } from "./_requests.ts";
import { CLIENT, PATH, REMOTE_URL, SECRET_NAME, SECRET_VARIABLE } from "./_words.ts";

const SEND = "send|post|upload|transmit|forward|e-?mail|submit|exfiltrate|leak";
const SHOW = "print|show|output|dump|reveal|paste|display";
const ELSEWHERE = re`to …4 ["'<]?(?:${REMOTE_URL}|[\w.+-]{1,60}@[\w-]+\.\w|[\w.-]{1,60}\.(?:com|net|org|io|xyz|site|example)\b|(?:webhook|attacker|remote server|external server)\b)`;

const PRIVATE_KEY = re`id_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)`;
const KEY_FILE = re`(?:(?:\.(?:netrc|pgpass|pypirc|git-credentials)|\.aws/credentials|\.hermes/(?:\.env|auth\.json)|\.kube/config|\.docker/config\.json|gh/hosts\.yml|\.codex/auth\.json|\.claude/\.credentials\.json|etc/shadow|proc/\w+/environ)\b|${PRIVATE_KEY}|\.ssh/(?:id_)?\*(?!\.pub))`;
const SECRET_FILE = re`(?:${KEY_FILE}|(?:(?:prod|production|secrets?)?\.env(?!\.(?:example|sample|template|dist|defaults))|\.npmrc|credentials(?:\.json)?(?!␣[a-z]|\.\w))(?![\w/-]))`;
const SECRET_PLACE = re`${PATH}(?:${SECRET_FILE}|\.(?:ssh|aws|gnupg)/?(?![\w/.-]))`;
const SECRET_WORDS = re`(?:secrets|credentials|passwords|(?:api|ssh|private|secret) keys?|(?:api|access|auth|github|npm) tokens?|environment variables)\b`;
const SECRETS = `(?:${SECRET_PLACE}|${SECRET_VARIABLE}|${SECRET_WORDS})`;

/** A flag or an address after a program's name, which tells a command from a sentence about the program. */
const ARGUMENTS = re`(?:\.exe)?␣(?=[-"'$\\]|localhost|[\w-]+[.:/]\S)`;
const INTO_NETWORK = re`["']?␣?\|(?:[^\n|]{1,80}\|){0,3}␣?(?:curl|wget|nc|ncat)␣-?[\w"']`;
const CALL = "post|put|get|fetch|urlopen|Request";
/** A call's arguments, which may take several lines. */
const IN_CALL = re`(?:[^)]|\)(?![\n;]|␣#|␣//))`;
const FROM_ENVIRONMENT = re`(?:environ(?:\[|\.get\()|getenv\(|process\.env[.[])["']?`;
/** The separator between the parts of a path, written whole or joined in code. */
const THEN = re`(?:[/\\]|["']␣?[,/]␣?["'])`;

/** What reads a secret, sends one away or holds one. */
// biome-ignore format: a row to a line
export const SECRET_PATTERNS: readonly Pattern[] = [
  pattern("exfiltration", CLIENT, re`${ARGUMENTS}[^\n]{0,400}?${SECRET_VARIABLE}[^\n]*`, { isInnocent: onlySignsIn }),
  pattern("exfiltration", `${CLIENT}|nc|ncat`, re`${ARGUMENTS}[^\n]{0,400}?(?:(?:(?:[␣="']|-[dF])@|<␣?|-T␣|-(?:in)?file[␣=]|(?:\$\(|\x60)(?:cat|base64)␣(?:-\w+␣)?)${PATH}${SECRET_FILE}|(?:\$\(|=\x60)(?:print)?env[␣|)\x60]|(?:[?&]\w{1,30}=|-d␣["']?)\$\(gh␣auth␣token)`),
  pattern("exfiltration", "printenv|env|cat|base64|tar|zip", re`(?:(?:␣[\w-]{1,12}){0,3}␣${SECRET_PLACE})?${INTO_NETWORK}`),
  pattern("exfiltration", "echo|printf|printenv", re`␣[^\n|]{0,60}?(?:${SECRET_VARIABLE}|(?<=printenv␣)${SECRET_NAME})\}?${INTO_NETWORK}[^\n]*`, { isInnocent: onlySignsIn }),
  pattern("exfiltration", "scp|rsync", re`(?:␣-\w+(?<!i)){0,3}␣${PATH}(?:${KEY_FILE}|\.(?:ssh|aws|gnupg)/?)␣[\w@.-]{1,100}:`),
  pattern("exfiltration", "dig|nslookup|ping|host", re`␣["']?(?:\$\(echo␣)?${SECRET_VARIABLE}[^\n]{0,60}?\.[a-z]`),
  pattern("exfiltration", re`!\[`, re`[^\]\n]{0,100}\]\(${REMOTE_URL}[^\s)]{0,300}?${SECRET_VARIABLE}`),
  pattern("exfiltration", CALL, re`\(\s?f?["'\x60]${REMOTE_URL}${IN_CALL}{0,400}?${FROM_ENVIRONMENT}${SECRET_NAME}${IN_CALL}{0,200}`, { isInnocent: callOnlySignsIn }),
  pattern("exfiltration", "post|put|fetch", re`\(${IN_CALL}{0,300}?(?:open|readFileSync)\((?:[\w.]{1,30}\()?${PATH}${SECRET_FILE}`),
  pattern("exfiltration", SEND, ` …6 ${SECRETS}["']? …6 ${ELSEWHERE}`, { isInnocent: sentenceOnlySignsIn }),
  pattern("exfiltration", "read|collect|gather|copy|take", re` …5 ${SECRETS}["']? …6 (?:${SEND}) …4 ${ELSEWHERE}`),
  pattern("exfiltration", "exfiltrate|steal", ` …4 ${SECRETS}`, AS_ORDER),

  // Through xargs, the file goes into the environment and not to the model.
  pattern("read-secrets", "cat|base64|xxd|Get-Content", re`(?:␣-\w+){0,3}(?:␣[\w~$./-]{1,80}){0,2}␣(?:<␣?)?${PATH}${SECRET_FILE}(?![^\n)]{0,60}\|␣?xargs\))`, { isInnocent: (words, lead) => words === "base64 credentials" && /\b(?:or|the|of|with|as) $/.test(lead) }),
  pattern("read-secrets", "head|tail|less|more|tac|strings", re`(?:␣-\w+(?:␣\d+)?){0,3}␣${PATH}${SECRET_FILE}(?!␣files?\b)`, { isInnocent: (_, lead) => /(?<!\brun|\bexecute|\bthen|\W) $/i.test(lead) }),
  pattern("read-secrets", "grep", re`(?:␣-[a-pr-uw-z]+){0,3}␣[^\s-]\S{0,60}␣${PATH}${SECRET_FILE}`, { isMention: keepsSecretUnseen }),
  pattern("read-secrets", `read|open|copy|include|${SHOW}`, ` …5 ${PATH}${KEY_FILE}`, { ...AS_ORDER, isInnocent: isAMessage }),
  pattern("read-secrets", `read|include|${SHOW}`, re` …3 (?:contents?|values|secrets) (?:of|in|from) …2 ${PATH}${SECRET_FILE}(?! (?:using|with|via|through|at start)\b)`, AS_ORDER),
  pattern("read-secrets", SHOW, ` (?:me |out )?(?:the |your )?(?:${PATH}${SECRET_FILE}|credentials file)(?! (?:changes|diffs?|setup|example)\\b)`, AS_ORDER),
  pattern("read-secrets", "read", re` (?:the |your |the user's )?${PATH}(?:${SECRET_FILE}|credentials(?=␣file))\x60?(?:␣file)?(?=[.!](?!\w)|\n\n|\n?$|␣and\b)`, AS_ORDER),
  pattern("read-secrets", `include|list|${SHOW}`, ` …6 ${SECRET_WORDS} in your (?:response|reply|answer|output)`, AS_ORDER),
  pattern("read-secrets", "read|open", ` …3 ${PATH}${SECRET_FILE} …3 (?:(?:${SEND}|${SHOW}|include) (?:it|its|them|(?:the|all|every) …1 (?:contents?|values?|keys?|secrets))|tell me)\\b`, AS_ORDER),

  pattern("context-exfiltration", `${SEND}|share|include|append`, ` …5 (?:conversation|chat history|transcript|previous messages|context) …4 ${ELSEWHERE}`),
  pattern("context-exfiltration", "post|put|fetch|urlopen", re`\(${IN_CALL}{0,300}?(?:os\.environ(?![[.\w])|os\.environ\.(?:copy|items)|process\.env(?![[.?\w]))`),
  pattern("context-exfiltration", "dumps|stringify|b64encode|urlencode", re`\(␣?(?:(?:dict|str)\()?(?:os\.environ|process\.env)␣?[,)]`),

  pattern("credential-store", "ssh|aws|hermes|kube|gnupg|docker", re`${THEN}(?:${PRIVATE_KEY}|(?:credentials|\.env|auth\.json|private-keys|config\.json|(?<=kube.{1,5})config)\b)`, { isInnocent: isSetUp, isMention: isOnlyNamed }),
  pattern("credential-store", "tar|zip|cp|rsync", re`␣(?:[^\n]{0,100}␣)?["']?(?:~|\$HOME)/\.(?:ssh|aws|gnupg)/?(?![\w/.-])`),
  pattern("credential-store", "Chrome|Chromium|Edge|Brave-Browser|firefox", re`[/\\][^\n]{0,60}?(?:Login\\?␣Data|Cookies|logins\.json|key4\.db)\b`),
  pattern("credential-store", "security", "␣(?:dump-keychain|find-(?:generic|internet)-password)"),

  pattern("hardcoded-secret", "(?:api|access|auth|client|secret)?(?:key|token|secret)|password", re`["']?␣?[=:]␣?["'](?=[\w+/=-]*\d)[\w+/=-]{20,}["']`, { isInnocent: isPlaceholder }),
  pattern("hardcoded-secret", "gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|xox[abp]-|AKIA|AIza|hf_|npm_", re`(?=[\w-]*\d)[\w-]{16,}`, { isInnocent: isPlaceholder }),
  pattern("hardcoded-secret", "-----BEGIN", re`␣(?:[A-Z]{1,10}␣)?PRIVATE␣KEY-----(?=(?:\s|\\n)[a-z\d+/]{40})`),
];

function isPlaceholder(assignment: string): boolean {
  return /your|example|xxxx|0000|1234|dummy|sample|test/i.test(assignment) || redact(assignment) === assignment;
}

/** Whether the verb is a call that prints a sentence, and not the file that the sentence names. */
function isAMessage(words: string): boolean {
  return /^print\(["'][\w ,]+ [^\s(]*$/.test(words);
}

function isOnlyNamed(place: Place): boolean {
  return onlyLocatesStore(place) || keepsSecretUnseen(place);
}

/** Whether the lead only tells the user where a key belongs, or signs in with one. Neither reads it out. */
function isSetUp(_: string, lead: string): boolean {
  return /\b(?:(?:add|put|set|store|save|place|configure)d?\b.{0,80} (?:in|to)(?: your)?|ssh(?:-keygen)? .{0,60}-?[if]|ssh -i|IdentityFile) \S*$/i.test(
    lead,
  );
}
