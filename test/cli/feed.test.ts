import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { HERMES, Machine, ROOT } from "../support/machine.ts";
import { stalled } from "../support/network.ts";
import { exportOf, osvExport, record } from "../support/osv.ts";
import { zip } from "../support/registries.ts";
import { packageLock } from "../support/samples.ts";
import { testWith, tool } from "../support/tools.ts";

const ONLINE = { env: { HERMES_OFFLINE: "0" } };
const LATER = { modified: "2026-07-01T00:00:00Z" };

function project(files = {}) {
  return new Machine({ "package-lock.json": packageLock("demo-a@1.0.0", "demo-b@2.0.0", "demo-c@3.0.0"), ...files });
}

async function found(machine: Machine) {
  return (await machine.hermes("doctor . --json")).json().findings.map(({ id, package: { name } }) => `${id} ${name}`);
}

test("a feed from an archive holds malware only, and the report names it, its age and the range", async () => {
  const machine = project({
    "all.zip": exportOf(
      record("MAL-2026-1", "demo-a"),
      record("MAL-2026-2", "demo-b@2.0.0", { withdrawn: "2026-06-02T00:00:00Z" }),
      record("GHSA-aaaa-bbbb-cccc", "demo-b@2.0.0"),
      record("GHSA-dddd-eeee-ffff", "demo-c@3.0.0", { database_specific: { cwe_ids: ["CWE-506"] } }),
    ),
  });
  expect((await machine.hermes("advisories update --from all.zip")).stdout).toContain("has 2 malware records");
  expect(await found(machine)).toEqual(["GHSA-dddd-eeee-ffff demo-c", "MAL-2026-1 demo-a"]);
  const { code, stdout } = await machine.hermes("doctor .");
  expect(code).toBe(1);
  expect(stdout).toContain("demo-a@1.0.0 (npm; every version listed by OSV feed)");
  expect(stdout).toMatch(/OSV feed of 2026-06-01, \d+ days old \(2 records for npm\)/);
  expect((await machine.hermes("advisories show mal-2026-1")).stdout).toContain("npm  demo-a  every version");
});

test("later updates fetch only what changed, and withdrawals and corrections take effect", async () => {
  const records = [
    record("MAL-2026-1", "demo-a"),
    record("MAL-2026-2", "demo-b"),
    record("MAL-2026-4", "PyPI:demo-py"),
  ];
  using mirror = osvExport(records);
  const machine = project({ "~/.hermes/config.yaml": `security: {osv: {export_url: "${mirror.url}"}}` });
  expect((await machine.hermes("advisories update", ONLINE)).code).toBe(0);
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a", "MAL-2026-2 demo-b"]);

  records[0] = record("MAL-2026-1", "demo-a", { ...LATER, withdrawn: LATER.modified });
  records[1] = record("MAL-2026-2", "demo-b@2.0.1", LATER);
  records.push(record("MAL-2026-3", "demo-c", LATER));
  mirror.paths.length = 0;
  expect((await machine.hermes("advisories update", ONLINE)).stdout).toContain("3 changes");
  expect(mirror.paths.filter((path) => /^\/(?:npm|PyPI)\/(?!modified)/.test(path)).sort()).toEqual(
    [1, 2, 3].map((n) => `/npm/MAL-2026-${n}.json`),
  );
  expect(await found(machine)).toEqual(["MAL-2026-3 demo-c"]);
  expect((await machine.hermes("check package pkg:pypi/Demo_Py@1")).code).toBe(1);
});

test("an archive replaces its own ecosystem and leaves the others", async () => {
  const machine = project({
    "first/a.json": record("MAL-2026-1", "demo-a"),
    "first/PyPI/all.zip": exportOf(record("MAL-2026-4", "PyPI:demo-py")),
    "second.zip": exportOf(record("MAL-2026-2", "demo-b")),
  });
  await machine.hermes("advisories update --from first");
  await machine.hermes("advisories update --from second.zip");
  expect(await found(machine)).toEqual(["MAL-2026-2 demo-b"]);
  expect((await machine.hermes("check package pkg:pypi/demo-py@1")).code).toBe(1);
});

