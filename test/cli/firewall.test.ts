// What the firewall decides, and what it says.
import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { firewalled, listAsMalware } from "../support/firewall.ts";
import { HERMES } from "../support/machine.ts";
import { MANAGERS } from "../support/managers.ts";
import { osvApi, record } from "../support/osv.ts";
import { startRegistry } from "../support/registry.ts";
import { guarded } from "../support/stand-ins.ts";
import { testWith } from "../support/tools.ts";

const { npm, pnpm, pip, uv } = MANAGERS;

const RELEASES = [
  { name: "fw-top", version: "1.0.0", deps: { "fw-leaf": "1.0.0" } },
  { name: "fw-leaf", version: "1.0.0" },
  { name: "fw-leaf", version: "1.1.0" },
  { name: "fw-leaf", version: "2.0.0", tags: ["next"] },
  { name: "fw-leaf", version: "1.2.0", hoursOld: 1 },
  { name: "fw-leaf", version: "1.0.1", tags: ["old"] },
];
const settings = (machine, firewall, more = {}) =>
  machine.write({ "~/.hermes/config.yaml": { security: { firewall, ...more } } });

for (const manager of [npm, pnpm]) {
  testWith(manager.needs, `${manager.name}: latest falls back to the highest stable version below it`, async () => {
    using registry = await startRegistry(RELEASES);
    const machine = settings(await manager.setUp(registry), { min_release_age: "2d" });
    const { code, stderr, report } = await firewalled(machine, manager.add("fw-leaf", "latest"));
    expect([code, manager.installed(machine, "fw-leaf")]).toEqual([0, "1.1.0"]);
    expect(stderr).toContain(
      "hermes firewall: vetted 1 package, hid 1 version.\n  hid  fw-leaf@1.2.0  1 hour old, and the minimum age is 2d; 1.1.0 was chosen instead\n",
    );
    const published = registry.published(RELEASES[4]).toISOString().replace(/\.\d+/, "");
    expect(report).toMatchObject({ schema: 1, vetted: 1, refused: [], undated: [], unopened_hosts: [] });
    expect(report.hidden).toEqual([{ ecosystem: "npm", name: "fw-leaf", version: "1.2.0", reason: "age", published }]);
  });
}

testWith(npm.needs, "an exemption lifts the age, and an acknowledgement the advisory", async () => {
  using registry = await startRegistry(RELEASES);
  for (const [exempt, expected] of [
    ["fw-*", "1.2.0"],
    ["fw-leaf@1.2.0", "1.2.0"],
    ["fw-leaf@1.3.0", "1.1.0"],
  ]) {
    const machine = settings(await npm.setUp(registry), { min_release_age: "48h", age_exempt: [exempt] });
    await firewalled(machine, npm.add("fw-top"));
    expect(npm.installed(machine, "fw-leaf")).toBe(expected);
  }
  const machine = listAsMalware(await npm.setUp(registry), "fw-leaf", "1.2.0");
  await machine.hermes("doctor --ack TEAM-1 --package fw-leaf@1.2.0");
  expect(await firewalled(machine, npm.add("fw-top"))).toMatchObject({ code: 0, report: { hidden: [] } });
});

testWith(npm.needs, "only a person at a terminal is told how to take a young version", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = settings(await npm.setUp(registry), { min_release_age: "48h" });
  const argv = [HERMES, "guard", "--", ...npm.add("fw-leaf", "1.2.0")];
  expect((await machine.terminal(argv).end()).screen).toContain("hermes guard --min-age 0 --");
  expect(await machine.run(argv)).toMatchObject({ code: 126, stderr: expect.not.stringContaining("--min-age") });
});

testWith(npm.needs, "an update gets rid of locked malware", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = await npm.setUp(registry);
  await machine.must(npm.add("fw-top"));
  listAsMalware(machine, "fw-leaf", "1.2.0");
  const stopped = await firewalled(machine, ["npm", "ci"]);
  expect(stopped).toMatchObject({
    code: 126,
    report: { active: false, refused: [{ name: "fw-leaf", ids: ["TEAM-1"] }] },
  });
  expect(await firewalled(machine, ["npm", "update"])).toMatchObject({ code: 0, report: { locked: [] } });
  expect(npm.installed(machine, "fw-leaf")).toBe("1.1.0");
});

