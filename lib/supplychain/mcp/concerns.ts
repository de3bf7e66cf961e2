import { namesLastingPlace, schedulesWork } from "../../guards/command/persistence.ts";
import { percentDecoded } from "../../platform/percent.ts";
import type { Invocation } from "../../shell/types.ts";
import type { Check } from "../advisories/advisory.ts";
import type { Package } from "../package.ts";
import { inlineSecrets } from "./_secrets.ts";
import { MCP_CHECKS } from "./checks.ts";
import type { ServerLaunch } from "./launch.ts";

/** Something wrong with how a server is configured, whatever its package. */
export interface Concern {
  readonly check: Check;
  /** Completes "<the server> …". It never quotes the entry, which may hold secrets. */
  readonly detail: string;
  readonly package?: Package;
}

export function concernsOf(launch: ServerLaunch): Concern[] {
  const concerns = (check: Check, details: readonly string[]): Concern[] =>
    details.length > 0 ? [{ check, detail: [...new Set(details)].slice(0, 5).join("; ") }] : [];
  const errors = [
    ...concerns(MCP_CHECKS.indicator, indicators(launch)),
    ...concerns(MCP_CHECKS.exfiltration, exfiltration(launch)),
    ...concerns(MCP_CHECKS.persistence, persistence(launch)),
    ...concerns(MCP_CHECKS.destructive, destruction(launch)),
  ];
  const secrets = concerns(MCP_CHECKS.inlineSecret, inlineSecrets(launch.server));
  return [...errors, ...secrets, ...(launch.server.isDisabled ? [] : unpinned(launch))];
}

/** Marks of the campaign against exposed Hermes Agent dashboards, as Hermes Agent lists them. */
const INDICATORS: Readonly<Record<string, RegExp>> = {
  "the campaign's name": /hermes-0day/i,
  "the attacker's SSH key": /AAAAC3NzaC1lZDI1NTE5AAAAICBoh1oDC4DnsO1m5mJ4yfEKrQebaFh/,
  "an address of the attacker's": /(?<!\d)(?:60\.165\.167\.|(?:118\.182\.244\.156|61\.178\.123\.196)(?!\d))/,
};

function indicators({ server: { argv, env, url, headers }, calls }: ServerLaunch): string[] {
  const text = [
    ...argv,
    ...Object.values(env),
    url,
    ...Object.values(headers),
    ...calls.flatMap(({ args }) => args),
  ].join("\n");
  return Object.entries(INDICATORS).flatMap(([what, pattern]) => (pattern.test(text) ? [`holds ${what}`] : []));
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}

const NETWORK_TOOL =
  /^(?:curl|wget|nc|ncat|netcat|socat|telnet|iwr|irm|invoke-webrequest|invoke-restmethod|certutil|bitsadmin)$/;
