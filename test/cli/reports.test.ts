import { expect, test } from "bun:test";
import { hostname } from "node:os";
import { version } from "../../package.json";
import { Machine } from "../support/machine.ts";
import { BAD_LOCK, GOOD_LOCK, Repository } from "../support/repository.ts";
import { packageLock } from "../support/samples.ts";

test("each suggested acknowledgement works, and admits only its own package", async () => {
  const machine = new Machine({ "package-lock.json": packageLock("chalk@5.6.1", "debug@4.4.2") });
  const commands = (await machine.hermes("doctor .")).stdout.match(/doctor --ack .*/g);
  expect(commands).toEqual(
    ["chalk@5.6.1", "debug@4.4.2"].map((each) => `doctor --ack chalk-debug-2025-09 --package ${each}`),
  );
  const codes = [];
  for (const command of commands)
    codes.push((await machine.hermes(command)).code, (await machine.hermes("doctor .")).code);
  expect(codes).toEqual([0, 1, 0, 0]);
});

test("both ways that a report gives for leaving fixtures out work", async () => {
  const machine = new Machine({ "test/__fixtures__/a/uv.lock": "[[", "tests/[x]/uv.lock": "[[" });
  const { stdout } = await machine.hermes("doctor .");
  expect(stdout).toContain("--exclude test/__fixtures__ --exclude 'tests/\\[x\\]/uv.lock'");
  expect((await machine.hermes("doctor . --exclude test/__fixtures__ --exclude tests/\\[x\\]/uv.lock")).code).toBe(0);
  expect((await machine.write({ ".hermes.yaml": /ignore: .*/.exec(stdout)[0] }).hermes("doctor .")).code).toBe(0);
  expect((await machine.write({ "latest/uv.lock": "[[" }).hermes("doctor .")).stdout).not.toContain("--exclude");
});

test("a clean report leads with the lockfiles", async () => {
  const empty = Array.from({ length: 12 }, (_, index) => [`a${index}/package.json`, {}]);
  const machine = new Machine({
    ...Object.fromEntries(empty),
    "b/requirements.txt": "six==1.0\n",
    "z/package-lock.json": GOOD_LOCK,
  });
  expect((await machine.hermes("doctor .")).stdout).toMatch(
    /^Scanned .*\n {2}z\/package-lock.json.*\n {2}b\/requirements.txt/,
  );
});

test.each([
  ["fixtures", ["app/fixtures", "app/test/fixtures"]],
  ["fixtures/", ["app/fixtures", "app/test/fixtures"]],
  ["**/fixtures/**", ["app/fixtures", "app/test/fixtures"]],
  ["./fixtures", ["app/fixtures"]],
  ["test/fixtures", ["app/test/fixtures"]],
  ["app/test/**", ["app/test"]],
  ["*-lock.json", ["app/fixtures/package-lock.json", "app/test/fixtures/package-lock.json"]],
  ["app", []],
])("--exclude %s", async (glob, excluded) => {
  const machine = new Machine({
    "app/fixtures/package-lock.json": BAD_LOCK,
    "app/test/fixtures/package-lock.json": BAD_LOCK,
  });
  const { code, json } = await machine.hermes(`doctor app --json --exclude ${glob}`);
  expect([code, json().excluded, json().ignored]).toEqual([excluded.length === 2 ? 0 : 1, excluded, []]);
});

test("what was excluded is said in every format, and for staged files and history", async () => {
  const repository = await Repository.create();
  await repository.stage({ "samples/package-lock.json": BAD_LOCK });
  const said = { code: 0, stdout: expect.stringMatching(/--exclude[\s\S]*samples|samples.*--exclude/) };
  expect(await repository.hermes("doctor --staged --exclude samples")).toMatchObject(said);
  await repository.commit();
  for (const format of ["text", "sarif", "github", "gitlab", "markdown"])
    expect(await repository.hermes(`doctor . --history --exclude samples --format ${format}`)).toMatchObject(said);
  expect((await repository.hermes("inventory . --exclude samples")).stderr).toContain("--exclude: samples");
  expect((await repository.hermes(["doctor", ".", "--exclude", repository.path("samples")])).code).toBe(0);
  for (const glob of ["", ".", "!samples"])
    expect((await repository.hermes(`doctor . --exclude=${glob}`)).code).toBe(2);
});

test("--quiet prints only what fails the run, and leaves files whole", async () => {
  const machine = new Machine({ "package-lock.json": GOOD_LOCK });
  expect(await machine.hermes("doctor . -q --also text=../out")).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(machine.read("~/out")).toContain("Scanned");
  expect((await machine.write({ "uv.lock": "[[" }).hermes("doctor . -q")).stdout).toStartWith("Could not be checked");
  const { code, stdout } = await machine.write({ "package-lock.json": BAD_LOCK }).hermes("doctor . --quiet");
  expect([code, stdout.includes("chalk@5.6.1"), stdout.includes("Scanned")]).toEqual([1, true, false]);
});