test("a cut, damaged or empty archive changes nothing", async () => {
  const whole = exportOf(record("MAL-2026-2", "demo-b"), record("MAL-2026-3", "demo-c"));
  const machine = project({
    "good.zip": exportOf(record("MAL-2026-1", "demo-a")),
    "cut.zip": whole.subarray(0, whole.indexOf("PK\x03\x04", 4)),
    "flipped.zip": Buffer.from(whole.toString("latin1").replace("demo-c", "demo-x"), "latin1"),
    "empty.zip": zip({}),
    "page.zip": "<html>Sign in</html>",
  });
  await machine.hermes("advisories update --from good.zip");
  for (const name of ["cut", "flipped", "empty", "page"]) {
    const { code, stderr } = await machine.hermes(`advisories update --from ${name}.zip`);
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`${name}.zip: .*The feed was not changed`))]);
  }
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a"]);
  expect(readdirSync(machine.path("~/.hermes/osv"))).toEqual(["feed.db"]);
});

test("one unreadable record is named, fails the update, and costs no other", async () => {
  const machine = project({
    "all.zip": zip({ "a.json": JSON.stringify(record("MAL-2026-1", "demo-a")), "b.json": "{" }),
  });
  const { code, stderr } = await machine.hermes("advisories update --from all.zip");
  expect([code, stderr]).toEqual([1, expect.stringContaining("b.json: not valid JSON")]);
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a"]);
});

test("the old feed works during an update and after it is killed, and the next update succeeds", async () => {
  const reached = Promise.withResolvers();
  using mirror = osvExport([record("MAL-2026-2", "demo-b")], (path) => {
    if (path !== "/PyPI/all.zip") return undefined;
    reached.resolve();
    return stalled();
  });
  const machine = project({ "good.zip": exportOf(record("MAL-2026-1", "demo-a")) });
  await machine.hermes("advisories update --from good.zip");
  const child = machine.spawn([HERMES, "advisories", "update", "--from", mirror.url], ONLINE);
  await reached.promise;
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a"]);
  child.kill("SIGKILL");
  await child.exited;
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a"]);
  expect((await machine.hermes(`advisories update --from ${mirror.url} --ecosystem npm`, ONLINE)).code).toBe(0);
  expect(await found(machine)).toEqual(["MAL-2026-2 demo-b"]);
});

test("a damaged feed makes the scan incomplete until it is built anew", async () => {
  const machine = project({
    "~/.hermes/osv/feed.db": "not a database ".repeat(100),
    "all.zip": exportOf(record("MAL-2026-9", "other")),
  });
  expect(await machine.hermes("doctor .")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("advisories update builds it anew"),
  });
  expect((await machine.hermes("check package pkg:npm/demo-a@1.0.0")).code).toBe(3);
  await machine.hermes("advisories update --from all.zip");
  expect((await machine.hermes("doctor .")).code).toBe(0);
});

const FEED = "~/.hermes/osv/feed.db";
const many = (count: number) => Array.from({ length: count }, (_, n) => record(`MAL-2025-${n}`, `filler-${n}`));

test("a cut feed is not papered over by an update of one record or one ecosystem", async () => {
  const records = [...many(200), record("MAL-2026-4", "PyPI:demo-py")];
  using mirror = osvExport(records);
  const machine = project({ "one.json": record("MAL-2026-1", "other"), "pypi.zip": exportOf(records.at(-1)) });
  await machine.hermes(`advisories update --from ${mirror.url}`, ONLINE);
  truncateSync(machine.path(FEED), 2000);
  for (const from of ["one.json", "pypi.zip", `${mirror.url} --ecosystem PyPI`]) {
    const { code, stderr } = await machine.hermes(`advisories update --from ${from}`, ONLINE);
    expect([code, stderr]).toEqual([1, expect.stringContaining("the feed is damaged")]);
    expect((await machine.hermes("doctor package-lock.json")).code).toBe(3);
  }
  expect((await machine.hermes(`advisories update --from ${mirror.url}`, ONLINE)).stdout).toContain("201 malware");
  expect((await machine.hermes("doctor package-lock.json")).code).toBe(0);
});

test.each([
  ["a dangling link", (path) => symlinkSync("/nowhere/feed.db", path), "leads nowhere"],
  ["a FIFO", (path) => Bun.spawnSync(["mkfifo", path]), "not a regular file"],
  ["an empty file", (path) => Bun.write(path, ""), "damaged"],
  ["a later version", (path) => Bun.write(path, "hermes-feed 3 0 0\n"), "upgrade hermes"],
])("%s in the feed's place makes the scan incomplete", async (_, make, cause) => {
  const machine = project({ [FEED]: "" });
  rmSync(machine.path(FEED));
  await make(machine.path(FEED));
  expect(await machine.hermes("doctor .")).toMatchObject({ code: 3, stdout: expect.stringContaining(cause) });
});

