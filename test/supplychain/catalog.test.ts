import { expect, test } from "bun:test";
import { findHome } from "../../lib/config/home.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { runDoctor } from "../../lib/doctor/run.ts";
import { BUILT_IN_CATALOG } from "../../lib/supplychain/advisories/built-in.ts";
import { Catalog, packagesOf } from "../../lib/supplychain/advisories/catalog.ts";
import { AdvisorySources } from "../../lib/supplychain/sources.ts";
import { embed, readIncident } from "../../scripts/embed-catalog.ts";
import { Machine, ROOT } from "../support/machine.ts";

const idsFor = (ecosystem, name, version, origin = "registry") =>
  BUILT_IN_CATALOG.advisoriesFor({ ecosystem, name, version, origin }).map(({ id }) => id);

test("every listed release matches its incident, and only from a registry", () => {
  const rows = BUILT_IN_CATALOG.incidents().flatMap((incident) =>
    packagesOf(incident).map((listed) => ({ ...listed, id: incident.id })),
  );
  expect(rows.length).toBeGreaterThanOrEqual(7157);
  expect(rows.filter(({ ecosystem, name, version, id }) => !idsFor(ecosystem, name, version).includes(id))).toEqual([]);
  expect(rows.flatMap(({ ecosystem, name, version }) => idsFor(ecosystem, name, version, "git"))).toEqual([]);
});

test.each([
  ["PyPI", "Guardrails_AI", "0.10.1", true],
  ["PyPI", "ctx", "0.1.2.post1", true],
  ["PyPI", "mistralai", "v2.04.6.0+cpu", true],
  ["PyPI", "mistralai", "2.4.6rc1", false],
  ["PyPI", "mistralai", "2.4.60", false],
  ["PyPI", "mistralai", null, false],
  ["PyPI", "chalk", "5.6.1", false],
  ["npm", "chalk", "v5.6.1+build", true],
  ["npm", "chalk", "5.6.1-beta", false],
  ["npm", "flatmap-stream", null, true],
  ["npm", "constructor", "1.0.0", false],
  ["Go", "github.com/shopsprint/decimal", "v1.3.3", true],
  ["GitHub Actions", "TJ-actions/changed-files", "0E58ED8671D6B60D0890C21B07F8835ACE038E67", true],
  ["GitHub Actions", "tj-actions/changed-files", "v45", false],
])("%s %s %s matches: %p", (ecosystem, name, version, matches) => {
  expect(idsFor(ecosystem, name, version).length > 0).toBe(matches);
});

test.each([
  ['["3.3.1", "5.0.0"]', "[3.3]", "quoted versions"],
  ['"3.3.1"', '"^3.3.1"', "packages.npm.is"],
  ["severity: critical", "severity: dire", "severity"],
  ['["is"]', '["isnt"]', "an alias names isnt"],
  ["id: is-2025-07", "id: was-2025-07", "should be named"],
  ["indicators:", "indicator:", "indicator"],
])("a catalog file with %s changed to %s fails the build", (from, to, message) => {
  const machine = new Machine();
  machine.write({ "is-2025-07.yaml": machine.read(`${ROOT}/catalog/is-2025-07.yaml`).replace(from, to) });
  expect(() => readIncident(machine.path("is-2025-07.yaml"))).toThrow(message);
});

test("doctor uses the catalog that it is given, and no other", async () => {
  const machine = new Machine();
  const dependencies = { "made-up": "1.0.0", chalk: "5.6.1" };
  machine.write({ "package.json": JSON.stringify({ dependencies }), "made-up-payload.js": "" });
  const incident = {
    ...readIncident(`${ROOT}/catalog/is-2025-07.yaml`),
    id: "made-up-2026-01",
    indicators: ["made-up-payload.js"],
    packages: { npm: { "made-up": ["1.0.0"] } },
  };
  const { env, project: cwd } = machine;
  const home = findHome(env, cwd);
  const { settings } = await loadConfig(home, env);
  const sources = new AdvisorySources(home, settings, new Catalog(embed([incident])));
  const silent = { onFolder() {}, onRevision() {}, onEnd() {}, warn() {} };
  const host = { home, env, cwd, settings, now: new Date(), uid: undefined };
  const { report } = await runDoctor(["."], host, { ...silent, sources, strict: false });
  expect(report.findings.map(({ kind, id }) => `${kind} ${id}`)).toEqual([
    "package made-up-2026-01",
    "indicator made-up-2026-01",
  ]);
});
