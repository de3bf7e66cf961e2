import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { refreshIfDue } from "../../cmd/cli/refresh.ts";
import { findHome } from "../../lib/config/home.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { isRefreshDue, lastRefresh, runRefresh } from "../../lib/supplychain/feed/refresh.ts";
import { HERMES, Machine } from "../support/machine.ts";
import { backdate, osvExport, record } from "../support/osv.ts";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const STATE = "~/.hermes/osv/refresh.json";
const CHECK = ["check", "command", "npm install made-up@1.0.0"];
const RECORDS = [record("MAL-2026-1", "made-up@1.0.0")];

function machineFor(url: string, span = "24h", file = "~/.hermes/config.yaml") {
  const machine = new Machine({ [file]: { security: { auto_update: span, osv: { export_url: url } } } });
  machine.env.HERMES_OFFLINE = "0";
  return machine;
}

const homeOf = (machine) => findHome(machine.env, machine.project);
const later = (ms) => new Date(Date.now() + ms);

async function until(condition) {
  while (!condition()) await Bun.sleep(10);
}

/** The processes that refresh this machine's feed. */
const refreshers = (machine) =>
  readdirSync("/proc").filter((pid) => {
    try {
      const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
      return /^\d+$/.test(pid) && read("cmdline").includes("\0_refresh") && read("environ").includes(machine.home);
    } catch {
      return false;
    }
  });

async function settled(machine) {
  await until(() => lastRefresh(homeOf(machine))?.isRunning === false);
  return lastRefresh(homeOf(machine));
}

/** An export that answers nothing until it is released. */
function heldExport() {
  const { promise, resolve } = Promise.withResolvers();
  const inner = osvExport(RECORDS);
  const outer = osvExport([], (path) => promise.then(() => fetch(inner.url + path)));
  return { ...outer, release: resolve, [Symbol.dispose]: () => [outer, inner].map((each) => each[Symbol.dispose]()) };
}

function age(machine, ms) {
  backdate(machine.path("~/.hermes/osv/feed.db"), ms);
}

const linux = test.skipIf(process.platform !== "linux");

test("a missing feed is fetched, and an old one is brought up to date", async () => {
  const records = [record("MAL-2026-2", "other@1.0.0")];
  using mirror = osvExport(records);
  const machine = machineFor(mirror.url);
  expect(await machine.hermes(CHECK)).toMatchObject({ code: 0, stderr: "" });
  expect(await settled(machine)).toEqual({ time: expect.any(Date), failure: undefined, isRunning: false });
  expect(isRefreshDue(homeOf(machine), DAY, later(23 * HOUR))).toBe(false);

  records.push({ ...RECORDS[0], modified: "2026-07-01T00:00:00Z" });
  age(machine, DAY);
  rmSync(machine.path(STATE));
  await machine.hermes("doctor");
  await settled(machine);
  expect(mirror.paths).toContain("/npm/MAL-2026-1.json");
  expect((await machine.hermes(CHECK)).stdout).toContain("MAL-2026-1");
});

linux("it holds nothing of the command's, and only one runs", async () => {
  using mirror = heldExport();
  const machine = machineFor(mirror.url);
  // These end only once every copy of their output, descriptor 7 too, is closed.
  const run = () => machine.run(["sh", "-c", '"$@" 7>&1', "sh", HERMES, ...CHECK]);
  await Promise.all([run(), run(), run()]);
  await until(() => mirror.paths.length > 0 && refreshers(machine).length === 1);
  expect(lastRefresh(homeOf(machine))).toMatchObject({ isRunning: true, failure: undefined });
  const [pid] = refreshers(machine);
  expect(["cwd", "fd/0", "fd/1", "fd/2"].map((name) => readlinkSync(`/proc/${pid}/${name}`))).toEqual([
    "/",
    ...Array(3).fill("/dev/null"),
  ]);
  await run();
  expect(refreshers(machine)).toEqual([pid]);
  mirror.release();
  expect((await settled(machine)).failure).toBeUndefined();
  expect(mirror.paths.filter((path) => path === "/npm/all.zip")).toHaveLength(1);
});

linux("it outlives the terminal, and one that is killed counts as a failure", async () => {
  using mirror = heldExport();
  const machine = machineFor(mirror.url);
  await machine.terminal([HERMES, ...CHECK]).end();
  await until(() => mirror.paths.length > 0);
  process.kill(Number(refreshers(machine)[0]), "SIGKILL");
  expect((await settled(machine)).failure).toBe("it was cut short");
  expect(isRefreshDue(homeOf(machine), DAY, later(0))).toBe(false);
});

