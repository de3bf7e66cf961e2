// What the install firewall tells a person, and its JSON report. Only a terminal is told how to lift an age.

import type { FirewallResult } from "../../lib/firewall/firewall.ts";
import type { HiddenVersions } from "../../lib/firewall/outcome.ts";
import type { Objection } from "../../lib/firewall/screen.ts";
import type { CommandFinding } from "../../lib/guards/command/guard.ts";
import { displayPath } from "../../lib/platform/paths.ts";
import { columns, counted, timeSince } from "../../lib/platform/prose.ts";
import type { Palette } from "../../lib/platform/terminal.ts";
import { printable, printableJson } from "../../lib/platform/terminal.ts";
import { redact } from "../../lib/redact/redact.ts";
import { spelled } from "../../lib/supplychain/package.ts";

interface SummaryView {
  readonly cwd: string;
  readonly now: Date;
  readonly program: string;
  readonly minAge: string;
  /** The command failed for want of a hidden version. */
  readonly isWanted: boolean;
  readonly isOff: boolean;
  /** A person reads it, and not an agent through a pipe. */
  readonly isOnTerminal: boolean;
  /** It installed only from lockfiles, which the gate has checked. */
  readonly isSettled: boolean;
}

const MAX_ROWS = 8;
const MAX_HOSTS = 4;

/** One line if all went well, and else a line for each package that was kept out. */
export function firewallSummary(
  { ledger, outcomes, locked }: FirewallResult,
  view: SummaryView,
  colours: Palette,
): string {
  const { refused, hidden, vetted, undated, unopenedHosts } = ledger;
  const rank = ({ isWanted, chosen, passedOver }: HiddenVersions): number =>
    isWanted && view.isWanted ? 0 : passedOver[0]?.reason === "malware" ? 1 : chosen ? 2 : 3;
  const rows = [
    ...refused.map((each) => ["refused", spelled(each), reasonOf(each, view)]),
    ...locked.map((each) => [
      "locked",
      spelled(each),
      `known malware [${each.ids.join(", ")}], ${each.isNew ? "now" : "still"} in ${displayPath(each.path, view.cwd)}`,
    ]),
    ...outcomes.toSorted((a, b) => rank(a) - rank(b)).flatMap((outcome) => hiddenRow(outcome, view)),
  ];
  const counts = [
    `vetted ${counted(vetted, "package")}`,
    ...(refused.length > 0 ? [`refused ${refused.length}`] : []),
    ...(hidden.length > 0 ? [`hid ${counted(hidden.length, "version")}`] : []),
  ];
  const isBlocked = refused.length > 0 || view.isWanted || locked.some(({ isNew }) => isNew);
  const blocking = [...refused, ...outcomes.flatMap((each) => (view.isWanted && each.isWanted ? each.passedOver : []))];
  const details = [
    ...columns(rows.slice(0, MAX_ROWS).map((row) => row.map((cell) => printable(redact(cell.slice(0, 300)))))),
    ...(rows.length > MAX_ROWS ? [`… and ${rows.length - MAX_ROWS} more`] : []),
    ...(locked.some(({ isNew }) => isNew)
      ? [
          `What is locked did not pass the firewall, and may have been installed from a cache. Run: ${view.program} doctor`,
        ]
      : []),
    ...(view.isOnTerminal && blocking.length > 0 && blocking.every(({ reason }) => reason === "age")
      ? [`Wait, or if you trust it, put this before the command: ${view.program} guard --min-age 0 --`]
      : []),
    ...(undated.size > 0 ? [`No dates from ${listed(undated)}, so the minimum age was not applied there.`] : []),
    ...(unopenedHosts.size > 0 && !view.isOff ? [`Other hosts, not vetted: ${listed(unopenedHosts)}`] : []),
  ];
  if (view.isOff && details.length === 0) return "";
  const unseen = view.isSettled
    ? "Only the lockfile was checked."
    : "What was installed, if anything, came from elsewhere.";
  const head =
    vetted > 0 ? `${counts.join(", ")}.` : colours.yellow(`vetted nothing: no package came through it. ${unseen}`);
  const label = isBlocked ? `${colours.red("BLOCKED:")} the hermes firewall` : "hermes firewall:";
  return `${[`${label} ${head}`, ...details.map((line) => `  ${line}`)].join("\n")}\n`;
}

function hiddenRow({ passedOver, chosen, isWanted }: HiddenVersions, view: SummaryView): string[][] {
  const first = passedOver.find(({ reason }) => reason === "malware") ?? passedOver[0];
  if (!first) return [];
  const others = passedOver.length > 1 ? ` and ${passedOver.length - 1} more` : "";
  const instead =
    isWanted && view.isWanted ? "; no other version would do" : chosen ? `; ${chosen} was chosen instead` : "";
  return [["hid", spelled(first) + others, reasonOf(first, view) + instead]];
}

function reasonOf(objection: Objection, { now, minAge }: SummaryView): string {
  if (objection.reason === "malware") return `known malware [${objection.ids.join(", ")}]`;
  if (objection.reason === "unverified") return "OSV could not be asked about it";
  return `${timeSince(new Date(objection.published), now)} old, and the minimum age is ${minAge}`;
}

function listed(hosts: ReadonlySet<string>): string {
  const shown = [...hosts].slice(0, MAX_HOSTS).map((host) => printable(host.slice(0, 300)));
  return shown.join(", ") + (hosts.size > MAX_HOSTS ? ` and ${hosts.size - MAX_HOSTS} more` : "");
}

export function firewallJson({ ledger, locked }: FirewallResult, isActive: boolean): string {
  return reportJson({
    active: isActive,
    vetted: ledger.vetted,
    refused: ledger.refused,
    hidden: ledger.hidden,
    locked: locked.map(({ ecosystem, name, version, ids, path }) => ({
      ecosystem,
      name,
      version,
      reason: "malware",
      ids,
      path,
    })),
    undated: [...ledger.undated],
    unopened_hosts: [...ledger.unopenedHosts],
    warnings: [...ledger.warnings].map((warning) => redact(warning)),
  });
}

/** The report of a command that the firewall never saw, with what the gate refused it for, if anything. */
export function unusedFirewallJson(findings: readonly CommandFinding[]): string {
  return reportJson({
    refused: findings.flatMap(({ malware }) => (malware ? [{ ...malware, reason: "malware" }] : [])),
  });
}

function reportJson(fields: object): string {
  const empty = {
    active: false,
    vetted: 0,
    refused: [],
    hidden: [],
    locked: [],
    undated: [],
    unopened_hosts: [],
    warnings: [],
  };
  return printableJson({ schema: 1, ...empty, ...fields }, 2);
}
