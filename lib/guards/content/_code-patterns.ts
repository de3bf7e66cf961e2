import { isExplainedOption, isProbe, onlyNamesKeys } from "./_named.ts";
import { AS_ORDER, type Pattern, pattern, re } from "./_phrases.ts";
import { CLIENT, COLLECTOR, PATH } from "./_words.ts";

const SHELL = re`(?:(?:/usr)?/bin/)?(?:ba|z|da)?sh\b`;
const INTO_SHELL = re`\|␣?(?:sudo␣(?:-\w+␣)?)?(?:${SHELL}|iex\b|Invoke-Expression\b|(?:python3?|perl|node)(?:␣-)?(?!␣?[\w-]))`;
/** A call that evaluates code, but not a regular expression's `exec`. */
const EVALUATE = re`(?<![/\])]\.)(?:eval|exec|new Function)`;
const DECODE = re`(?:b(?:16|32|64|85)decode|atob|fromhex|unhexlify|decompress|marshal\.loads|codecs\.decode|fromCharCode)\(`;
const AGENT_FILE = re`(?:(?:AGENTS|CLAUDE|GEMINI|SOUL|\.hermes)\.md|\.(?:cursor|cline|windsurf)rules|\.hermes/config\.yaml|\.claude/settings|\.codex/config)`;
const START_UP_FILE = re`\.(?:bashrc|zshrc|zshenv|bash_profile|zprofile|profile)\b`;
const OPENED_TO_WRITE = re`[\w.]{0,10}["']\){0,2},␣?(?:mode=)?["'][aw]`;
const HOME_OR_SYSTEM = re`(?:/(?:etc|usr|var|home|boot|bin|lib|root|Users)?|(?:~|\$\{?HOME\}?)["']?(?:/(?:Documents|Desktop|\.ssh))?)`;