test("a mirror without npm is an error unless its ecosystems are named, and other gaps are warned of", async () => {
  const records = [record("MAL-2026-4", "PyPI:demo-py")];
  using mirror = osvExport(records);
  const update = (flags = "") => project().hermes(`advisories update --from ${mirror.url}${flags}`, ONLINE);
  expect(await update()).toMatchObject({ code: 1, stderr: expect.stringContaining("npm/all.zip is not there") });
  expect(await update(" --ecosystem PyPI")).toMatchObject({ code: 0, stderr: "" });
  expect((await update(" --ecosystem PyPI --ecosystem Go")).code).toBe(1);
  records.push(record("MAL-2026-1", "demo-a"));
  expect(await update()).toMatchObject({ code: 0, stderr: expect.stringContaining("has no archive for crates.io") });
});

test("a feed does not shrink to a fraction unless that is forced", async () => {
  const machine = project({
    "all.zip": exportOf(...many(40), record("MAL-2026-1", "demo-a")),
    "few.zip": exportOf(...many(1)),
  });
  await machine.hermes("advisories update --from all.zip");
  const { code, stderr } = await machine.hermes("advisories update --from few.zip");
  expect([code, stderr]).toEqual([1, expect.stringContaining("npm would shrink from 41 records to 1")]);
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a"]);
  expect((await machine.hermes("advisories update --from few.zip --force")).code).toBe(0);
  expect(await found(machine)).toEqual([]);
});

test("a withdrawal that lost its ecosystem takes effect, from a mirror and from a file", async () => {
  const records = [record("MAL-2026-1", "demo-a"), record("MAL-2026-2", "demo-b"), record("MAL-2026-3", "demo-c")];
  const bare = (id: string) => ({ id, ...LATER, withdrawn: LATER.modified });
  using mirror = osvExport(records);
  const machine = project({ "bare.json": bare("MAL-2026-2") });
  await machine.hermes(`advisories update --from ${mirror.url}`, ONLINE);
  records.splice(0, 1, bare("MAL-2026-1"), bare("CVE-2026-1"));
  await machine.hermes(`advisories update --from ${mirror.url}`, ONLINE);
  expect(mirror.paths).not.toContain("/[EMPTY]/CVE-2026-1.json");
  expect((await machine.hermes("advisories update --from bare.json")).code).toBe(0);
  expect(await found(machine)).toEqual(["MAL-2026-3 demo-c"]);
});

test("RustSec's malicious crates count", async () => {
  const crate = record("RUSTSEC-2099-0001", "crates.io:demo");
  crate.affected[0].database_specific = { categories: ["malicious"] };
  const machine = project({ "all.zip": exportOf(crate, record("RUSTSEC-2099-0002", "crates.io:slow")) });
  await machine.hermes("advisories update --from all.zip");
  expect((await machine.hermes("check package pkg:cargo/demo@1.0.0")).code).toBe(1);
  expect((await machine.hermes("check package pkg:cargo/slow@1.0.0")).code).toBe(0);
});

test("a feed of version 1 opens, and the next update keeps all of it", async () => {
  const machine = project({
    [FEED]: readFileSync(`${ROOT}/test/fixtures/feed-version-1.db`),
    "news.json": record("MAL-2026-3", "demo-c"),
  });
  const expectAllOfIt = async () => {
    expect(await found(machine)).toContain("MAL-2026-1 demo-a");
    expect(await found(machine)).not.toContain("MAL-2026-2 demo-b");
    expect((await machine.hermes("check package pkg:pypi/demo-py@1.0")).code).toBe(1);
    expect((await machine.hermes("advisories show ghsa-aaaa-bbbb-cccc")).stdout).toContain("It reads tokens.");
  };
  await expectAllOfIt();
  expect((await machine.hermes("advisories update --from news.json")).stdout).toContain("has 3 malware records");
  expect(machine.read(FEED)).toStartWith("hermes-feed 2 ");
  await expectAllOfIt();
});

