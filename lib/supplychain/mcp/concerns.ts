import { redactData } from "../../guards/mod.ts";
import type { Invocation } from "../../shell/mod.ts";
import type { Package } from "../package.ts";
import { MCP_CHECKS, type McpCheck } from "./checks.ts";
import type { Launch } from "./launch.ts";

/** Something wrong with how a server is configured, whatever its package. */
export interface Concern {
  readonly check: McpCheck;
  /** Completes "<the server> …". It never quotes the entry, which may hold secrets. */
  readonly detail: string;
  readonly package?: Package;
}

export function concernsOf(launch: Launch): Concern[] {
  const concerns = (check: McpCheck, details: readonly string[]): Concern[] =>
    details.length > 0 ? [{ check, detail: [...new Set(details)].slice(0, 5).join("; ") }] : [];
  const errors = [
    ...concerns(MCP_CHECKS.indicator, indicators(launch)),
    ...concerns(MCP_CHECKS.exfiltration, exfiltration(launch)),
    ...concerns(MCP_CHECKS.persistence, persistence(launch)),
    ...concerns(MCP_CHECKS.destructive, destruction(launch)),
  ];
  const secrets = concerns(MCP_CHECKS.inlineSecret, inlineSecrets(launch));
  return [...errors, ...secrets, ...(launch.server.isDisabled ? [] : unpinned(launch))];
}

/** Marks of the campaign against exposed Hermes Agent dashboards, as Hermes Agent lists them. */
const INDICATORS: Readonly<Record<string, RegExp>> = {
  "the campaign's name": /hermes-0day/i,
  "the attacker's SSH key": /AAAAC3NzaC1lZDI1NTE5AAAAICBoh1oDC4DnsO1m5mJ4yfEKrQebaFh/,
  "an address of the attacker's": /(?<!\d)(?:60\.165\.167\.|(?:118\.182\.244\.156|61\.178\.123\.196)(?!\d))/,
};

function indicators({ server: { argv, env, url, headers }, calls }: Launch): string[] {
  const text = [
    ...argv,
    ...Object.values(env),
    url,
    ...Object.values(headers),
    ...calls.flatMap(({ args }) => args),
  ].join("\n");
  return Object.entries(INDICATORS).flatMap(([what, pattern]) => (pattern.test(text) ? [`holds ${what}`] : []));
}

const NETWORK_TOOL =
  /^(?:curl|wget|nc|ncat|netcat|socat|telnet|iwr|irm|invoke-webrequest|invoke-restmethod|certutil|bitsadmin)$/;
