import { type Vulnerability, vulnerabilitiesOf } from "../../lib/doctor/checks/vulnerabilities.ts";
import { type Component, componentsOf } from "../../lib/doctor/collect/components.ts";
import { UsageError } from "../../lib/platform/errors.ts";
import { counted, wrapped } from "../../lib/platform/prose.ts";
import { type Palette, palette, printable, printableJson } from "../../lib/platform/terminal.ts";
import { redact } from "../../lib/redact/redact.ts";
import { SEVERITIES } from "../../lib/supplychain/advisories/advisory.ts";
import type { Problem } from "../../lib/supplychain/inventory/types.ts";
import { spelled } from "../../lib/supplychain/package.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG } from "../cli/command.ts";
import { print, STDOUT, wantsColour } from "../cli/output.ts";
import { liveFor, sourcesFor } from "../cli/sources.ts";

interface Audit {
  readonly pinned: readonly Component[];
  readonly unpinned: readonly Component[];
  readonly findings: readonly Vulnerability[];
  readonly problems: readonly Problem[];
}

const NOTHING_TO_AUDIT = "Found no Hermes Agent venv, plugin or MCP server to audit.";

export const security: Command = defineCommand({
  description: "Ask OSV for every known vulnerability in a Hermes Agent install: its venv, plugins and MCP servers",
  operands: { "[audit]": "The only action, and the default" },
  choices: () => ["audit"],
  flags: {
    ...JSON_FLAG,
    "fail-on": {
      options: SEVERITIES,
      description: "Exit 1 from this severity up. Default: critical. Malware always fails",
    },
    strict: { description: "Exit 2 if there is nothing to audit" },
    "skip-venv": { description: "Leave out the Python environment" },
    "skip-plugins": { description: "Leave out the plugins' requirements" },
    "skip-mcp": { description: "Leave out the MCP servers" },
  },
  examples: ["security audit", "security audit --fail-on high --json"],
  async run({ flags, operands: [action = "audit"] }, context) {
    if (action !== "audit") throw new UsageError(`unknown command "${action}". Did you mean audit?`);
    const { settings } = await context.config();
    const { components, problems: unread } = componentsOf(context, settings, (part) => !!flags[`skip-${part}`]);
    const answers = await (await sourcesFor(context)).lookUp(components, await liveFor(context, "scan"));
    const { pinned = [], unpinned = [] } = Object.groupBy(components, ({ version }) =>
      version === null ? "unpinned" : "pinned",
    );
    const problems = [...unread, ...answers.problems, ...answers.outages].map(({ path, message }) => ({
      path,
      message: redact(message),
    }));
    const audit = { pinned, unpinned, problems, findings: await vulnerabilitiesOf(components, answers) };

    print(flags.json ? auditJson(audit) : auditText(audit, palette(wantsColour(STDOUT, context.env))));
    for (const { path, message } of problems) context.messages.error(`${path}: ${message}`);
    const isEmpty = hasNothing(audit);
    if (isEmpty && flags.json) context.messages.warn(NOTHING_TO_AUDIT);
    const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(flags["fail-on"] ?? "critical") + 1);
    if (audit.findings.some(({ severity }) => severity && failing.includes(severity))) return EXIT.failed;
    // Hermes Agent's audit exits 2 when it could not get an answer.
    return problems.length > 0 || (isEmpty && flags.strict) ? EXIT.misuse : EXIT.ok;
  },
});

function hasNothing({ pinned, unpinned, problems }: Audit): boolean {
  return pinned.length + unpinned.length + problems.length === 0;
}

function labelOf({ severity }: Vulnerability): string {
  return severity?.toUpperCase() ?? "UNKNOWN";
}

function componentJson({ name, version, ecosystem, source }: Component): object {
  return { package: name, version, ecosystem, source };
}

/** The audit as JSON: Hermes Agent's fields, and then ours. */
function auditJson(audit: Audit): string {
  const { pinned, unpinned, findings, problems } = audit;
  const rows = findings.map((finding) => ({
    ...componentJson(finding.component),
    vuln_id: finding.id,
    severity: labelOf(finding),
    summary: finding.summary,
    fixed_versions: finding.fixed,
    aliases: finding.aliases,
    malware: finding.isMalware,
  }));
  const counts = { total_components_scanned: pinned.length, finding_count: findings.length };
  return printableJson(
    { ...counts, findings: rows, unpinned: unpinned.map(componentJson), problems, nothing_to_audit: hasNothing(audit) },
    2,
  );
}

function auditText(audit: Audit, { bold, dim, green, red, yellow }: Palette): string {
  const { pinned, unpinned, findings, problems } = audit;
  const sections = [...Map.groupBy(findings, ({ component }) => component.source)].map(([source, found]) => [
    bold(printable(source)),
    ...found.flatMap((finding) => [
      `  ${(finding.severity === "critical" ? red : yellow)((finding.isMalware ? "MALWARE" : labelOf(finding)).padEnd(8))}  ` +
        `${printable(spelled(finding.component))}  ${dim(`[${printable(finding.id)}]`)}`,
      ...(finding.summary ? wrapped(printable(finding.summary.slice(0, 300)), " ".repeat(12)) : []),
      ...(finding.fixed.length > 0 ? wrapped(printable(`Fixed in ${finding.fixed.join(", ")}`), " ".repeat(12)) : []),
    ]),
  ]);
  const open = unpinned.map(({ name, source }) => `  ${printable(`${name} (${source})`)}`);
  if (open.length > 0) sections.push([bold("Not pinned, so checked only against wholly malicious packages"), ...open]);
  const scope = counted(pinned.length, "package") + (problems.length > 0 ? ", but the audit is incomplete" : "");
  const verdict =
    findings.length > 0
      ? red(`Found ${counted(findings.length, "known vulnerability", "known vulnerabilities")} in ${scope}.`)
      : hasNothing(audit)
        ? yellow(`Nothing was audited. ${NOTHING_TO_AUDIT}`)
        : (problems.length > 0 ? yellow : green)(`Found no known vulnerabilities in ${scope}.`);
  return [...sections.map((lines) => lines.join("\n")), verdict].join("\n\n");
}