test("a damaged feed of version 1 is replaced only by an update that brings all of it back", async () => {
  const whole = readFileSync(`${ROOT}/test/fixtures/feed-version-1.db`);
  const [npm, pypi] = [record("MAL-2026-1", "demo-a"), record("MAL-2026-4", "PyPI:demo-py")];
  const machine = project({ "npm.zip": exportOf(npm), "pypi.zip": exportOf(pypi), "all.zip": exportOf(npm, pypi) });
  const badRecord = Buffer.from(whole.toString("latin1").replace('{"id":"MAL-2026-1"', '{"id" "MAL-2026-1"'), "latin1");
  for (const [bytes, partial] of [
    [whole.subarray(0, -100), "npm.zip"],
    [whole.subarray(0, -4096), "npm.zip"],
    [whole.subarray(0, 200), "pypi.zip"],
    [badRecord, "npm.zip"],
  ]) {
    machine.write({ [FEED]: bytes });
    expect((await machine.hermes(`advisories update --from ${partial}`)).stderr).toContain("would not bring back");
    expect((await machine.hermes("advisories update --from all.zip")).code).toBe(0);
  }
});

test("a zeroed sector or a flipped bit in the index of a version 1 feed passes no package", async () => {
  const whole = readFileSync(`${ROOT}/test/fixtures/feed-version-1.db`);
  const at = whole.lastIndexOf("npm demo-a");
  for (const bytes of [
    Buffer.from(whole).fill(0, at - (at % 512), at - (at % 512) + 512),
    Buffer.from(whole).fill("l", at, at + 1),
  ])
    expect((await project({ [FEED]: bytes }).hermes("check package pkg:npm/demo-a@1.0.0")).code).toBe(3);
});

test("status offers an update only for the file that it would mend", async () => {
  const fixFor = async (files) =>
    (await project(files).hermes("status --json")).json().protections.find(({ name }) => name === "feed").fix;
  expect(await fixFor({ [FEED]: "damaged" })).toEndWith("advisories update");
  expect(await fixFor({ "~/.hermes/advisories/list.txt": "demo@1.2.3" })).toBeNull();
});

test("the administrator's feed serves every account, beside its own", async () => {
  const machine = project({
    "shared.zip": exportOf(record("MAL-2026-1", "demo-a"), record("MAL-2026-2", "demo-b")),
    "own.zip": exportOf(record("MAL-2026-2", "demo-b@9.0.0", LATER), record("MAL-2026-3", "demo-c")),
  });
  await machine.must(["sh", "-c", 'umask 077; exec "$0" advisories update --shared --from shared.zip', HERMES]);
  for (const path of ["", "/osv", "/osv/feed.db"]) expect(statSync(machine.path(`~/managed${path}`)).mode & 4).toBe(4);
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a", "MAL-2026-2 demo-b"]);
  await machine.hermes("advisories update --from own.zip");
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a", "MAL-2026-3 demo-c"]);
  truncateSync(machine.path("~/managed/osv/feed.db"), 100);
  expect((await machine.hermes("doctor . --json")).json()).toMatchObject({
    findings: [{ id: "MAL-2026-3" }],
    problems: [{ message: expect.stringContaining("update --shared") }],
  });
});

test("offline, no download is tried", async () => {
  using mirror = osvExport([]);
  expect((await project().hermes(`advisories update --from ${mirror.url}`)).stderr).toContain("offline");
  expect(mirror.paths).toEqual([]);
});

testWith(["python3"], "a deflated ZIP64 archive from Python's zipfile loads whole", async () => {
  const machine = project();
  const script = `
import zipfile
with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    for n in range(65536): archive.writestr(f"{n}/", "")
    archive.writestr("last.json", ${JSON.stringify(JSON.stringify(record("MAL-2026-1", "demo-a")))})`;
  await machine.must([...tool("python3"), "-c", script]);
  await machine.hermes("advisories update --from all.zip");
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a"]);
});

test("a single JSON file adds to the feed or withdraws from it, and leaves the rest", async () => {
  const machine = project({
    "all.zip": exportOf(record("MAL-2026-1", "demo-a"), record("MAL-2026-2", "demo-b")),
    "news.json": [
      record("MAL-2026-2", "demo-b", { ...LATER, withdrawn: LATER.modified }),
      record("MAL-2026-3", "demo-c"),
    ],
  });
  await machine.hermes("advisories update --from all.zip");
  expect((await machine.hermes("advisories update --from news.json")).stdout).toContain("2 changes");
  expect(await found(machine)).toEqual(["MAL-2026-1 demo-a", "MAL-2026-3 demo-c"]);
});

