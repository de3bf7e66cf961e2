import { requireIncidents } from "../lib/doctor/mod.ts";
import { columns, type Palette, palette, printableJson, wrapped } from "../lib/platform/mod.ts";
import { allIncidents, CATALOG, type Incident, packagesOf } from "../lib/supplychain/mod.ts";
import { type Command, defineCommand, EXIT, type Group, JSON_FLAG } from "./_command.ts";
import { print, STDOUT, wantsColour } from "./_output.ts";

const list: Command = defineCommand({
  description: "List the incidents in the catalog, newest first",
  flags: JSON_FLAG,
  examples: ["advisories list"],
  run({ flags }) {
    const incidents = allIncidents().reverse();
    if (flags.json)
      print(printableJson({ schema: 1, updated: CATALOG.updated, advisories: incidents.map(incidentJson) }, 2));
    else print(columns(incidents.map(({ id, date, severity, title }) => [id, date, severity, title])).join("\n"));
    return EXIT.ok;
  },
});

const show: Command = defineCommand({
  description: "Show one incident, with its packages and what to do",
  operands: { ID: "An incident's id, or one of its MAL, GHSA, PYSEC or CVE ids" },
  flags: JSON_FLAG,
  examples: ["advisories show shai-hulud-2026-05", "advisories show MAL-2025-46969 --json"],
  run({ flags, operands: [id = ""] }, { env }) {
    const incidents = requireIncidents(id);
    const colours = palette(wantsColour(STDOUT, env));
    if (flags.json) print(printableJson({ schema: 1, advisories: incidents.map(incidentJson) }, 2));
    else print(incidents.map((incident) => incidentText(incident, colours)).join("\n\n"));
    return EXIT.ok;
  },
});

export const advisories: Group = {
  description: "Browse the advisories that doctor checks against",
  commands: { list: () => list, show: () => show },
  examples: [...list.examples, ...show.examples],
};

function incidentJson(incident: Incident): object {
  const packages = packagesOf(incident).map(({ ecosystem, name, version }) => ({ ecosystem, name, version }));
  return { ...incident, aliases: Object.keys(incident.aliases), packages };
}

function incidentText(incident: Incident, { bold }: Palette): string {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", bold(title), ...lines] : [];
  const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
  const packages = Object.entries(incident.packages).flatMap(([ecosystem, table]) =>
    Object.entries(table).map(([name, versions]) => [
      ecosystem,
      name,
      versions === "all" ? "every version" : versions.join(" "),
    ]),
  );
  return [
    bold(incident.title),
    `${incident.id}, ${incident.severity}, ${incident.date}`,
    "",
    ...wrapped(incident.summary),
    ...section(
      "What to do",
      incident.remediation.flatMap((step, index) => wrapped(step, `  ${index + 1}. `)),
    ),
    ...section("Also known as", indented(Object.keys(incident.aliases))),
    ...section("Files that it leaves behind", indented(incident.indicators)),
    ...section("References", indented(incident.references)),
    ...section(
      "Packages",
      indented(packages.length > 0 ? columns(packages) : ["None can be told from a clean release by its version."]),
    ),
  ].join("\n");
}
