import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { serve } from "../support/network.ts";
import { exportOf, osvExport, record } from "../support/osv.ts";
import { packageLock } from "../support/samples.ts";
import { cosignKey } from "../support/signing.ts";
import { testWith } from "../support/tools.ts";

const ONLINE = { env: { HERMES_OFFLINE: "0" } };
const LATER = { modified: "2026-07-01T00:00:00Z" };

/** A snapshot from a machine that has these OSV records and team advisories. */
async function snapshotOf(records: object[], team: object[] = []) {
  const machine = new Machine({ "all.zip": exportOf(...records), "~/.hermes/advisories/own.json": team });
  if (records.length > 0) await machine.hermes("advisories update --from all.zip");
  expect(await machine.hermes("advisories export -o out")).toMatchObject({ code: 0 });
  return readFileSync(machine.path("out"));
}

function project(files = {}) {
  return new Machine({ "package-lock.json": packageLock("demo-a@1.0.0", "demo-b@2.0.0", "demo-c@3.0.0"), ...files });
}

async function found(machine: Machine) {
  return (await machine.hermes("doctor . --json")).json().findings.map(({ id }) => id);
}

test("a snapshot gives another machine the same findings, of the same age", async () => {
  const records = [
    record("MAL-2026-1", "demo-a", { aliases: ["GHSA-aaaa-bbbb-cccc"], details: "It reads tokens." }),
    record("MAL-2026-2", "demo-b@2.0.0,2.0.1", { references: [{ url: "https://blog.example/b" }] }),
  ];
  const team = [record("ACME-1", "demo-c@3.0.0")];
  const source = project({ "all.zip": exportOf(...records), "~/.hermes/advisories/own.json": team });
  await source.hermes("advisories update --from all.zip");
  const machine = project({ "passed-on": await snapshotOf(records, team) });
  expect((await machine.hermes("advisories update --from passed-on")).stdout).toMatch(/team advisories +1 record/);
  const [there, here] = await Promise.all(
    [source, machine].map(async (each) => (await each.hermes("doctor .")).stdout),
  );
  expect(here).toBe(there);
  expect(here).toContain("OSV feed of 2026-06-01");
  expect(await found(machine)).toHaveLength(3);
});

test("a cut, altered, later or older snapshot changes nothing, and the error says why", async () => {
  const newer = await snapshotOf([record("MAL-2026-1", "demo-a", LATER)]);
  const older = await snapshotOf([record("MAL-2026-2", "demo-b")]);
  const machine = project({ newer });
  await machine.hermes("advisories update --from newer");
  const before = machine.read("~/.hermes/osv/feed.db");
  for (const [bytes, cause] of [
    [newer.subarray(0, -5), "cut short or damaged"],
    [newer.subarray(0, 30), "cut short or damaged"],
    [Buffer.concat([newer.subarray(0, -1), Buffer.of(newer.at(-1) ^ 1)]), "cut short or damaged"],
    ["hermes-snapshot 2 0\n", "upgrade hermes"],
    [older, "older than the installed one: its npm records are of 2026-06-01"],
  ]) {
    const { code, stderr } = await machine.write({ next: bytes }).hermes("advisories update --from next");
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`next: .*${cause}.*was not changed`))]);
    expect(machine.read("~/.hermes/osv/feed.db")).toBe(before);
  }
  await machine.hermes("advisories update --from next --force");
  expect(await found(machine)).toEqual(["MAL-2026-2"]);
});

test("a snapshot replaces its own ecosystems and the last one's team advisories, and leaves the rest", async () => {
  const first = await snapshotOf([], [record("ACME-1", "demo-b")]);
  const machine = project({
    "all.zip": exportOf(record("MAL-2026-1", "demo-a")),
    first,
    third: await snapshotOf([], [record("ACME-3", "demo-b")]),
    second: await snapshotOf([record("MAL-2026-4", "PyPI:demo-py")], [record("ACME-2", "demo-c")]),
  });
  for (const from of ["all.zip", "first"]) await machine.hermes(`advisories update --from ${from}`);
  expect((await found(machine)).sort()).toEqual(["ACME-1", "MAL-2026-1"]);
  await machine.hermes("advisories update --from second");
  expect((await found(machine)).sort()).toEqual(["ACME-1", "ACME-2", "MAL-2026-1"]);
  expect((await machine.hermes("advisories update --from third")).stderr).toContain("no longer count: ACME-1");
  expect((await found(machine)).sort()).toEqual(["ACME-2", "ACME-3", "MAL-2026-1"]);
  expect((await machine.hermes("advisories update --from first")).stderr).toContain("older than the installed one");
});