linux.each([
  ["by default", "0", CHECK, {}],
  ["offline", "24h", [...CHECK, "--offline"], {}],
  ["offline by the variable", "24h", CHECK, { HERMES_OFFLINE: "1" }],
  ["for a command without packages", "24h", ["guard", "--", "true"], {}],
])("none starts %s", async (_, span, args, env) => {
  using mirror = heldExport();
  const machine = machineFor(mirror.url, span);
  expect((await machine.hermes(args, { env })).code).toBe(0);
  expect(refreshers(machine)).toEqual([]);
  expect(existsSync(machine.path("~/.hermes/osv"))).toBe(false);
});

linux("none starts behind an install firewall", async () => {
  using mirror = heldExport();
  const machine = machineFor(mirror.url);
  const { code } = await machine.hermes(["guard", "--offline", "--firewall", "--", HERMES, "advisories", "list"]);
  expect(code).toBe(0);
  expect(refreshers(machine)).toEqual([]);
});

test("it takes the profile of the command, even from a relative home", async () => {
  using mirror = osvExport(RECORDS);
  const machine = machineFor(mirror.url, "1h", "~/.hermes/profiles/work/config.yaml");
  await machine.hermes([...CHECK, "--profile", "work"], { env: { HERMES_HOME: "../.hermes" } });
  expect((await settled(machine)).failure).toBeUndefined();
});

test("a failure is kept without its secrets, until an update by hand succeeds", async () => {
  let isDown = true;
  using mirror = osvExport(RECORDS, () => (isDown ? new Response("", { status: 403 }) : undefined));
  const machine = machineFor(mirror.url.replace("//", "//me:hunter2hunter2@"));
  await machine.hermes(CHECK);
  expect((await settled(machine)).failure).toContain("The feed was not changed");
  expect(machine.read(STATE)).not.toContain("hunter2hunter2");
  isDown = false;
  await machine.must([HERMES, "advisories", "update", "--from", mirror.url]);
  expect(lastRefresh(homeOf(machine)).failure).toBeUndefined();
});

test("the wait doubles with each failure, up to six hours", async () => {
  const home = homeOf(new Machine());
  let now = Date.now();
  for (const minutes of [15, 30, 60, 120, 240, 360, 360]) {
    await runRefresh(
      home,
      DAY,
      () => new Date(now),
      () => Promise.reject(new Error("down")),
    );
    now += minutes * MINUTE;
    expect([now - 1, now].map((time) => isRefreshDue(home, DAY, new Date(time)))).toEqual([false, true]);
  }
});

test("a part that the mirror lacks does not start one refresh after another, but a damaged feed is due", async () => {
  using mirror = osvExport(RECORDS);
  const machine = machineFor(mirror.url).write({ "one.json": record("MAL-2026-3", "PyPI:made-up") });
  await machine.must([HERMES, "advisories", "update", "--from", "one.json"]);
  age(machine, 2 * DAY);
  await machine.hermes(CHECK);
  await settled(machine);
  expect([0, DAY].map((ms) => isRefreshDue(homeOf(machine), DAY, later(ms)))).toEqual([false, true]);
  machine.write({ "~/managed/osv/feed.db": "no refresh can mend this one" });
  expect(isRefreshDue(homeOf(machine), DAY, later(0))).toBe(false);
  machine.write({ "~/.hermes/osv/feed.db": "damaged ".repeat(100) });
  expect(isRefreshDue(homeOf(machine), DAY, later(0))).toBe(true);
});

test("a fresh feed of the administrator's stands in for the export, but not for the user's own snapshots", async () => {
  using mirror = osvExport(RECORDS);
  const machine = machineFor(mirror.url);
  await machine.must([HERMES, "advisories", "update", "--shared"]);
  expect(isRefreshDue(homeOf(machine), DAY, later(0))).toBe(false);
  const advisory_snapshots = [{ url: `${mirror.url}/team`, bundle: `${mirror.url}/bundle`, key: "team.pub" }];
  machine.write({ "~/.hermes/config.yaml": { security: { auto_update: "24h", advisory_snapshots } } });
  await machine.hermes(CHECK);
  expect((await settled(machine)).failure).toContain("/team");
});

test("a damaged state counts as none, and a newer one is left alone", async () => {
  const machine = machineFor("http://127.0.0.1:1").write({ [STATE]: "{" });
  const home = homeOf(machine);
  expect([lastRefresh(home), isRefreshDue(home, DAY, later(0))]).toEqual([undefined, true]);
  machine.write({ [STATE]: { v: 2 } });
  expect(isRefreshDue(home, DAY, later(0))).toBe(false);
  await refreshIfDue({ home, env: machine.env, now: later(0), config: () => loadConfig(home, machine.env) });
  expect(lastRefresh(home).failure).toContain("upgrade hermes");
});