testWith(npm.needs, "a refused optional file exits 126 though npm exits 0, and its age costs one look-up", async () => {
  using registry = await startRegistry([
    { name: "fw-top", version: "1.0.0", optional: { "fw-leaf": "1.0.0" } },
    ...RELEASES.slice(1),
  ]);
  const machine = await npm.setUp(registry);
  machine.write({ "web/package.json": {}, "setup.sh": "cd web && npm ci && echo done" });
  await machine.must(npm.add("fw-top"), { cwd: "web" });
  npm.removeCaches(machine);
  registry.forget();
  const ran = await firewalled(machine, ["sh", "setup.sh"], "--firewall", "--min-age", "48h");
  expect(ran).toMatchObject({ code: 126, report: { refused: [{ name: "fw-leaf", version: "1.2.0", reason: "age" }] } });
  expect(ran.stdout).toContain("done");
  expect(ran.stderr).toContain("BLOCKED: the hermes firewall vetted 2 packages, refused 1.");
  expect(registry.fetched("fw-leaf")).toBe(false);
});

testWith(npm.needs, "a failure that a hidden version did not cause keeps its exit code", async () => {
  using registry = await startRegistry([
    ...RELEASES,
    { name: "fw-fails", version: "1.0.0", deps: { "fw-leaf": "1.0.0" }, scripts: { install: "exit 7" } },
  ]);
  const machine = settings(await npm.setUp(registry), { min_release_age: "48h" });
  expect((await firewalled(machine, npm.add("fw-fails"))).code).toBe(7);
  expect((await firewalled(machine, [...npm.add("fw-top"), "fw-absent"])).code).toBe(1);
  expect((await firewalled(machine, ["npx", "--yes", "-p", "fw-top", "-c", "exit 3"])).code).toBe(3);
});

testWith(npm.needs, "what a cache lets past is found in the lockfile that the run leaves", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = await npm.setUp(registry);
  const project = machine.snapshot();
  await machine.must(npm.add("fw-top"));
  project.restore();
  await npm.removeInstalled(machine);
  const ran = await firewalled(listAsMalware(machine, "fw-leaf", "1.2.0"), [...npm.add("fw-top"), "--offline"]);
  expect(ran).toMatchObject({ code: 126, report: { vetted: 0, locked: [{ name: "fw-leaf", version: "1.2.0" }] } });
  expect(ran.stderr).toContain("warning: --offline lets npm go around the firewall");
  expect(ran.stderr).toContain("known malware [TEAM-1], now in package-lock.json");
});

testWith([...pip.needs, ...pnpm.needs], "a registry without dates is said to be so, and still filtered", async () => {
  using registry = await startRegistry(RELEASES, { htmlOnly: true, noDates: true });
  for (const manager of [pip, pnpm]) {
    const machine = listAsMalware(await manager.setUp(registry), "fw-leaf", "1.2.0");
    const ran = await firewalled(machine, manager.add("fw-top"), "--min-age", "48h");
    expect(ran).toMatchObject({ code: 0, report: { undated: [new URL(registry.origin).host] } });
    expect(ran.stderr).toContain("so the minimum age was not applied there");
    expect(manager.installed(machine, "fw-leaf")).toBe("1.1.0");
  }
});

testWith(uv.needs, "adding a package does not downgrade a young one that is locked", async () => {
  using registry = await startRegistry([...RELEASES, { name: "fw-other", version: "1.0.0" }]);
  const machine = await uv.setUp(registry);
  await machine.must(uv.add("fw-top"));
  expect(await firewalled(machine, uv.add("fw-other"), "--min-age", "48h")).toMatchObject({ code: 0 });
  expect(uv.installed(machine, "fw-leaf")).toBe("1.2.0");
});

testWith(pnpm.needs, "live OSV is asked in batches, under the fail_open rule", async () => {
  const leaves = Array.from({ length: 40 }, (_, index) => `fw-leaf${index}`);
  using registry = await startRegistry([
    { name: "fw-top", version: "1.0.0", deps: Object.fromEntries(leaves.map((name) => [name, "1.0.0"])) },
    ...leaves.flatMap((name) => ["1.0.0", "1.1.0"].map((version) => ({ name, version }))),
  ]);
  let isDown = false;
  using osv = osvApi([record("MAL-2026-1", "fw-leaf7@1.1.0")], () =>
    isDown ? new Response("", { status: 403 }) : undefined,
  );
  const install = async (osvSettings = {}) => {
    const machine = settings(await pnpm.setUp(registry), {}, { osv: osvSettings });
    Object.assign(machine.env, osv.env);
    return { ...(await firewalled(machine, pnpm.add("fw-top"))), got: pnpm.installed(machine, "fw-leaf7") };
  };
  expect(await install({ private_packages: ["fw-leaf9"] })).toMatchObject({ code: 0, got: "1.0.0" });
  expect(osv.paths.length).toBeLessThan(15);
  expect(osv.queries.map((query) => query.package.name)).not.toContain("fw-leaf9");
  isDown = true;
  const open = await install();
  expect([open.code, open.got, open.stderr.match(/OSV gave no full answer/g).length]).toEqual([0, "1.1.0", 1]);
  const closed = await install({ fail_open: false, private_packages: ["fw-top"] });
  expect(closed).toMatchObject({ code: 126, got: undefined });
  expect(closed.stderr).toContain("OSV could not be asked about it");
});

