import type { Settings } from "../../lib/config/schema.ts";
import type { Verdict, VerdictLevel } from "../../lib/guards/verdict.ts";
import { wrapped } from "../../lib/platform/prose.ts";
import { type Palette, printable, printableJson } from "../../lib/platform/terminal.ts";
import { redact } from "../../lib/redact/redact.ts";

export type Redact = (text: string) => string;

export function redactorFor(settings: Settings): Redact {
  return settings["security.redact_secrets"] ? redact : String;
}

export function verdictJson({ verdict, findings }: Verdict, mask: Redact): string {
  const shown = findings.map(({ rule, key, message, advice, verdict }) => ({
    rule,
    key,
    verdict,
    message: mask(message),
    advice,
  }));
  return printableJson({ verdict, findings: shown });
}

export function verdictText({ verdict, findings }: Verdict, mask: Redact, colours: Palette): string {
  const paint: Record<VerdictLevel, (text: string) => string> = {
    allow: colours.green,
    ask: colours.yellow,
    block: colours.red,
  };
  return [colours.bold(paint[verdict](verdict)), ...findingLines(findings, mask, colours)].join("\n");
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
