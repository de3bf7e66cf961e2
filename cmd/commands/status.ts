import { sourceLine } from "../../lib/doctor/report/sources.ts";
import type { AuditEntry } from "../../lib/gate/audit.ts";
import { columns, counted, timeSince, wrapped } from "../../lib/platform/prose.ts";
import { palette, printable, printableJson } from "../../lib/platform/terminal.ts";
import { redact } from "../../lib/redact/redact.ts";
import { stepsTaken } from "../../lib/setup/record.ts";
import type { ProtectionStatus } from "../../lib/setup/status.ts";
import { examineProtections, stoppedLately } from "../../lib/setup/status.ts";
import type { SourceAge } from "../../lib/supplychain/sources.ts";
import type { Command } from "../cli/command.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../cli/command.ts";
import type { Context } from "../cli/context.ts";
import { print, STDOUT, wantsColour } from "../cli/output.ts";
import { setupSiteFor } from "../cli/setup-site.ts";

interface Status {
  readonly isSetUp: boolean;
  readonly protections: readonly ProtectionStatus[];
  readonly advisories: readonly SourceAge[];
  readonly stopped: readonly AuditEntry[];
}

const MAX_SHOWN = 3;
const MAX_IN_JSON = 100;

export const status: Command = defineCommand({
  description: "Try each protection, and say what is on, what is broken and what was stopped lately",
  flags: JSON_FLAG,
  examples: ["status", "status --json"],
  async run({ flags }, context) {
    const site = setupSiteFor(context);
    const found = {
      isSetUp: stepsTaken(site.home) !== undefined,
      protections: await examineProtections(site),
      // Broken settings show in the rows above.
      advisories: await site.sources().then(
        ({ ages }) => ages,
        () => [],
      ),
      stopped: stoppedLately(site.home, site.now),
    };
    const isOk = found.isSetUp && found.protections.every(({ state, isExpected }) => state === "on" || !isExpected);
    print(flags.json ? statusJson(found, isOk, context) : statusText(found, isOk, context));
    return isOk ? EXIT.ok : EXIT.failed;
  },
});

function mendOf({ state, mend = "setup" }: ProtectionStatus, { program }: Context): string | null {
  return state === "on" || mend === null ? null : `${program} ${mend}`;
}

function statusJson({ isSetUp, protections, advisories, stopped }: Status, isOk: boolean, context: Context): string {
  const rows = protections.map((each) => {
    const { name, title, state, detail, isExpected } = each;
    return { name, title, state, detail: redact(detail), expected: isExpected, fix: mendOf(each, context) };
  });
  const latest = stopped
    .slice(0, MAX_IN_JSON)
    .map(({ time, by, command, cwd, keys }) => ({ time, by, command, cwd, keys }));
  return printableJson({ schema: 1, ok: isOk, set_up: isSetUp, protections: rows, advisories, stopped: latest }, 2);
}

function statusText({ isSetUp, protections, advisories, stopped }: Status, isOk: boolean, context: Context): string {
  const { bold, dim, green, red, yellow } = palette(wantsColour(STDOUT, context.env));
  const { now, program } = context;
  const width = Math.max(...protections.map(({ title }) => title.length));
  const rows = protections.flatMap((each) => {
    const { state, title, detail } = each;
    const lead = `  ${state.padEnd(6)}  ${title.padEnd(width)}  `;
    const mend = isSetUp || state === "broken" ? mendOf(each, context) : null;
    const text = printable(redact(detail));
    const isOneLine = mend !== null && wrapped(`${text}. Run: ${mend}`, lead).length === 1;
    const [first = "", ...rest] = isOneLine
      ? [`${lead}${text.replace(/\.$/, "")}. Run: ${bold(mend)}`]
      : wrapped(text, lead);
    return [
      first.replace(state, { on: green, off: yellow, broken: red }[state]),
      ...rest,
      ...(mend && !isOneLine ? [`${" ".repeat(lead.length)}Run: ${bold(mend)}`] : []),
    ];
  });
  const latest = stopped
    .slice(0, MAX_SHOWN)
    .map(({ time, command, keys }) =>
      [`  ${timeSince(new Date(time), now)} ago`, command.slice(0, 44), keys.join(", ").slice(0, 36)].map(printable),
    );
  const broken = protections.filter(({ state }) => state === "broken").length;
  const others = protections.filter(({ state, isDeclined }) => state !== "on" && !isDeclined).length;
  const verdict = !isSetUp
    ? yellow(`hermes is not set up. Run: ${program} setup`)
    : isOk
      ? others > 0
        ? yellow(`All that setup turned on works, but ${counted(others, "protection is", "protections are")} not on.`)
        : green("All that setup turned on works.")
      : red(`${counted(broken, "protection is", "protections are")} broken.`);
  return [
    [bold("Protections"), ...rows],
    [bold("Advisories"), ...advisories.flatMap((source) => wrapped(sourceLine(source, now), "  "))],
    [
      bold(`Stopped in the last 7 days: ${stopped.length || "nothing"}`),
      ...columns(latest),
      ...(stopped.length > MAX_SHOWN ? [dim(`  ${program} approvals log --refused has the rest.`)] : []),
    ],
    [verdict],
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
