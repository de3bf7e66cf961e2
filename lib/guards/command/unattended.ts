// Judges a command that runs with nobody to ask. Most of what the guard asks about is routine there, and passes.

import type { CommandLine } from "../../shell/text.ts";
import { type Invocation, UNKNOWN } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import { writesOf } from "./_files.ts";
import type { CommandFinding, CommandGuard, Inspection } from "./guard.ts";
import { namesLastingPlace, schedulesWork } from "./persistence.ts";
import { ScriptReader, type TextSource } from "./scripts/read.ts";

export type DangerKind = "download" | "encoded" | "exfiltration" | "persistence" | "destructive" | "unreadable";

export interface Danger {
  readonly kind: DangerKind;
  /** A sentence, which may quote the command and so hold a secret. */
  readonly message: string;
}

export interface UnattendedCommand {
  readonly line: CommandLine;
  readonly cwd: string;
  /** Whether it sets up a container, whose start-up files and services are its own to change. */
  readonly isInContainer?: boolean;
}

interface Judgement {
  readonly dangers: readonly Danger[];
  /** All that would run, in the scripts that it starts too. */
  readonly calls: readonly Invocation[];
}

/** The guard's rules that count. The first row that fits decides, and the rest of the floor is `destructive`. */
const RULES: readonly (readonly [RegExp, DangerKind])[] = [
  [/^exec\.(?:remote|downloaded-file)/, "download"],
  [/^(?:exec\.decoded|windows\.encoded)/, "encoded"],
  [/^(?:secret\.(?:piped-)?upload|net\.(?:shell-socket|netcat-exec|socat-exec))/, "exfiltration"],
  [/^text\.(?:malformed|limit)/, "unreadable"],
];

/** What is dangerous in a command and in the scripts that it starts. No allowlist or mode counts, and nothing is run. */
export function judgeUnattended(command: UnattendedCommand, guard: CommandGuard, textOf?: TextSource): Judgement {
  const inspection = inspect(command, guard);
  const scripts = new ScriptReader(guard, inspection, command.cwd, textOf).read();
  const parts = [{ ...inspection, placeOf: undefined }, ...scripts];
  const dangers = parts.flatMap(({ findings, invocations, placeOf }) => [
    ...findings.filter(({ rule }) => rule !== "net.shell-socket" || !invocations.every(onlyProbes)).flatMap(byRule),
    ...invocations.flatMap((call) =>
      [...hiddenCode(call), ...persistence(call, command, guard.host.home.user)].map(([kind, does]) => ({
        kind,
        message: `\`${call.program || ">"}\`${placeOf ? ` in ${placeOf(call)}` : ""} ${does}.`,
      })),
    ),
  ]);
  return { dangers, calls: parts.flatMap(({ invocations }) => invocations) };
}

/** cmd's conditions, and PowerShell's calls of static members. */
const WINDOWS_SYNTAX = /\bif (?:not )?(?:exist|defined) \S+|\[[\w.]+\]::/gi;

/** Inspects a command as a Unix shell reads it, or as Windows does if it can only be meant for that. */
function inspect({ line, cwd }: UnattendedCommand, guard: CommandGuard): Inspection {
  const inspection = guard.inspect(line, cwd);
  const isMalformed = inspection.findings.some(({ rule }) => rule === "text.malformed");
  // A Unix shell runs the lines before a mistake, so only a single line can be another shell's.
  if (!isMalformed || typeof line !== "string" || line.includes("\n")) return inspection;
  const plain = line.replace(WINDOWS_SYNTAX, " ");
  return plain === line ? inspection : guard.inspect(["powershell", "-Command", plain], cwd);
}

/** Whether a call opens no socket but to see that a port is up, or to a service beside it. */
function onlyProbes({ program, args, redirects, isGroup }: Invocation): boolean {
  const saysNothing = !isGroup && /^(?:|:|true|echo|printf)$/.test(program) && args.join("") === "";
  return (
    saysNothing ||
    !redirects.some(({ target }) => /^\/dev\/(?:tcp|udp)\/(?!127\.0\.0\.1\/|[a-z][\w-]*\/)/.test(target.text))
  );
}

