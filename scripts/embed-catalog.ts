// Checks catalog/ and turns it into the module that the binary embeds. A mistake there fails the build.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseDocument } from "yaml";
import { writeAtomically } from "../lib/platform/atomic.ts";
import { check } from "../lib/platform/data.ts";
import { causeOf, FormatError } from "../lib/platform/errors.ts";
import { MIB, namesIn, readTextIfPresent } from "../lib/platform/read.ts";
import { type EmbeddedCatalog, type Incident, IncidentSchema } from "../lib/supplychain/advisories/incident.ts";
import { buildIndex } from "../lib/supplychain/advisories/name-index.ts";
import { ECOSYSTEMS } from "../lib/supplychain/package.ts";

const CATALOG = join(import.meta.dir, "../catalog");
const LIBRARY = join(import.meta.dir, "../lib/supplychain");
const OUTPUT = join(LIBRARY, "advisories/_catalog.generated.ts");

function main(): void {
  const files = namesIn(CATALOG).flatMap((name) =>
    name.endsWith(".md") || name.startsWith(".") ? [] : [join(CATALOG, name)],
  );
  // The index holds names and versions as each ecosystem spells them.
  const code = ["package.ts", "advisories/incident.ts", "advisories/name-index.ts", "../platform/bloom.ts"]
    .concat([...new Bun.Glob("ecosystems/**/*.ts").scanSync(LIBRARY)].sort())
    .map((name) => join(LIBRARY, name));
  const inputs = [...files, import.meta.path, ...code];
  const digest = Bun.SHA256.hash(inputs.map((path) => basename(path) + readFileSync(path, "utf8")).join("\0"), "hex");
  const header = `// Written by scripts/embed-catalog.ts from inputs with the digest ${digest}.\n`;
  if (readTextIfPresent(OUTPUT, 64 * MIB)?.startsWith(header)) return;
  const module = `import type { EmbeddedCatalog } from "./incident.ts";
export const EMBEDDED: EmbeddedCatalog = ${JSON.stringify(embed(files.map(readIncident)))};\n`;
  writeAtomically(OUTPUT, header + module, 0o644);
}

/** Packs incidents into the form that a Catalog is built from. */
export function embed(unsorted: readonly Incident[]): EmbeddedCatalog {
  const incidents = unsorted.toSorted((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const names = incidents.flatMap(({ packages }, position) =>
    ECOSYSTEMS.flatMap((ecosystem) =>
      Object.entries(packages[ecosystem] ?? {}).map(([name, versions]) => ({ ecosystem, name, versions, position })),
    ),
  );
  return {
    updated: incidents.at(-1)?.date ?? "",
    incidents: incidents.map((incident) => JSON.stringify(incident)),
    indicators: JSON.stringify(
      incidents.flatMap(({ id, indicators, ambiguous }) =>
        indicators.map((path) => ({ path, incident: id, isAmbiguous: ambiguous.includes(path) })),
      ),
    ),
    index: buildIndex(names),
  };
}

/** Reads and checks one catalog file. */
export function readIncident(path: string): Incident {
  try {
    const document = parseDocument(readFileSync(path, "utf8"));
    if (document.errors[0]) throw document.errors[0];
    const incident = check(IncidentSchema, document.toJS());
    if (basename(path) !== `${incident.id}.yaml`) throw new FormatError(`should be named ${incident.id}.yaml`);
    const names = Object.values(incident.packages).flatMap((packages) => Object.keys(packages));
    const stray = Object.values(incident.aliases)
      .flat()
      .find((name) => !names.includes(name));
    if (stray) throw new FormatError(`an alias names ${stray}, which is not among the packages`);
    const unlisted = incident.ambiguous.find((name) => !incident.indicators.includes(name));
    if (unlisted) throw new FormatError(`ambiguous has ${unlisted}, which is not among the indicators`);
    return incident;
  } catch (error) {
    throw new FormatError(`${path}: ${causeOf(error)}`);
  }
}

if (import.meta.main) {
  try {
    main();
  } catch (error) {
    console.error(causeOf(error));
    process.exit(2);
  }
}
