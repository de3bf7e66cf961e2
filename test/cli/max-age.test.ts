import { expect, test } from "bun:test";
import { gapLines, sourceLine } from "../../lib/doctor/report/sources.ts";
import { FEED } from "../../lib/setup/_feed.ts";
import { Machine } from "../support/machine.ts";
import { exportOf, osvApi, record } from "../support/osv.ts";
import { BAD_LOCK, Repository } from "../support/repository.ts";
import { packageLock } from "../support/samples.ts";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000 - 60_000).toISOString();
const NPM = { "package-lock.json": packageLock("ms@2.1.3") };
const PYPI = { "api/requirements.txt": "six==1.16.0\n" };
const limit = (span: string) => `security:\n  max_advisory_age: ${span}\n`;

/** Imports, just now, an archive for each ecosystem whose data is so many days old. */
async function withFeed(machine: Machine, ages: Record<string, number>) {
  for (const [ecosystem, days] of Object.entries(ages)) {
    const made = record(`MAL-2026-${days}`, `${ecosystem}:made-up`, { modified: daysAgo(days) });
    machine.write({ "~/all.zip": exportOf(made) });
    expect((await machine.hermes(["advisories", "update", "--from", machine.path("~/all.zip")])).code).toBe(0);
  }
  return machine;
}

test("the age is the data's, and neither a fresh ecosystem nor a team advisory hides a stale one", async () => {
  const team = { "~/.hermes/advisories/a.json": record("ACME-1", "PyPI:other", { modified: daysAgo(0) }) };
  const machine = await withFeed(new Machine({ ...NPM, ...PYPI, ...team }), { npm: 1, PyPI: 30 });
  const { code, json } = await machine.hermes("doctor . --max-age 7d --json");
  expect([code, json().status, json().problems.map(({ message }) => message)]).toEqual([
    3,
    "incomplete",
    ["the advisories for PyPI are 30 days old, but --max-age allows 7d. Run hermes advisories update"],
  ]);
  for (const format of ["text", "sarif", "github", "markdown"])
    expect(await machine.hermes(`doctor . --max-age 7d --format ${format}`)).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("for PyPI are 30 days old"),
    });
  for (const args of ["package-lock.json --max-age 7d", ". --max-age 31d", ". --max-age 0", "."])
    expect((await machine.hermes(`doctor ${args}`)).code).toBe(0);
});

test("without a feed the catalog's date counts, findings still win, and a bad span is misuse", async () => {
  const machine = new Machine({ ...NPM, "bad/package-lock.json": BAD_LOCK, "empty/a": "" });
  expect(await machine.hermes("doctor package-lock.json --max-age 1s")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("(the catalog alone)"),
  });
  const found = await machine.hermes("doctor bad --max-age 1s --json");
  expect([found.code, found.json().problems.length]).toEqual([1, 1]);
  expect((await machine.hermes("doctor empty --max-age 1s")).code).toBe(0);
  for (const span of ["7", "soon", "", "-1d"])
    expect((await machine.hermes(`doctor . --max-age=${span}`)).code).toBe(2);
});

test("a full answer from live OSV is fresh, and an outage is not", async () => {
  using osv = osvApi();
  const machine = new Machine(NPM);
  const { code, stdout } = await machine.hermes("doctor . --online --max-age 1s", { env: osv.env });
  expect([code, stdout]).toEqual([0, expect.not.stringContaining("famous")]);
  expect((await machine.hermes("doctor . --online --max-age 1s")).stdout).toContain("--max-age allows 1s");
});

test("the flag overrides the user's setting, and only tightens the administrator's", async () => {
  const machine = await withFeed(new Machine({ ...NPM, "~/.hermes/config.yaml": limit("2d") }), { npm: 5 });
  expect((await machine.hermes("doctor .")).stdout).toContain("security.max_advisory_age allows 2d");
  expect((await machine.hermes("doctor . --max-age 0")).code).toBe(0);
  machine.write({ "~/managed/config.yaml": limit("3d") });
  for (const span of ["0", "9d"])
    expect(await machine.hermes(`doctor . --max-age ${span}`)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("your administrator"),
    });
  for (const pinned of ["9d", "0"]) {
    machine.write({ "~/managed/config.yaml": limit(pinned) });
    expect(await machine.hermes("doctor . --max-age 1d")).toMatchObject({ code: 3, stderr: "" });
  }
});

test("the setting holds for mcp check and for staged packages, and for nothing that has none", async () => {
  const repository = await Repository.create({ "AGENTS.md": "Be brief.\n", "~/.hermes/config.yaml": limit("1s") });
  await repository.git("add .");
  for (const command of ["doctor --staged", "scan context"]) expect((await repository.hermes(command)).code).toBe(0);
  repository.write({ ...NPM, ".mcp.json": { mcpServers: { demo: { command: "npx", args: ["demo@1.0.0"] } } } });
  await repository.git("add package-lock.json");
  for (const command of ["doctor --staged", "mcp check"]) expect((await repository.hermes(command)).code).toBe(3);
  expect(await repository.hermes("doctor --staged --max-age 0")).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("famous"),
  });
});

test("a report says in one line where only the famous incidents were checked", async () => {
  const machine = new Machine({ ...NPM, ...PYPI });
  const said = async (args: string) => (await machine.hermes(args)).stdout.match(/^.*famous.*$/gm);
  expect(await said("doctor .")).toEqual([
    "Only the famous incidents were checked. To add all that OSV knows: hermes advisories update",
  ]);
  expect(await said("scan context --format markdown")).toBeNull();
  await withFeed(machine, { npm: 1 });
  expect(await said("doctor . --format markdown")).toEqual([
    "For PyPI, only the famous incidents were checked. To add all that OSV knows: `hermes advisories update`",
  ]);
  expect((await machine.hermes("doctor . --json")).json().coverage).toMatchObject([
    { ecosystem: "npm", source: "osv-feed", updated: daysAgo(1).slice(0, 10) },
    { ecosystem: "PyPI", source: "catalog" },
  ]);
  expect(await said("doctor package-lock.json")).toBeNull();
});

test("old data that was fetched today draws doctor's warning, and status shows both ages", async () => {
  const machine = await withFeed(new Machine(), { npm: 30 });
  expect((await machine.hermes("doctor --json")).json().findings).toContainEqual(
    expect.objectContaining({ id: "posture.stale-feed", detail: "has data that is 30 days old" }),
  );
  expect((await machine.hermes("status --json")).json().protections.at(-1)).toMatchObject({
    state: "on",
    detail: "1 record, fetched today, data from 30 days ago",
  });
});

test("a built-in snapshot is named as one, and once it is old a report says what it misses", async () => {
  const snapshot = { name: "osv-feed", updated: "2026-06-01", records: 2 };
  const now = new Date("2026-07-01");
  expect(sourceLine(snapshot, now)).toContain("30 days old (the built-in snapshot)");
  expect(await FEED.check({ now, sources: async () => ({ problems: [], ages: [snapshot] }) })).toMatchObject({
    state: "off",
    detail: "only the built-in snapshot: 2 records, data from 30 days ago",
  });
  const linesOn = (day: Date) => gapLines({ sources: [snapshot], coverage: [] }, { now: day, program: "hermes" });
  expect([linesOn(new Date("2026-06-02")), linesOn(now)]).toEqual([[], [expect.stringContaining("after 2026-06-01")]]);
});