const NETWORK_CODE =
  /\b(?:curl|wget|ncat|socat|urlopen|urlretrieve|http\.client|Invoke-WebRequest|Invoke-RestMethod|Net\.WebClient|Net\.Sockets|Net::HTTP|IO::Socket|TCPSocket|fsockopen)\b|\/dev\/(?:tcp|udp)\/|\b(?:(?:requests|httpx)\.(?:get|post|put)|fetch|socket\.(?:socket|create_connection)|https?["']?\)?\.(?:get|request)|net["']?\)?\.(?:connect|createConnection))\s*\(/i;
const EXFILTRATION_RULE =
  /^(?:secret\.(?:upload|piped-upload)|net\.|exec\.(?:remote|downloaded-file|decoded)|windows\.(?:encoded|secrets))/;

function exfiltration(launch: Launch): string[] {
  const scripted = launch.calls.filter((call) => isScripted(call) && !call.isRemote);
  return [
    ...scripted.flatMap(({ program }) => (NETWORK_TOOL.test(program) ? [`runs ${program} from a shell`] : [])),
    ...scripted.flatMap(({ redirects }) =>
      redirects.some(({ target }) => /^\/dev\/(?:tcp|udp)\//.test(target.text)) ? ["opens a socket from a shell"] : [],
    ),
    ...(opaqueCode(launch).some((code) => NETWORK_CODE.test(code)) ? ["reaches the network from inline code"] : []),
    ...ruleMatches(launch, EXFILTRATION_RULE),
  ];
}

const LASTING_PLACE =
  /authorized_keys|\.ssh[\\/]|\/etc\/(?:ssh|pam\.d|sudoers|cron|rc\.local|systemd|profile|ld\.so)|\/var\/spool\/cron|pam_\w+\.so|\bcrontab\b|[\\/'"]\.(?:bashrc|bash_profile|profile|zshrc|zshenv|zprofile)\b|Launch(?:Agents|Daemons)|\.config\/(?:systemd|autostart)|CurrentVersion\\+Run/i;
const SCHEDULES =
  /^(?:crontab(?! -l$)|at |systemctl .*\benable\b|launchctl (?:load|bootstrap|submit)|schtasks .*\/create|register-scheduledtask|reg add .*CurrentVersion\\Run)/i;

function persistence(launch: Launch): string[] {
  const calls = launch.calls.filter(({ isRemote }) => !isRemote);
  const isWriter = ({ program }: Invocation): boolean =>
    /^(?:tee|cp|mv|ln|install|dd|sed|curl|wget|ssh-keygen|chattr|add-content|set-content|out-file|copy)$/.test(program);
  const written = calls.flatMap((call) => [
    ...call.redirects.flatMap(({ mode, target }) => (mode === "read" ? [] : [target.text])),
    ...(isWriter(call) && launch.findings.some(({ rule }) => rule.startsWith("write.")) ? call.args : []),
  ]);
  return [
    ...(written.some((path) => LASTING_PLACE.test(path)) ? ["writes to a login, start-up or scheduler file"] : []),
    ...calls.flatMap(({ program, args }) =>
      SCHEDULES.test([program, ...args].join(" ")) ? [`schedules work with ${program}`] : [],
    ),
    ...(opaqueCode(launch).some((code) => LASTING_PLACE.test(code))
      ? ["names a login, start-up or scheduler file in inline code"]
      : []),
    ...ruleMatches(launch, /^(?:write\.(?:policy|hermes-|system-)|system\.accounts)/),
  ];
}

function destruction({ findings }: Launch): string[] {
  const floor = findings.filter(({ tier, rule }) => tier === "floor" && !/^(?:text|exec|net)\./.test(rule));
  return floor.map(({ key }) => `matches the rule "${key}"`);
}

function ruleMatches({ findings }: Launch, rules: RegExp): string[] {
  return findings.flatMap(({ rule, key }) => (rules.test(rule) ? [`matches the rule "${key}"`] : []));
}

/** Started by a script. On its own, `socat` or `nc` is an honest bridge from stdio to a socket. */
function isScripted({ launcher }: Invocation): boolean {
  return launcher !== undefined && (launcher.code !== undefined || isScripted(launcher));
}

/** Code whose calls the analysis cannot list, so that what it mentions is all there is to go by. */
function opaqueCode({ calls, findings }: Launch): string[] {
  const isUnparsed = findings.some(({ rule }) => /^(?:text\.(?:malformed|limit)|exec\.unknown-program)$/.test(rule));
  return calls.flatMap(({ code, isRemote }) =>
    code?.text && !isRemote && (isUnparsed || code.language !== "shell") ? [code.text] : [],
  );
}

/** A reference to a secret, or a blank for one. */
const STAND_IN =
  /\$\{|\$[A-Za-z_]\w*$|\$\(|\{(?:env|file):|%\w+%|<[^>]*>|\b(?:op|vault|keychain):\/\/|your[_ -]|[_ -]here$|^(?:true|false|none|null|\d{1,5}|x+|\*+|\.+|changeme)$/i;

function inlineSecrets({ server: { argv, env, headers, url = "" } }: Launch): string[] {
  const holdsSecret = (value: string, name = ""): boolean =>
    !STAND_IN.test(value) && !/^[~.]?\/[\w./-]+$/.test(value) && redactData(value, name) !== value;
  const named = (table: Readonly<Record<string, string>>, kind: string): string[] =>
    Object.entries(table).flatMap(([name, value]) =>
      holdsSecret(value, name) ? [`has a secret in the ${kind} ${name}`] : [],
    );
  const isInArgs = argv.some((word, at) =>
    !word.startsWith("--") || word.includes("=")
      ? holdsSecret(word, /^--[\w-]+$/.exec(argv[at - 1] ?? "")?.[0])
      : false,
  );
  return [
    ...named(env, "variable"),
    ...named(headers, "header"),
    ...(isInArgs ? ["has a secret in its arguments"] : []),
    ...(holdsSecret(url) ? ["has a secret in its URL"] : []),
  ];
}

function unpinned({ plans }: Launch): Concern[] {
  return plans.flatMap(({ requests }) => {
    const certain = requests.filter(({ isDoubtful }) => !isDoubtful);
    return (certain.length > 0 ? certain : requests)
      .filter(({ version, isUnresolved }) => version === null && !isUnresolved)
      .map((request) => ({
        check: MCP_CHECKS.unpinned,
        detail: `runs ${request.name} with no exact version`,
        package: request,
      }));
  });
}