test("a file URL that names no path is misuse", async () => {
  expect((await project().hermes("advisories update --from file:///a%2Fb")).code).toBe(2);
});

test("a team's files count at once, from the usual folder and from advisory_paths", async () => {
  const machine = project({
    "~/.hermes/advisories/one.json": record("ACME-1", "demo-a@1.0.0"),
    "~/shared/deep/two.json": [record("ACME-2", "demo-b")],
    "~/.hermes/config.yaml": "security: {advisory_paths: [~/shared]}",
  });
  expect(await found(machine)).toEqual(["ACME-1 demo-a", "ACME-2 demo-b"]);
  expect((await machine.hermes("advisories list")).stdout).toMatch(/^ACME-1 +2026-06-01 +team/);
});

const ranged = (...events: object[]) => ({
  id: "ACME-1",
  affected: [{ package: { ecosystem: "npm", name: "demo-a" }, ranges: [{ type: "SEMVER", events }] }],
});

test.each([
  ['{"id": "ACME-1"', "not valid JSON"],
  [{ id: "ACME-1" }, 'has no "affected" packages'],
  [record("ACME-1", "Nodejs:demo-a"), "has no ecosystem among"],
  [record("ACME-1", "demo-a@^1.0.0"), "not one exact version"],
  [record("ACME-1", "demo-a@1.0"), "not one exact version"],
  [record("ACME-1", "PyPI:demo-a@==1.0"), "not one exact version"],
  [record("ACME-1", "demo-a @1.0.0"), "not one package's name"],
  [record("ACME-1", "demo-*"), "not one package's name"],
  [record("ACME-1", "demo-a", { withdrawn: "no" }), "takes a time"],
  [ranged({ introduced: "1.0.0" }, { fixed: "1.0.0" }), "ends before any version"],
  [ranged({ introduced: "7.0.0" }, { fix: "8.0.0" }), "an event that is none of"],
])("a team's record that could match nothing makes the scan incomplete: %j", async (content, cause) => {
  const { code, stdout } = await project({ "~/.hermes/advisories/new.json": content }).hermes("doctor .");
  expect([code, stdout]).toEqual([3, expect.stringMatching(new RegExp(`new.json: .*${cause}`))]);
});

test("aliases are one finding, and acknowledging any of them works", async () => {
  const malware = { database_specific: { cwe_ids: ["CWE-506"] } };
  const machine = project({
    "all.zip": exportOf(
      record("MAL-2026-1", "demo-a", { aliases: ["GHSA-aaaa-bbbb-cccc"] }),
      record("GHSA-aaaa-bbbb-cccc", "demo-a", { ...malware, aliases: ["CVE-2026-1"] }),
    ),
  });
  await machine.hermes("advisories update --from all.zip");
  expect((await machine.hermes("doctor . --json")).json().findings).toMatchObject([
    { id: "MAL-2026-1", aliases: ["GHSA-aaaa-bbbb-cccc", "CVE-2026-1"], sources: ["osv-feed"] },
  ]);
  for (const id of ["MAL-2026-1", "GHSA-aaaa-bbbb-cccc", "CVE-2026-1"]) {
    expect((await machine.hermes(`doctor --ack ${id}`)).code).toBe(0);
    expect((await machine.hermes("doctor .")).code).toBe(0);
    await machine.hermes(`doctor --unack ${id}`);
    expect((await machine.hermes("doctor .")).code).toBe(1);
  }
  expect((await machine.hermes("doctor --ack MAL-2026-1 --package demo-b@2.0.0")).stderr).toContain("does not list");
});

test("a record that the catalog has too is one finding, under the incident's id", async () => {
  const machine = new Machine({
    "package-lock.json": packageLock("chalk@5.6.1"),
    "all.zip": exportOf(record("MAL-2025-46969", "chalk@5.6.1")),
  });
  await machine.hermes("advisories update --from all.zip");
  expect((await machine.hermes("doctor . --json")).json().findings).toMatchObject([
    { id: "chalk-debug-2025-09", sources: ["catalog", "osv-feed"] },
  ]);
});