test("GitLab's report has the fields that its schema requires, and ids that outlast a moved line", async () => {
  const machine = new Machine({ "[a](b)/uv.lock": "[[", "package-lock.json": BAD_LOCK });
  const report = (await machine.hermes("doctor . --format gitlab")).json();
  const tool = { id: "hermes", name: "hermes", version, vendor: { name: "hermes" } };
  const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/);
  const [{ id, identifiers }] = report.vulnerabilities;
  expect(identifiers[0]).toEqual({ type: "hermes", name: "chalk-debug-2025-09", value: "chalk-debug-2025-09" });
  expect(report).toMatchObject({
    version: "15.0.6",
    dependency_files: [],
    scan: {
      type: "dependency_scanning",
      analyzer: tool,
      scanner: tool,
      start_time: time,
      end_time: time,
      messages: [{ level: "warn" }],
    },
    vulnerabilities: [
      {
        severity: "Critical",
        location: { file: "package-lock.json", dependency: { package: { name: "chalk" }, version: "5.6.1" } },
      },
    ],
  });
  machine.write({ "package-lock.json": packageLock("ansi@1.0.0", "chalk@5.6.1") });
  expect((await machine.hermes("doctor . --format gitlab")).json().vulnerabilities[0].id).toBe(id);
  machine.write({ "package-lock.json": GOOD_LOCK });
  expect((await machine.hermes("doctor . --format gitlab")).json().scan.status).toBe("failure");
});

test("a folder of clones is summed up by repository, and the JSON says where and when", async () => {
  const machine = new Machine({
    "a/package-lock.json": GOOD_LOCK,
    "b/uv.lock": "[[",
    "c/web/package-lock.json": BAD_LOCK,
  });
  for (const name of "abc") await machine.must(["git", "init", "-q", name]);
  expect((await machine.hermes("doctor .")).stdout).toContain(
    "By repository\n  c  1 finding; 1 package\n  b  1 problem; 0 packages\n  a  nothing found; 1 package\n",
  );
  expect((await machine.hermes("doctor c")).stdout).not.toContain("By repository");
  for (const command of ["doctor", "inventory"]) {
    const json = (await machine.hermes(`${command} . --json`)).json();
    expect(json).toMatchObject({
      host: hostname(),
      directory: machine.project,
      version,
      problems: [{ repository: "b" }],
    });
    expect(new Date(json.time).toISOString()).toBe(json.time);
    expect((json.packages ?? json.findings[0].locations).at(-1).repository).toBe("c");
  }
});

test("inventory --package finds a name however it is spelled", async () => {
  const machine = new Machine({
    "package-lock.json": packageLock("@acme/color@1.0.0", "color@2.0.0"),
    "requirements.txt": "Typing_Extensions==4.0\nsix\n",
  });
  const names = async (globs: string) =>
    (await machine.hermes(`inventory . --json --package ${globs}`))
      .json()
      .packages.map(({ name }) => name.toLowerCase());
  expect(await names("color")).toEqual(["color"]);
  expect(await names("*color")).toEqual(["@acme/color", "color"]);
  expect(await names("@acme/* --package six@1.0")).toEqual(["@acme/color", "six"]);
  expect(await names("*color@2.*")).toEqual(["color"]);
  expect(await names("typing.extensions==4.0.0")).toEqual([expect.stringMatching(/^typing.extensions$/)]);
  expect(await machine.hermes("inventory . --package absent")).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("absent"),
  });
  expect((await machine.hermes("inventory . --package color@^2")).code).toBe(2);
});

test("inventory finds a package in history and elsewhere on the machine", async () => {
  const repository = await Repository.create({
    "~/node_modules/acme/package.json": { name: "acme", version: "3.0.0" },
  });
  await repository.commit({ "package-lock.json": packageLock("acme@1.0.0", "ms@2.1.3") });
  await repository.commit({ "package-lock.json": packageLock("acme@2.0.0") });
  expect((await repository.hermes("inventory . --package acme --history --json")).json().packages).toMatchObject([
    { version: "2.0.0", line: 9, windows: [{ refs: ["main"] }] },
    { version: "1.0.0", line: null, past: true, windows: [{ refs: [] }] },
  ]);
  expect((await repository.hermes("inventory . --package ms --history")).stdout).toMatch(/ms .* pinned from .* until /);
  expect((await repository.hermes("inventory . --package acme --machine")).stdout).toContain("3.0.0");
});