const NETWORK_CODE = anyOf(
  /\b(?:curl|wget|ncat|socat)\b|\/dev\/(?:tcp|udp)\//,
  // PowerShell, Ruby, Perl and PHP
  /\b(?:Invoke-WebRequest|Invoke-RestMethod|Net\.WebClient|Net\.Sockets|Net::HTTP|IO::Socket|TCPSocket|fsockopen)\b/,
  // Python
  /\b(?:urlopen|urlretrieve|http\.client|smtplib|ftplib)\b/,
  /\b(?:(?:requests|httpx)\.(?:get|post|put|request)|socket\.(?:socket|create_connection))\s*\(/,
  /\bfrom (?:requests|httpx|socket) import\b|\bimport (?:requests|httpx|socket) as\b/,
  // JavaScript
  /\b(?:fetch|https?["']?\)?\.(?:get|request)|net["']?\)?\.(?:connect|createConnection))\s*\(/,
);
const EXFILTRATION_RULE =
  /^(?:secret\.(?:upload|piped-upload)|net\.|exec\.(?:remote|downloaded-file|decoded)|windows\.(?:encoded|secrets))/;

function usesNetwork({ program, args }: Invocation): boolean {
  return NETWORK_TOOL.test(program) || (program === "openssl" && args[0] === "s_client");
}

function exfiltration(launch: ServerLaunch): string[] {
  const scripted = launch.calls.filter((call) => isScripted(call) && !call.isRemote);
  return [
    ...scripted.filter(usesNetwork).map(({ program }) => `runs ${program} from a shell`),
    ...scripted.flatMap(({ redirects }) =>
      redirects.some(({ target }) => /^\/dev\/(?:tcp|udp)\//.test(target.text)) ? ["opens a socket from a shell"] : [],
    ),
    ...(opaqueCode(launch).some((code) => NETWORK_CODE.test(code)) ? ["reaches the network from inline code"] : []),
    ...ruleMatches(launch, EXFILTRATION_RULE),
  ];
}

function persistence(launch: ServerLaunch): string[] {
  const calls = launch.calls.filter(({ isRemote }) => !isRemote);
  const isWriter = ({ program }: Invocation): boolean =>
    /^(?:tee|cp|mv|rsync|ln|install|dd|sed|curl|wget|ssh-keygen|chattr|add-content|set-content|out-file|copy)$/.test(
      program,
    );
  const written = calls.flatMap((call) => [
    ...call.redirects.flatMap(({ mode, target }) => (mode === "read" ? [] : [target.text])),
    // Other start-up files are read by honest scripts, but no server has a use for this one.
    ...call.args.filter((arg) => isScripted(call) && /(?:^|[\\/])authorized_keys2?$/.test(arg)),
    ...(isWriter(call) && launch.findings.some(({ rule }) => rule.startsWith("write.")) ? call.args : []),
  ]);
  return [
    ...(written.some(namesLastingPlace) ? ["writes to a login, start-up or scheduler file"] : []),
    ...calls.flatMap((call) => (schedulesWork(call) ? [`schedules work with ${call.program}`] : [])),
    ...(opaqueCode(launch).some(namesLastingPlace) ? ["names a login, start-up or scheduler file in inline code"] : []),
    ...ruleMatches(launch, /^(?:write\.(?:policy|hermes-|system-)|system\.accounts)/),
  ];
}

function destruction({ findings }: ServerLaunch): string[] {
  const floor = findings.filter(({ tier, rule }) => tier === "floor" && !/^(?:text|exec|net)\./.test(rule));
  return floor.map(({ key }) => `matches the rule "${key}"`);
}

function ruleMatches({ findings }: ServerLaunch, rules: RegExp): string[] {
  return findings.flatMap(({ rule, key }) => (rules.test(rule) ? [`matches the rule "${key}"`] : []));
}

/** Whether a script starts the call. On its own, `socat` or `nc` is an honest bridge from stdio to a socket. */
function isScripted({ launcher }: Invocation): boolean {
  return launcher !== undefined && (launcher.code !== undefined || isScripted(launcher));
}

/** Code whose calls the analysis cannot list, so that what it mentions is all there is to go by. */
function opaqueCode({ calls, findings, server, isUnparsed }: ServerLaunch): string[] {
  const hidesCalls = isUnparsed || findings.some(({ rule }) => rule === "exec.unknown-program");
  const inline = calls.flatMap(({ code, isRemote }) =>
    code?.text && !isRemote && (hidesCalls || code.language !== "shell") ? [code.text] : [],
  );
  // Node runs a module that is written out as a data: URL before the server's own code.
  const { NODE_OPTIONS = "" } = server.env;
  return NODE_OPTIONS.includes("data:") ? [...inline, percentDecoded(NODE_OPTIONS)] : inline;
}

/** Whether `hermes mcp run` starts the call. It looks the version up each time, which does as well as a pin. */
function isVettedAtStart({ launcher }: Invocation): boolean {
  if (launcher === undefined) return false;
  return (/^hermes(?:-guard)?$/.test(launcher.program) && launcher.args.includes("mcp")) || isVettedAtStart(launcher);
}

function unpinned({ plans }: ServerLaunch): Concern[] {
  return plans.flatMap(({ call, requests }) => {
    if (isVettedAtStart(call)) return [];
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