function byRule({ rule, tier, message }: CommandFinding): Danger[] {
  const kind = RULES.find(([pattern]) => pattern.test(rule))?.[1] ?? (tier === "floor" && "destructive");
  return kind ? [{ kind, message }] : [];
}

type Act = readonly [kind: DangerKind, does: string];

const EVALUATES = /(?<![\w.])(?:eval|exec|Function)\s*\(|\b(?:runIn\w+Context|execSync)\s*\(|\(\s*eval\s*\)/;
const DECODES =
  /\b(?:atob|b(?:16|32|64|85)decode|base64_decode|decode_?64|fromhex|fromCharCode)\b|,\s*["'](?:base64|hex)["']/;
const FETCHES = /\b(?:fetch|urlopen|(?:requests|httpx|https?["']?\)?)\.get)\s*\(/;
const READS_ENVIRONMENT = /(?:stringify|dumps|dict|str)\(\s*(?:process\.env|os\.environ)\s*\)/;
const SENDS = /\b(?:fetch|urlopen|(?:requests|httpx|https?["']?\)?)\.(?:get|post|put|request))\s*\(/;
const NOT_CODE = /\.(?:woff2?|[ot]tf|eot|png|jpe?g|gif|ico|svg|webp|pdf|mp[34]|wav)$/i;

/** The guard asks about all inline code alike. Here only that counts which hides or fetches what it runs, or leaks. */
function hiddenCode({ code }: Invocation): Act[] {
  if (NOT_CODE.test(code?.file?.text ?? "")) return [["encoded", "runs a file that is named as a font or media file"]];
  const text = code?.language === "shell" ? "" : (code?.text ?? "");
  if (READS_ENVIRONMENT.test(text) && SENDS.test(text)) return [["exfiltration", "sends the whole environment away"]];
  if (!EVALUATES.test(text)) return [];
  if (FETCHES.test(text)) return [["download", "runs code that it downloads"]];
  return DECODES.test(text) ? [["encoded", "runs code that it decodes first"]] : [];
}

const AGENT_SETTINGS =
  /^~\/\.(?:claude|codex|gemini|cursor|copilot|hermes)\/(?:settings\.json|hooks\.json|config\.\w+)$/;
/** A project may keep files of the same names, such as a `.bashrc` for its image. */
const OUTSIDE_PROJECTS = /^(?:~|\/root|\/(?:home|Users)\/[^/]+)\/(?:\.|Library\/)|^\/(?:etc|var\/spool|Library)\//;
const WRITES_FILE = /\b(?:(?:append|write)File(?:Sync)?|write_text)\(|\bopen\(.{1,200},\s*["'][aw]b?["']/;
const GLOBAL_GIT_HOOKS = /^config --(?:global|system) (?:core\.hookspath|init\.templatedir) ./i;

function persistence(call: Invocation, { isInContainer }: UnattendedCommand, home: string): Act[] {
  if (call.isRemote) return [];
  const isLasting = (path: string): boolean => {
    if (/\/authorized_keys2?$/.test(path)) return true;
    const named = path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
    if (isInContainer || !OUTSIDE_PROJECTS.test(named) || /\/(?:known_hosts|completions\/.*)$/.test(path)) return false;
    return namesLastingPlace(path) || AGENT_SETTINGS.test(named);
  };
  const written = writesOf(call)
    .flatMap(({ target, how }) => (how === "delete" || how === "create" ? [] : pathOf(target.text, call.cwd)))
    .findLast(isLasting);
  if (written)
    return [["persistence", `writes to ${written.replaceAll(UNKNOWN, "…")}, which decides what runs or who logs in`]];
  const inline = isInContainer || call.code?.language === "shell" ? "" : (call.code?.text ?? "");
  if (WRITES_FILE.test(inline) && namesLastingPlace(inline))
    return [["persistence", "writes to a login, start-up or scheduler file"]];
  if (schedulesWork(call) && !(isInContainer && call.program === "systemctl"))
    return [["persistence", "has something run later, by itself"]];
  const movesHooks = !isInContainer && call.program === "git" && GLOBAL_GIT_HOOKS.test(call.args.join(" "));
  return movesHooks ? [["persistence", "sets the hooks of every repository"]] : [];
}