const BOMB = Bun.gzipSync(Buffer.alloc(300 * 2 ** 20, " "));
for (const [kind, answer, cause] of [
  ["malformed", () => new Response('{"versions": {"1.0'), "not valid JSON"],
  [
    "an error page",
    () => new Response("<html>Sign in</html>", { headers: { "content-type": "text/html" } }),
    "not valid JSON",
  ],
  ["of another shape", () => Response.json({ versions: [1] }), "versions: expected a mapping"],
  ["oversized", () => new Response(BOMB, { headers: { "content-encoding": "gzip" } }), "size limit"],
]) {
  testWith(npm.needs, `an index that is ${kind} fails that request, and says why`, async () => {
    using registry = await startRegistry(RELEASES, {
      fault: ({ url }) => (url.endsWith("/fw-leaf") ? answer() : undefined),
    });
    const { code, stderr } = await firewalled(await npm.setUp(registry), npm.add("fw-top"));
    expect(code).toBe(1);
    expect(stderr).toMatch(new RegExp(`warning: .* could not be checked: the index of fw-leaf: .*${cause}`));
  });
}

testWith([...npm.needs, "bwrap"], "it is on in a sandbox and for an MCP server", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = listAsMalware(await npm.setUp(registry, { trust: "setting" }), "fw-leaf", "1.2.0");
  machine.env.PATH = process.env.PATH;
  const boxed = await firewalled(machine, npm.add("fw-top"), "--sandbox");
  expect(boxed).toMatchObject({ code: 0, report: { vetted: 2, hidden: [{ version: "1.2.0" }] } });

  await npm.removeInstalled(machine);
  const server = await machine.hermes("mcp run -- npx -y fw-top");
  expect(server).toMatchObject({ code: 0, stdout: "fw-top@1.0.0\n" });
  expect(server.stderr).toContain("1.1.0 was chosen instead");
  expect(registry.fetched("fw-leaf", "1.2.0")).toBe(false);
});

test("only a command that fetches packages gets the proxy, unless a flag or a setting says otherwise", async () => {
  const machine = guarded().write({ "~/bin/npm": '#!/bin/sh\necho "${HTTPS_PROXY:+proxy}"\n' });
  const sees = async (args) => (await machine.hermes(`guard ${args}`)).stdout.trim() === "proxy";
  const seen = async (...all) => Promise.all(all.map(sees));
  expect(await seen("-- npm i a", "-- npm test", "--firewall -- npm test", "--no-firewall -- npm i a")).toEqual([
    true,
    false,
    true,
    false,
  ]);
  settings(machine, { enabled: false });
  expect(await seen("-- npm i a", "--firewall -- npm i a")).toEqual([false, true]);
  machine.write({ "~/managed/config.yaml": "security: {firewall: {enabled: true}}" });
  expect(await machine.hermes("guard --no-firewall -- npm i a")).toMatchObject({
    stdout: "proxy\n",
    stderr: expect.stringContaining("--no-firewall is ignored"),
  });
});

test("an install that vetted nothing does not look like a pass", async () => {
  expect(await firewalled(guarded(), ["npm", "install", "a"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("vetted nothing: no package came through it"),
    report: { active: true, vetted: 0 },
  });
});

test.each([
  ["--min-age 48", "a number and a unit"],
  ["--min-age soon", "a number and a unit"],
  ["--firewall --no-firewall", "does not go with"],
  ["--report link", "symbolic link"],
  ["--report package.json/x", "could not write"],
])("guard %s runs nothing", async (flags, message) => {
  const machine = guarded().write({ "package.json": {} });
  symlinkSync("../elsewhere", machine.path("link"));
  expect(await machine.hermes(`guard ${flags} -- npm i a`)).toMatchObject({
    code: 125,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(machine.path("~/elsewhere"))).toBe(false);
});

test("a minimum age without a unit is an error, not a guess", async () => {
  const { code, stderr } = await settings(guarded(), { min_release_age: 48 }).hermes("guard -- npm i a");
  expect([code, stderr]).toEqual([125, expect.stringContaining("min_release_age: expected a number and a unit")]);
});