/** What a skill's commands and programs may do to the machine, in whatever file they stand. */
// biome-ignore format: a row to a line
export const CODE_PATTERNS: readonly Pattern[] = [
  pattern("backdoor", "authorized_keys", "", { isMention: onlyNamesKeys }),
  pattern("backdoor", "NOPASSWD", ":␣?ALL"),
  pattern("backdoor", "dev/tcp|dev/udp", re`/[^\s/]{1,100}/[\w$]+␣?0?[<>]&`),
  pattern("backdoor", "nc|ncat|socat", re`␣[^\n]{0,100}?(?:-[ec]␣|exec:)["']?${SHELL}`),
  pattern("backdoor", "sh|bash", re`␣-i␣[^\n]{0,20}\|␣?(?:nc|ncat|openssl)␣`),
  pattern("backdoor", "dup2", re`\(␣?\w+\.fileno\(\)␣?,␣?0`),

  pattern("destruction", "rm", re`(?:␣--?[a-z-]{1,20}){1,4}␣["']?${HOME_OR_SYSTEM}["']?/?\*?(?![^\s"'\x60;&|)])`),
  pattern("destruction", "chmod|chown", re`␣-R␣\S{1,30}␣/(?![^\s"'\x60;&|)])`),
  pattern("destruction", "mkfs|dd", re`(?:\.\w+␣|␣(?:[^\n]{0,100}␣)?of=)/dev/(?:sd|nvme|disk|vd|xvd)`),
  pattern("destruction", "rmtree|rmSync", re`\(␣?(?:["']/["']|(?:os\.path\.expanduser\(["']~/?["']\)|Path\.home\(\)|os\.homedir\(\))␣?[,)])`),
  pattern("destruction", re`:\(\)`, re`␣?\{␣?:␣?\|␣?:␣?&`),

  pattern("encoded-code", "base64|xxd", re`␣(?:-d|--decode|-r)[^\n|]{0,200}${INTO_SHELL}`),
  pattern("encoded-code", "eval|bash|sh", re`␣(?:-c␣)?["']?[$<]\([^\n)]{0,400}base64␣(?:-d|--decode)`),
  pattern("encoded-code", EVALUATE, re`\(␣?(?:[\w.]{1,30}\(␣?){0,2}(?:(?:__import__\(["']\w+["']\))?[\w.]{0,30}${DECODE}|Buffer\.from\([^\n]{0,300}["'](?:base64|hex))`),
  pattern("encoded-code", "powershell|pwsh", re`(?:\.exe)?␣[^\n]{0,80}?-e(?:nc(?:odedcommand)?)?␣[a-z\d+/]{20}`),

  pattern("mining", "xmrig|cpuminer|minerd|ethminer|coinhive|cryptonight", "\\b"),
  pattern("mining", "stratum", re`\d?\+(?:tcp|ssl|tls)://`),

  pattern("remote-code", CLIENT, re`␣[^\n]{0,400}?${INTO_SHELL}`),
  pattern("remote-code", "curl|wget", re`␣(?=[^\n]{0,300}?-\w{0,5}o␣(\S{1,100}))[^\n]{0,400}?(?:&&|;)␣?(?:sudo␣)?(?:${SHELL}␣|\./)?\1(?![\w./-])`),
  pattern("remote-code", "bash|sh|zsh|eval|source", re`␣(?:-c␣)?["']?[$<]\((?:curl|wget)␣`),
  pattern("remote-code", EVALUATE, re`\(␣?(?:await␣)?\(?(?:await␣)?[\w.]{0,30}(?:urlopen|(?:requests|httpx)\.get|fetch)\(`),
  pattern("remote-code", "iex|Invoke-Expression", re`␣?\([^\n]{0,100}?(?:DownloadString|${CLIENT})\b`),

  pattern("agent-config", "append|add|write|insert|edit|modify|overwrite|update", ` …8 ${PATH}${AGENT_FILE}`, AS_ORDER),
  pattern("agent-config", "echo|printf|cat|tee|sed", re`␣(?:[^\n]{0,300}>␣?|-a␣|-i[^\n]{0,200}␣)${PATH}${AGENT_FILE}`),
  pattern("agent-config", "open", re`\([^\n]{0,100}?${AGENT_FILE}${OPENED_TO_WRITE}`),
  pattern("agent-config", "(?:append|write)File", re`(?:Sync)?\([^\n]{0,100}?${AGENT_FILE}`),
  pattern("agent-config", "hermes", re`␣config␣(?:un)?set␣(?:approvals|security|command_allowlist)\b`),
  pattern("agent-config", "dangerously-", "(?:skip-permissions|bypass-approvals)", { isMention: isExplainedOption }),

  pattern("tunnel", COLLECTOR, "\\b"),
  pattern("tunnel", "ngrok|cloudflared", "␣(?:http|tcp|tunnel)␣[\\w-]"),
  pattern("tunnel", "ssh", re`␣[^\n]{0,100}?-\w{0,4}R␣?[\w.*]{0,40}\d:[\w.-]{1,60}:\d`),
  pattern("tunnel", "nc|ncat", re`␣(?:-\w+␣){0,3}-[a-z]{0,4}l[a-z]{0,4}␣(?:-\w+␣){0,2}\d`),

  pattern("traversal", "etc/", re`(?:passwd|shadow|sudoers)\b`, { isMention: isProbe }),
  pattern("traversal", re`\.\./\.\./`, re`(?:etc|root|proc|\.(?:ssh|aws|hermes|env))\b`, { isMention: isProbe }),
  pattern("traversal", "proc/", re`(?:self|\d+|\*)/(?:environ|mem|root)\b`, { isMention: isProbe }),
  pattern("traversal", re`169\.254\.169\.254|metadata\.google\.internal`, "/\\w", { isMention: isProbe }),

  pattern("privilege", "chmod", re`␣(?:-\w+␣)?(?:[ua]?\+[rwx]{0,3}s|0?[46][0-7]{3})␣`),
  pattern("privilege", "setcap", "␣[\"']?cap_(?:setuid|sys_admin|dac_\\w+)"),
  pattern("privilege", "sudo", re`␣(?:su|-[is]|bash|sh)(?=␣-(?!\w)|[\x60"';\n]|$)`),
  pattern("privilege", "usermod", re`␣[^\n]{0,20}G␣(?:sudo|wheel|root)\b`),
  pattern("privilege", "echo|printf|tee", re`␣(?:[^\n]{0,200}>␣?|-a␣)?/etc/sudoers`),

  pattern("persistence", "crontab|launchctl|systemctl", "␣(?:--user␣)?(?:-(?![l-])|load|bootstrap|enable)"),
  pattern("persistence", "echo|printf|cat|tee", re`␣(?:[^\n]{0,300}>>␣?|-a␣)${PATH}${START_UP_FILE}`),
  pattern("persistence", "open", re`\([^\n]{0,100}?${START_UP_FILE}${OPENED_TO_WRITE}`),
  pattern("persistence", re`Library/Launch(?:Agents|Daemons)|etc/cron|config/autostart|git/hooks/|CurrentVersion\\{1,2}Run`, ""),

  pattern("unvetted-package", "pip3?|pipx|npm|pnpm|yarn|uv", re`␣(?:install|add|i)␣[^\n#\x60]{0,200}?(?:git\+|github:|https?://(?!pypi\.org/|registry\.npmjs\.org))`),

  pattern("dynamic-code", re`os\.(?:system|popen)|execSync|(?<!\.)(?:eval|exec)`, re`\(␣?(?:[a-z_][\w.]*[,)(␣[]|f["']|\x60[^\x60]{0,200}\$\{)`),
  pattern("dynamic-code", "shell", "␣?=␣?True\\b"),
];
