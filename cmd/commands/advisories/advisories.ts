import { requireKnown } from "../../../lib/doctor/acks/validate.ts";
import { sourceLine } from "../../../lib/doctor/report/sources.ts";
import { columns, wrapped } from "../../../lib/platform/prose.ts";
import { type Palette, palette, printable, printableJson } from "../../../lib/platform/terminal.ts";
import { BUILT_IN_CATALOG } from "../../../lib/supplychain/advisories/built-in.ts";
import { packagesOf } from "../../../lib/supplychain/advisories/catalog.ts";
import type { Incident } from "../../../lib/supplychain/advisories/incident.ts";
import { extentOf } from "../../../lib/supplychain/osv/affects.ts";
import { gistOf } from "../../../lib/supplychain/osv/compact.ts";
import { pageOf, type SourcedRecord } from "../../../lib/supplychain/osv/merge.ts";
import { guidanceOf, type OsvRecord } from "../../../lib/supplychain/osv/record.ts";
import { SOURCE_TITLES } from "../../../lib/supplychain/sources.ts";
import { type Command, defineCommand, EXIT, type Group, JSON_FLAG } from "../../cli/command.ts";
import { print, STDOUT, wantsColour } from "../../cli/output.ts";
import { sourcesFor } from "../../cli/sources.ts";

const list: Command = defineCommand({
  description: "List your team's advisories and the catalog's incidents, newest first, and the age of each source",
  flags: JSON_FLAG,
  examples: ["advisories list"],
  async run({ flags }, context) {
    const sources = await sourcesFor(context);
    const incidents = sources.catalog.incidents().reverse();
    const team = sources.teamRecords.map((record) => ({ record, source: "team" }));
    if (flags.json) {
      const advisories = [...team.map(recordJson), ...incidents.map(incidentJson)];
      print(printableJson({ schema: 1, updated: sources.catalog.updated, advisories, sources: sources.ages }, 2));
    } else {
      const rows = [
        ...team.map(({ record }) =>
          [record.id, record.modified?.slice(0, 10) ?? "", "team", titleOf(record)].map(printable),
        ),
        ...incidents.map(({ id, date, severity, title }) => [id, date, severity, title]),
      ];
      print(columns(rows).join("\n"));
      const others = sources.ages.filter(({ name }) => name !== "catalog");
      if (others.length > 0) print(others.map((age) => `\nAdvisories: ${sourceLine(age, context.now)}`).join(""));
    }
    for (const { path, message } of sources.problems) context.messages.warn(`${path}: ${message}`);
    return EXIT.ok;
  },
});

const show: Command = defineCommand({
  description: "Show one advisory, with its packages and what to do",
  operands: { ID: "An incident's id, a MAL, GHSA, PYSEC or CVE id, or one of your team's" },
  choices: () => BUILT_IN_CATALOG.incidents().map(({ id }) => id),
  flags: JSON_FLAG,
  examples: ["advisories show shai-hulud-2026-05", "advisories show MAL-2025-46969 --json"],
  async run({ flags, operands: [id = ""] }, context) {
    const { incidents, records } = await requireKnown(id, await sourcesFor(context));
    const colours = palette(wantsColour(STDOUT, context.env));
    if (flags.json) {
      print(printableJson({ schema: 1, advisories: [...incidents.map(incidentJson), ...records.map(recordJson)] }, 2));
    } else {
      const pages = [
        ...incidents.map((each) => incidentText(each, colours)),
        ...records.map((each) => recordText(each, colours)),
      ];
      print(pages.join("\n\n"));
    }
    return EXIT.ok;
  },
});

export const advisories: Group = {
  description: "Browse, add and update the advisories that hermes checks against",
  commands: {
    list: () => list,
    show: () => show,
    add: async () => (await import("./_add.ts")).add,
    remove: async () => (await import("./_remove.ts")).remove,
    update: async () => (await import("./_update.ts")).update,
    export: async () => (await import("./_export.ts")).exportCommand,
  },
  examples: [...list.examples, ...show.examples, "advisories add list.txt --ecosystem npm", "advisories update"],
};

function incidentJson(incident: Incident): object {
  const packages = packagesOf(incident).map(({ ecosystem, name, version }) => ({ ecosystem, name, version }));
  return { ...incident, aliases: Object.keys(incident.aliases), packages, source: "catalog" };
}

function section(bold: Palette["bold"], title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ["", bold(title), ...lines] : [];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${printable(line)}`);
}

function numbered(steps: readonly string[]): string[] {
  return steps.flatMap((step, index) => wrapped(printable(step), `  ${index + 1}. `));
}

function incidentText(incident: Incident, { bold }: Palette): string {
  const packages = Object.entries(incident.packages).flatMap(([ecosystem, table]) =>
    Object.entries(table).map(([name, versions]) => [
      ecosystem,
      name,
      versions === "all" ? "every version" : versions.join(" "),
    ]),
  );
  const listed = packages.length > 0 ? columns(packages) : ["None can be told from a clean release by its version."];
  return [
    bold(incident.title),
    `${incident.id}, ${incident.severity}, ${incident.date}`,
    "",
    ...wrapped(incident.summary),
    ...section(bold, "What to do", numbered(incident.remediation)),
    ...section(bold, "Also known as", indented(Object.keys(incident.aliases))),
    ...section(bold, "Files that it leaves behind", indented(incident.indicators)),
    ...section(bold, "References", indented(incident.references)),
    ...section(bold, "Packages", indented(listed)),
  ].join("\n");
}

function titleOf({ id, summary }: OsvRecord): string {
  return summary?.slice(0, 200) ?? id;
}

function rowsOf({ affected }: OsvRecord): { ecosystem: string; name: string; affected: string }[] {
  return affected.flatMap((entry) => (entry.package ? [{ ...entry.package, affected: extentOf([entry]) }] : []));
}

function linksOf(record: OsvRecord): string[] {
  return [...pageOf(record), ...record.references.map(({ url }) => url)];
}

function recordJson({ record, source }: SourcedRecord): object {
  const { id, aliases, modified } = record;
  const [title, summary] = [titleOf(record), gistOf(record, 2000)];
  return {
    id,
    aliases,
    title,
    summary,
    date: modified?.slice(0, 10),
    packages: rowsOf(record),
    ...guidanceOf(record),
    references: linksOf(record),
    source,
  };
}

function recordText({ record, source }: SourcedRecord, { bold }: Palette): string {
  const summary = printable(gistOf(record, 2000));
  const { remediation, indicators } = guidanceOf(record);
  return [
    bold(printable(titleOf(record))),
    printable([record.id, `from ${SOURCE_TITLES[source]}`, record.modified?.slice(0, 10)].filter(Boolean).join(", ")),
    ...(summary ? ["", ...wrapped(summary, "  ")] : []),
    ...section(bold, "What to do", numbered(remediation)),
    ...section(bold, "Also known as", indented(record.aliases)),
    ...section(bold, "Files that it leaves behind", indented(indicators)),
    ...section(bold, "References", indented(linksOf(record))),
    ...section(bold, "Packages", indented(columns(rowsOf(record).map(Object.values)))),
  ].join("\n");
}
