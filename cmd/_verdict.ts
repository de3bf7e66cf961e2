import type { Settings } from "../lib/config/mod.ts";
import { type Decision, redact, type Verdict } from "../lib/guards/mod.ts";
import { type Palette, printable, printableJson, wrapped } from "../lib/platform/mod.ts";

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
  const paint: Record<Decision, (text: string) => string> = {
    allow: colours.green,
    ask: colours.yellow,
    block: colours.red,
  };
  return [colours.bold(paint[verdict](verdict)), ...findingLines(findings, mask, colours)].join("\n");
}

export function findingLines(findings: Verdict["findings"], mask: Redact, { bold, dim }: Palette): string[] {
  return findings.flatMap(({ rule, key, message, advice }) => [
    `  ${bold(printable(mask(key)))} ${dim(`[${rule}]`)}`,
    ...wrapped(printable(mask(message)), "    "),
    ...(advice ? wrapped(`Safer: ${advice}`, "    ") : []),
  ]);
}
