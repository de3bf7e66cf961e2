import { expect, test } from "bun:test";
import { Machine } from "../support/machine.ts";
import { exportOf, record } from "../support/osv.ts";

const RANGE = { type: "ECOSYSTEM", events: [{ introduced: "2.0-beta1" }, { fixed: "2.10" }] };
const RECORDS = [
  record("MAL-2026-1", "Maven:org.example:demo@1.0"),
  record("MAL-2026-2", "NuGet:Demo.Core@1.0.0-RC1"),
  { id: "MAL-2026-3", affected: [{ package: { ecosystem: "Maven", name: "org.example:demo" }, ranges: [RANGE] }] },
];
const EXITS = {
  "pkg:maven/org.example/demo@1.0.0.Final?type=jar": 1,
  "pkg:maven/org.example/demo@2.9": 1,
  "pkg:maven/org.example/demo@2.10.0": 0,
  "pkg:maven/org.other/demo@1.0": 0,
  "pkg:nuget/demo.core@1.0-rc1": 1,
  "pkg:nuget/Demo.Core@1.0.0": 0,
};

test.each(["feed", "team"])("Maven's and NuGet's records count from the %s", async (source) => {
  const machine = new Machine(
    source === "feed"
      ? { "all.zip": exportOf(...RECORDS) }
      : { "~/.hermes/advisories/a.json": JSON.stringify(RECORDS) },
  );
  if (source === "feed") await machine.hermes("advisories update --from all.zip");
  for (const [purl, code] of Object.entries(EXITS))
    expect([purl, (await machine.hermes(["check", "package", purl])).code]).toEqual([purl, code]);
});

test.each([
  ["Maven:org.example:demo@1.0", 0],
  ["NuGet:D\u0435mo@1.0", 0],
  ["Maven:demo@1.0", 3],
  ["Maven:org.example:demo:1.0", 3],
  ["Maven:org.example:demo@[1.0]", 3],
  ["NuGet:Demo@latest", 3],
  ["npm:org.example:demo@1.0.0", 3],
])("with a team advisory for %s, a scan exits %d", async (spec, code) => {
  const machine = new Machine({
    "requirements.txt": "demo==1.0\n",
    "~/.hermes/advisories/a.json": record("ACME-1", spec),
  });
  expect((await machine.hermes("doctor .")).code).toBe(code);
});
