import { expect, test } from "bun:test";
import { findHome } from "../../lib/config/home.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { HttpClient } from "../../lib/net/http/client.ts";
import { askOsv } from "../../lib/supplychain/osv/live.ts";
import { packageFromPurl } from "../../lib/supplychain/purl.ts";
import { urlGuard } from "../support/guards.ts";
import { Machine } from "../support/machine.ts";
import { osvApi, record } from "../support/osv.ts";

/** The ids that live OSV gives for a package that is about to be run. */
async function idsFor(machine: Machine, osv, purl: string) {
  const env = { ...machine.env, ...osv.env };
  const home = findHome(env, machine.project);
  const client = async () => new HttpClient(await urlGuard(machine), false);
  const setting = { config: await loadConfig(home, env), home, env, now: new Date(), client, purpose: "preflight" };
  const { records, outages } = await askOsv([packageFromPurl(purl)], setting);
  expect(outages).toEqual([]);
  return [...records.values()].flat().map(({ id }) => id);
}

test.each([
  ["pkg:nuget/demo.core@1.0", "NuGet:Demo.Core@1.0.0", true],
  ["pkg:nuget/Demo.Core@1.0.0", "NuGet:demo.core@1.0.0.0", true],
  ["pkg:nuget/Demo.Core@1.0.1", "NuGet:Demo.Core@1.0.0", false],
  ["pkg:maven/org.example/demo@1.0.0", "Maven:org.example:demo@1.0", true],
  ["pkg:maven/org.example/demo@1.0-rc1", "Maven:org.example:demo@1.0", false],
  ["pkg:composer/Acme/Demo@1.0.0", "Packagist:acme/demo@1.0.0", true],
  ["pkg:vscode-extension/acme/demo-tool@1.0.0", "VSCode:Acme.demo-tool@1.0.0", true],
  ["pkg:npm/Demo@1.0.0", "demo@1.0.0", false],
])("%s is named by a live record for %s: %p", async (purl, spec, isNamed) => {
  using osv = osvApi([record("MAL-2026-1", spec)]);
  expect(await idsFor(new Machine(), osv, purl)).toEqual(isNamed ? ["MAL-2026-1"] : []);
});

test("an answer is reused only for the spelling that it was given for", async () => {
  using osv = osvApi([record("MAL-2026-1", "NuGet:DemoCore@1.0.0")]);
  const machine = new Machine();
  expect(await idsFor(machine, osv, "pkg:nuget/democore@1.0.0")).toEqual([]);
  expect(await idsFor(machine, osv, "pkg:nuget/DemoCore@1.0.0")).toEqual(["MAL-2026-1"]);
  expect(await idsFor(machine, osv, "pkg:nuget/DemoCore@1.0")).toEqual(["MAL-2026-1"]);
  expect(osv.queries.map((query) => query.package.name).sort()).toEqual(["DemoCore", "Democore", "democore"]);
});
