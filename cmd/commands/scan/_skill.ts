import { lstatSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { CommandGuard } from "../../../lib/guards/command/guard.ts";
import { vetCredentialFile } from "../../../lib/guards/env/credential-files.ts";
import { PathGuard } from "../../../lib/guards/path/guard.ts";
import { failingAs, UsageError } from "../../../lib/platform/errors.ts";
import { counted, wrapped } from "../../../lib/platform/prose.ts";
import { type Palette, palette, printable, printableJson } from "../../../lib/platform/terminal.ts";
import { redact } from "../../../lib/redact/redact.ts";
import { decideOnSkill, type SkillDecision } from "../../../lib/supplychain/skills/policy.ts";
import { type SkillScan, scanSkill } from "../../../lib/supplychain/skills/scan.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG } from "../../cli/command.ts";
import { print, STDOUT, wantsColour } from "../../cli/output.ts";

const MAX_LISTED = 50;

export const skill: Command = defineCommand({
  description: "Give a verdict on a skill before it is installed, without running any of it",
  operands: { DIR: "The skill's folder" },
  flags: {
    source: { valueHint: "REPO", description: "Where it comes from, as OWNER/NAME. Default: an untrusted source" },
    force: { description: "Accept a verdict of caution. A dangerous skill stays blocked" },
    ...JSON_FLAG,
  },
  examples: ["scan skill ./pdf --source anthropics/skills", "scan skill ./deploy --source someone/skills --json"],
  async run({ flags, operands: [given = ""] }, context) {
    const folder = requireFolder(given, context.cwd);
    const { settings } = await context.config();
    const paths = new PathGuard({ ...context, settings });
    // The scripts will run in an agent's environment, of which ours says nothing.
    const commands = new CommandGuard({ home: context.home, env: {}, paths });
    const scan = scanSkill(folder, {
      commands,
      credentials: (entry) => vetCredentialFile(entry, context.home.profile, paths),
    });
    if (scan.problems.length === 0 && !lstatSync(join(folder, "SKILL.md"), { throwIfNoEntry: false }))
      context.messages.warn(`${given} has no SKILL.md; is it the skill's own folder?`);
    const outcome = decideOnSkill(scan, flags.source, flags.force ?? false);
    const colours = palette(wantsColour(STDOUT, context.env));
    print(flags.json ? asJson(scan, outcome, given, flags.source) : asText(scan, outcome, colours));
    if (outcome.decision === "allow") return EXIT.ok;
    return outcome.isIncomplete ? EXIT.incomplete : EXIT.failed;
  },
});

function requireFolder(given: string, cwd: string): string {
  if (given === "") throw new UsageError("an empty DIR names nothing to scan");
  const folder = resolve(cwd, given);
  if (failingAs(UsageError, given, () => statSync(folder)).isDirectory()) return folder;
  throw new UsageError(`${given}: not a folder; name the folder that holds SKILL.md`);
}

function asJson(scan: SkillScan, outcome: SkillDecision, path: string, source: string | undefined): string {
  const { trust, verdict, decision, isForced: forced, reason } = outcome;
  const findings = scan.findings.map(({ id, severity, detail, path, line }) => ({
    id,
    kind: "content",
    severity,
    detail,
    locations: [{ path, line }],
  }));
  const subject = { schema: 1, path, source: source === undefined ? null : redact(source), trust };
  const decided = { verdict, decision, forced, reason };
  return printableJson({ ...subject, ...decided, findings, files: scan.files, problems: scan.problems }, 2);
}

function asText({ files, findings, problems }: SkillScan, outcome: SkillDecision, colours: Palette): string {
  const { bold, dim, green, red, yellow } = colours;
  const paint = { critical: red, high: yellow, moderate: dim, low: dim };
  const listed = findings.slice(0, MAX_LISTED).flatMap(({ id, severity, path, line, detail }) => {
    const place = path === "." ? "The skill" : printable(path) + (line === null ? "" : `:${line}`);
    const heading = `${paint[severity](bold(severity.toUpperCase()))}  ${place}  ${dim(`[${id}]`)}`;
    return [heading, ...wrapped(printable(detail), "  ")];
  });
  if (findings.length > MAX_LISTED) listed.push(`and ${findings.length - MAX_LISTED} more (--json lists them)`);
  const unread = problems.map(({ path, message }) => `  ${printable(`${path}: ${message}`)}`);
  const label = { allow: green("Allowed."), ask: yellow("Needs a person's approval."), block: red("Blocked.") };
  const closing = [
    `Scanned ${counted(files.length, "file")}. Verdict: ${bold(outcome.verdict)}. Source: ${outcome.trust}.`,
    `${bold(label[outcome.decision])} ${outcome.reason}`,
  ];
  return [listed, unread.length > 0 ? [yellow(bold("Could not be checked")), ...unread] : [], closing]
    .flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : []))
    .join("\n\n");
}
