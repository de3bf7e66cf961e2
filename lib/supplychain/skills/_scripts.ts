import type { CommandFinding, CommandGuard } from "../../guards/command/guard.ts";
import { FormatError } from "../../platform/errors.ts";
import { redact } from "../../redact/redact.ts";
import type { Severity } from "../advisories/advisory.ts";
import type { SkillFinding } from "./finding.ts";

const SHELL_NAME = /\.(?:sh|bash|zsh|ksh|command)$/i;
const SHELL_SHEBANG = /^#![^\n]{0,100}\b(?:ba|da|z|k|a)?sh\b/;

const UNJUDGED: ReadonlySet<string> = new Set(["text.malformed", "text.limit"]);
/** Rules that mark a stranger's script as hostile. At a prompt they only ask, since the user may mean them. */
const HOSTILE =
  /^(?:secret\.(?:piped-)?upload|net\.(?:shell-socket|\w+-exec)|exec\.(?:remote|decoded)|hermes\.policy|write\.(?:policy|denied))$/;
/** Rules that nearly every script trips: it cleans up, makes a `.env` from its example, or runs `$PROGRAM`. */
const EVERYDAY: ReadonlySet<string> = new Set([
  "fs.recursive-delete",
  "fs.find-delete",
  "write.project-config",
  "exec.unknown-program",
]);
const MAX_FINDINGS = 50;

export function isShellScript(path: string, text: string): boolean {
  return SHELL_NAME.test(path) || SHELL_SHEBANG.test(text);
}

/** What the command guard makes of a script, which is not run. Throws a FormatError if it cannot be judged. */
export function scriptFindings(path: string, text: string, guard: CommandGuard, cwd: string): SkillFinding[] {
  const script = text.replaceAll("\r\n", "\n");
  const { findings } = guard.inspect(script, cwd);
  const failure = findings.find(({ rule }) => UNJUDGED.has(rule));
  if (failure) throw new FormatError(failure.message.replace(/^The command /, "the script ").replace(/\.$/, ""));
  const bySeverity = Map.groupBy(findings, severityOf);
  return [...bySeverity].flatMap(([severity, same]) =>
    same.slice(0, MAX_FINDINGS).map(({ rule, message }) => ({
      id: rule,
      severity,
      path,
      line: lineOf(message, script),
      detail: `has a command that the guard stops: ${redact(message)}`,
    })),
  );
}

function severityOf({ rule, tier }: CommandFinding): Severity {
  if (tier === "floor" || HOSTILE.test(rule)) return "critical";
  return tier === "ordinary" || EVERYDAY.has(rule) ? "moderate" : "high";
}

/** The script's line that a message is about. The guard keeps no positions, so the quoted command is looked for. */
function lineOf(message: string, script: string): number | null {
  const [, command] = /^`([^`…]+)/.exec(message) ?? [];
  if (command === undefined) return null;
  const index = script.split("\n").findIndex((line) => line.includes(command) && !/^\s*#/.test(line));
  return index < 0 ? null : index + 1;
}
