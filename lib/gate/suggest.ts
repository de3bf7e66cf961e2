import type { CommandFinding, Inspection } from "../guards/command/guard.ts";
import { redact } from "../redact/redact.ts";
import { type Allowlist, approvalKey, isCompound } from "./allowlist.ts";

export interface Proposal {
  readonly pattern: string;
  readonly kind: "glob" | "class";
  count: number;
  readonly classes: string[];
  readonly examples: string[];
}

/** Rules that wrap any other command. Their key approves the wrapper alone, where a glob would approve what it wraps. */
const WRAPS_ANYTHING = /^(?:script|exec)\./;
const MAX_EXAMPLES = 3;

/** Allowlist entries for the commands that were approved, most often approved first. */
export function proposalsFor(
  commands: readonly string[],
  inspect: (text: string) => Inspection,
  allowlist: Allowlist,
): Proposal[] {
  const proposals = new Map<string, Proposal>();
  for (const [text, repeats] of Map.groupBy(commands, (command) => command.trim())) {
    const inspection = inspect(text);
    const findings = inspection.findings.filter((finding) => !allowlist.coversFinding(finding));
    if (inspection.findings.some(({ tier }) => tier !== "ordinary") || allowlist.coversCommand(inspection)) continue;
    if (inspection.invocations.some(({ program }) => /^(?:sudo|doas|su|pkexec|run0)$/.test(program))) continue;
    const glob = findings.length > 0 ? globFor(inspection, findings, inspect) : undefined;
    for (const [key, same] of Map.groupBy(findings, (finding) => glob ?? approvalKey(finding))) {
      const proposal = proposals.get(key) ?? {
        pattern: key,
        kind: glob ? "glob" : "class",
        count: 0,
        classes: [],
        examples: [],
      };
      proposals.set(key, proposal);
      proposal.count += repeats.length;
      for (const finding of same) if (!proposal.classes.includes(finding.key)) proposal.classes.push(finding.key);
      if (proposal.examples.length < MAX_EXAMPLES) proposal.examples.push(redact(text).slice(0, 200));
    }
  }
  return [...proposals.values()].sort((a, b) => b.count - a.count || (a.pattern < b.pattern ? -1 : 1));
}

/**
 * Proposes the first two words and a star, if those words raise the same rules by themselves. Otherwise the star would
 * reach further than what was approved, as `docker compose *` reaches `docker compose down --volumes`.
 */
function globFor(
  inspection: Inspection,
  findings: readonly CommandFinding[],
  inspect: (text: string) => Inspection,
): string | undefined {
  const [, head] = /^([\w./-]+ \w[\w-]*) \S/.exec(inspection.text) ?? [];
  if (
    !head ||
    isCompound(inspection) ||
    redact(head) !== head ||
    findings.some(({ rule }) => WRAPS_ANYTHING.test(rule))
  )
    return undefined;
  const raised = inspect(head).findings.map(({ rule }) => rule);
  return findings.every(({ rule }) => raised.includes(rule)) ? `${head} *` : undefined;
}