test("an id that is both in a snapshot and in a file hides neither", async () => {
  const machine = project({
    "~/.hermes/advisories/own.json": [record("INC-1", "demo-a"), record("INC-2", "demo-a")],
    "list.txt": "npm:demo-c@3.0.0",
    theirs: await snapshotOf(
      [],
      [record("INC-1", "demo-b", LATER), record("INC-2", "demo-b", { ...LATER, withdrawn: LATER.modified })],
    ),
  });
  await machine.hermes("advisories update --from theirs");
  expect((await found(machine)).sort()).toEqual(["INC-1", "INC-1", "INC-2"]);
  await machine.hermes("advisories add list.txt --id INC-1");
  expect((await found(machine)).sort()).toEqual(["INC-1", "INC-1", "INC-1", "INC-2"]);
  expect((await machine.hermes("advisories remove INC-1")).stderr).toContain("came in a snapshot");
});

test("nothing is exported from nothing, or from a source that cannot be read", async () => {
  expect(await project().hermes("advisories export -o out")).toMatchObject({ code: 1 });
  const machine = project({ "~/.hermes/advisories/a.json": record("ACME-1", "demo-a"), "~/.hermes/osv/feed.db": "x" });
  expect((await machine.hermes("advisories export -o out")).stderr).toContain("Nothing was exported");
});

testWith(["cosign"], "declared snapshots are fetched under their signature, in place of OSV's export", async () => {
  const [own, other] = await Promise.all([cosignKey(), cosignKey()]);
  const served = {};
  using server = serve(({ url }) => new Response(served[new URL(url).pathname]));
  using mirror = osvExport([record("MAL-2026-3", "demo-c")]);
  const [url, bundle] = ["/snapshot", "/bundle"].map((path) => server.url("127.0.0.1", path));
  const security = { osv: { export_url: mirror.url }, advisory_snapshots: [{ url, bundle, key: own.publicKey }] };
  const machine = project({ "~/.hermes/config.yaml": { security } });
  const update = async (snapshot: Buffer, key = own) => {
    Object.assign(served, { "/snapshot": snapshot, "/bundle": await key.bundleFor(snapshot) });
    return machine.hermes("advisories update", ONLINE);
  };
  const older = await snapshotOf([record("MAL-2026-2", "demo-b")]);
  const newer = await snapshotOf([record("MAL-2026-1", "demo-a", LATER)]);
  expect((await update(newer)).code).toBe(0);
  expect((await update(newer)).code).toBe(0);
  expect((await update(older, other)).stderr).toContain("the signature was rejected");
  expect((await update(older)).stderr).toContain("older than the installed one");
  expect(await found(machine)).toEqual(["MAL-2026-1"]);
  expect(mirror.paths).toEqual([]);

  // One of team advisories alone does not stand in for the export.
  expect((await update(await snapshotOf([], [record("ACME-1", "demo-b")]))).code).toBe(0);
  expect((await found(machine)).sort()).toEqual(["ACME-1", "MAL-2026-3"]);

  // A feed that is ahead in one ecosystem still takes the others.
  machine.write({ "py.zip": exportOf(record("MAL-2026-5", "PyPI:demo-py", LATER)) });
  await machine.hermes("advisories update --from py.zip");
  const mixed = await snapshotOf([record("MAL-2026-1", "demo-a", LATER), record("MAL-2026-6", "PyPI:demo-old")]);
  expect((await update(mixed)).stderr).toContain("records for PyPI were left out");
  expect(await found(machine)).toEqual(["MAL-2026-1"]);
  expect((await machine.hermes("check package pkg:pypi/demo-py@1.0")).code).toBe(1);
});
