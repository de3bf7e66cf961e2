import type { Settings } from "../../lib/config/schema.ts";
import type { Decision } from "../../lib/gate/decide.ts";
import type { Verdict, VerdictLevel } from "../../lib/guards/verdict.ts";
import { wrapped } from "../../lib/platform/prose.ts";
import { type Palette, printable, printableJson } from "../../lib/platform/terminal.ts";
import { redact } from "../../lib/redact/redact.ts";

export type Redact = (text: string) => string;

export function redactorFor(settings: Settings): Redact {
  return settings["security.redact_secrets"] ? redact : String;
}

export function verdictJson({ verdict, findings, explanation }: Verdict, mask: Redact): string {
  const shown = findings.map(({ rule, key, message, advice, verdict }) => ({
    rule,
    key,
    verdict,
    message: mask(message),
    advice,
  }));
  return printableJson({ verdict, findings: shown, ...explanation?.fields });
}

export function verdictText({ verdict, findings, explanation }: Verdict, mask: Redact, colours: Palette): string {
  const paint: Record<VerdictLevel, (text: string) => string> = {
    allow: colours.green,
    ask: colours.yellow,
    block: colours.red,
  };
  const more = explanation?.lines.flatMap((line) => wrapped(printable(mask(line)), "  ")) ?? [];
  return [colours.bold(paint[verdict](verdict)), ...findingLines(findings, mask, colours), ...more].join("\n");
}

const MAX_PER_RULE = 10;

export function findingLines(findings: Verdict["findings"], mask: Redact, { bold, dim }: Palette): string[] {
  return [...Map.groupBy(findings, ({ rule, key }) => `${rule} ${key}`).values()].flatMap((same) => {
    const [{ rule = "", key = "", advice = undefined } = {}] = same;
    return [
      `  ${bold(printable(mask(key)))}${key === rule ? "" : ` ${dim(`[${rule}]`)}`}`,
      ...same.slice(0, MAX_PER_RULE).flatMap(({ message }) => wrapped(printable(mask(message)), "    ")),
      ...(same.length > MAX_PER_RULE ? [`    … and ${same.length - MAX_PER_RULE} more.`] : []),
      ...(advice ? wrapped(`Safer: ${advice}`, "    ") : []),
    ];
  });
}

/** By rule, or else by gate. None of these names a setting or a flag: an agent that reads the refusal would simply use it. */
const REFUSALS: Partial<Record<string, string>> = {
  "package.malware": "this command would install or run known malware",
  "package.unverified": "what this command would install could not be checked",
  floor: "hermes never runs this command",
  "deny-rule": "a deny rule forbids this command",
  model: "the approval model judged this command dangerous",
  unattended: "this command needs a person's approval, and there is nobody to ask",
  timeout: "nobody approved this command in time",
};

/** What is printed in place of a command that is not run. */
export function refusalText({ by, findings }: Decision, settings: Settings, colours: Palette): string {
  const wasShown = by === "denied" || by === "timeout" || by === "interrupted";
  const head = `${colours.red("BLOCKED:")} ${REFUSALS[findings[0]?.rule ?? ""] ?? REFUSALS[by] ?? "this command was denied"}. Nothing was run.`;
  const details = findingLines(findings, redactorFor(settings), colours);
  return `${[head, ...(wasShown ? [] : details), "Do not retry it, or rephrase it to the same effect."].join("\n")}\n`;
}
