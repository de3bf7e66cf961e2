// Writes docs/rules.md from the rules themselves: npm run docs. A test fails while the two differ.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FAMILIES } from "../lib/guards/command/families.ts";
import type { Tier } from "../lib/guards/command/rule.ts";
import { allowlistKeysOf } from "../lib/guards/command/scopes.ts";
import { printable } from "../lib/platform/terminal.ts";

const INTRODUCTION = `# Command rules

What [the guard](guard.md) stops, with the keys that \`command_allowlist\` takes. Where a rule has several keys, they are
Hermes Agent's names for spellings of one act, and any of them covers the whole rule. The last keys of some rules
name [one kind of act](guard.md#what-an-approval-covers), and cover only that. The rules [only from an agent](#only-from-an-agent) apply
in an agent's hook. \`npm run docs\` writes this page.

| Verdict | Means |
|---|---|
| block | Refused in every mode, whatever the allowlist says. This is [the floor](glossary.md) |
| person | Asks a person, never the approval model. An answer holds for that exact command |
| destructive | Asks. "Always" holds for that exact command, and \`approvals suggest\` never proposes it |
| ask | Asks. "Always" holds for the rule, or for that kind of act |
`;

const VERDICTS: Readonly<Record<Tier, string>> = {
  floor: "block",
  personal: "person",
  destructive: "destructive",
  ordinary: "ask",
};

export function rulesPage(): string {
  const code = (text: string): string => `\`${printable(text).replaceAll("|", "\\|")}\``;
  const sections = FAMILIES.map(({ title, rules }) => {
    const rows = Object.values(rules).map((rule) => {
      const { id, tier, example, why } = rule;
      return [id, VERDICTS[tier], `${code(example)} ${why}`, allowlistKeysOf(rule).map(code).join("<br>")].join(" | ");
    });
    return `## ${title}\n\n| Rule | Verdict | Example | Keys |\n|---|---|---|---|\n${rows.map((row) => `| ${row} |\n`).join("")}`;
  });
  return [INTRODUCTION, ...sections].join("\n");
}

if (import.meta.main) writeFileSync(join(import.meta.dir, "../docs/rules.md"), rulesPage());
