import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { distInfo, packageLock } from "../support/samples.ts";

const CONFIG = "~/.hermes/config.yaml";
const chalkAndDebug = () => new Machine({ "package-lock.json": packageLock("chalk@5.6.1", "debug@4.4.2") });
const stillFailing = async (machine: Machine) =>
  (await machine.hermes("doctor --json"))
    .json()
    .findings.flatMap(({ acknowledged, package: { name, version } }) => (acknowledged ? [] : [`${name}@${version}`]));

test("an incident's id is stored as Hermes Agent stores it, still shown, and can be taken back", async () => {
  const machine = chalkAndDebug();
  expect((await machine.hermes("doctor --ack chalk-debug-2025-09")).code).toBe(0);
  expect((await machine.hermes("doctor --ack chalk-debug-2025-09")).stdout).toStartWith("Already acknowledged");
  expect(machine.read(CONFIG)).toBe("security:\n  acked_advisories:\n    - chalk-debug-2025-09\n");
  const after = await machine.hermes("doctor");
  expect(after.code).toBe(0);
  expect(after.stdout).toContain("Acknowledged, but still present\n  chalk@5.6.1");
  await machine.hermes("doctor --unack chalk-debug-2025-09");
  expect(await stillFailing(machine)).toHaveLength(2);
});

test("an alias quiets only the packages of its own record", async () => {
  const machine = chalkAndDebug();
  expect((await machine.hermes("doctor --ack mal-2025-46969")).stdout).toContain("MAL-2025-46969 for chalk");
  expect(await stillFailing(machine)).toEqual(["debug@4.4.2"]);
});

test("an alias that two incidents share never merges them", async () => {
  const machine = new Machine({ "requirements.txt": "litellm==1.82.7\nlitellm==1.107.0\n" });
  expect(await machine.hermes("doctor --ack MAL-2026-2144")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("litellm-2026-10"),
  });
  for (const id of ["litellm-2026-03", "MAL-2026-2144"]) {
    machine.write({ [CONFIG]: `security:\n  acked_advisories: [${id}]\n` });
    expect(await stillFailing(machine)).toEqual(["litellm@1.107.0"]);
  }
  await machine.hermes("doctor --ack MAL-2026-2144 --package litellm@1.107.0");
  expect(await stillFailing(machine)).toEqual([]);
});

test("--package narrows an acknowledgement to one release", async () => {
  const machine = chalkAndDebug();
  await machine.hermes("doctor --ack chalk-debug-2025-09 --package debug@4.4.2");
  expect(await stillFailing(machine)).toEqual(["chalk@5.6.1"]);
});

test("an expired acknowledgement fails again and shows its reason", async () => {
  const machine = chalkAndDebug();
  const ack = (until: string) =>
    machine.hermes(["doctor", "--ack", "chalk-debug-2025-09", "--until", until, "--reason", "no: fix #12"]);
  await ack(new Date(Date.now() + 86_400_000).toISOString().slice(0, 10));
  expect((await machine.hermes("doctor")).code).toBe(0);
  expect((await ack("2020-01-31")).stderr).toContain("expired already");
  expect(await machine.hermes("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("expired after 2020-01-31: no: fix #12"),
  });
});

test.each([
  ["--ack chalk-debug-2025-9", "Did you mean chalk-debug-2025-09?"],
  ["--ack mistralai", "Did you mean shai-hulud-2026-05?"],
  ["--unack chalk-debgu-2025-09", "Did you mean chalk-debug-2025-09?"],
  ["--ack chalk-debug-2025-09 --package chalk@5.6.2", "Did you mean chalk@5.6.1?"],
  ["--ack MAL-2025-46969 --package debug@4.4.2", "does not list debug@4.4.2"],
  ["--ack chalk-debug-2025-09 --until 2027-02-30", "--until takes a date"],
  ["--until 2027-01-31", "give either --ack ID or --unack ID"],
])("doctor %s is misuse", async (args, message) => {
  const machine = new Machine();
  expect(await machine.hermes(`doctor ${args}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(existsSync(machine.path(CONFIG))).toBe(false);
});

test("--project writes at the repository's root, and speaks only for that tree", async () => {
  const machine = new Machine({ ".git/HEAD": "", "api/requirements.txt": "mistralai==2.4.6\n" });
  await machine.hermes("doctor --ack shai-hulud-2026-05 --project --reason fixture", { cwd: "api" });
  expect(machine.read(".hermes.yaml")).toBe("version: 1\nacks:\n  - id: shai-hulud-2026-05\n    reason: fixture\n");
  expect(await machine.hermes("doctor")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("acknowledged in .hermes.yaml: fixture"),
  });
  machine.write(distInfo("~/.hermes/hermes-agent/venv", "mistralai", "2.4.6"));
  expect((await machine.hermes("doctor")).code).toBe(1);
});

test("--project does not write through a link", async () => {
  const machine = new Machine({ "~/other.yaml": "kept: true\n" });
  symlinkSync("../other.yaml", machine.path(".hermes.yaml"));
  expect((await machine.hermes("doctor --ack shai-hulud-2026-05 --project")).code).toBe(2);
  expect(machine.read("~/other.yaml")).toBe("kept: true\n");
});

test.each([
  ["acks:\n  - id: shai-hulud-2026-05\n    untill: 2020-01-01\n", ".hermes.yaml:1: acks.0.untill: not a known key"],
  ["version: 2\n", "upgrade hermes"],
])("a project policy that cannot be trusted stops the run: %j", async (text, message) => {
  expect(await new Machine({ ".hermes.yaml": text }).hermes("doctor")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
