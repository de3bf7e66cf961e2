import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { compactJson } from "../../lib/supplychain/osv/compact.ts";
import { guidanceOf, recordFrom } from "../../lib/supplychain/osv/record.ts";
import { HERMES, Machine } from "../support/machine.ts";
import { record } from "../support/osv.ts";
import { Repository } from "../support/repository.ts";
import { packageLock } from "../support/samples.ts";

const FOLDER = "~/.hermes/advisories";
const LOCK = { "package-lock.json": packageLock("demo-a@1.0.0", "demo-b@2.0.0") };
const project = (files = {}) => new Machine({ ...LOCK, ...files });
const add = (machine: Machine, stdin: string, ...flags: string[]) =>
  machine.hermes(["advisories", "add", "-", "--id", "ACME-1", "--ecosystem", "npm", ...flags], { stdin });
const findings = async (machine: Machine, args = "doctor .") =>
  (await machine.hermes(`${args} --json`)).json().findings;
const found = async (machine: Machine, args?: string) =>
  (await findings(machine, args)).map((each) => `${each.id} ${each.about ?? each.package.name}`);

test("a pasted list counts until it is removed", async () => {
  const machine = project();
  expect((await add(machine, "demo-a@1.0.0", "--dry-run")).stdout).toContain("Would store");
  expect(existsSync(machine.path("~/.hermes"))).toBe(false);
  expect(await add(machine, "demo-a@1.0.0")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/npm +demo-a +1.0.0/),
  });
  expect(await found(machine)).toEqual(["ACME-1 demo-a"]);
  expect((await machine.hermes("advisories remove ACME-2")).stderr).toContain("Did you mean ACME-1?");
  expect((await machine.hermes("advisories remove acme-1")).code).toBe(0);
  expect((await machine.hermes("doctor .")).code).toBe(0);
});

test("a line that is not understood is named as text, and the others count", async () => {
  const machine = project();
  const { code, stderr, json } = await add(machine, "demo-a@1.0.0\ndemo-b\n\x1b[2J", "--json");
  expect([code, json().unread.map(({ line }) => line)]).toEqual([1, [2, 3]]);
  expect(stderr).toContain("stdin:2: not understood: demo-b (no version");
  expect(stderr).not.toContain("\x1b");
  expect(await found(machine)).toEqual(["ACME-1 demo-a"]);
  expect((await add(machine, "demo-b", "--all-versions")).stdout).toContain("every version");
  expect(await found(machine)).toEqual(["ACME-1 demo-a", "ACME-1 demo-b"]);
});

test.each([
  ["list.txt", 2, "--ecosystem"],
  ["list.txt --ecosystem npmm", 2, "Did you mean npm?"],
  ["list.txt --ecosystem npm --id ../up", 2, "--id: expected an id"],
  ["list.txt --ecosystem npm --indicator *.js", 2, "without wildcards"],
  ["missing.txt", 2, "missing.txt: no such file"],
  [".", 2, "is a folder"],
  ["osv.json", 2, "OSV JSON already"],
  ["empty.txt", 1, "names no package"],
])("advisories add %s stores nothing", async (args, code, cause) => {
  const machine = project({ "list.txt": "demo-a@1.0.0", "osv.json": record("ACME-1", "demo-a"), "empty.txt": "" });
  expect(await machine.hermes(`advisories add ${args}`)).toMatchObject({
    code,
    stderr: expect.stringContaining(cause),
  });
  expect(existsSync(machine.path(FOLDER))).toBe(false);
});

test("adding to an id keeps all that its file had, also from several processes at once", async () => {
  const own = [record("ACME-1", "demo-a@1.0.0", { credits: [{ name: "Sam" }] }), record("ACME-2", "other")];
  const machine = project({ [`${FOLDER}/team.json`]: own });
  await Promise.all(["demo-a@1.0.1", "demo-b@2.0.0", "demo-c@3.0.0"].map((list) => add(machine, list)));
  const [first, second] = JSON.parse(machine.read(`${FOLDER}/team.json`));
  expect([first.credits, second]).toEqual([own[0].credits, own[1]]);
  expect(first.affected.flatMap(({ versions }) => versions).sort()).toEqual(["1.0.0", "1.0.1", "2.0.0", "3.0.0"]);
  expect((await add(machine, "demo-b@2.0.0", "--json")).json().outcome).toBe("unchanged");
  await machine.hermes("advisories remove ACME-1");
  expect(JSON.parse(machine.read(`${FOLDER}/team.json`))).toEqual([own[1]]);
});

test.each([
  ["~/managed/advisories/a.json", JSON.stringify(record("ACME-1", "demo-a")), "is kept in"],
  [`${FOLDER}/a.json`, `// ours\n${JSON.stringify(record("ACME-1", "demo-a"))}`, "comments would be lost"],
  [`${FOLDER}/ACME-1.json`, '{"id": "ACME-1"', "Repair or delete"],
])("%s is neither hidden nor overwritten", async (path, content, cause) => {
  const machine = project({ [path]: content });
  expect(await add(machine, "demo-b@2.0.0")).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect((await machine.hermes("advisories remove ACME-1")).code).not.toBe(0);
  expect(machine.read(path)).toBe(content);
});

test("a list under a public id counts as malware", async () => {
  const machine = project();
  await machine.hermes("advisories add - --id CVE-2027-1", { stdin: "pkg:npm/demo-a@1.0.0" });
  expect(await found(machine)).toEqual(["CVE-2027-1 demo-a"]);
});

test("own steps replace the stock ones, and indicator files are found and can be acknowledged", async () => {
  const machine = project({
    "src/demo_init.js": "",
    "~/.cache/demo/run": "",
    ".github/workflows/worm.yml": "on: push\n",
  });
  const indicators = ["demo_init.js", "~/.cache/demo/run", ".github/workflows/worm.yml"];
  await add(
    machine,
    "demo-a@1.0.0",
    "--step",
    "Page the on-call",
    ...indicators.flatMap((each) => ["--indicator", each]),
  );
  const all = (await findings(machine, "doctor")).filter(({ id }) => id === "ACME-1");
  expect(all.map(({ remediation }) => remediation)).toEqual(Array(4).fill(["Page the on-call"]));
  expect((await machine.hermes("advisories show ACME-1")).stdout).toMatch(/1\. Page the on-call.*demo_init\.js/s);
  expect((await machine.hermes("doctor --ack ACME-1 --package demo_init.js")).code).toBe(0);
  expect((await findings(machine)).filter((each) => each.acknowledged)).toMatchObject([{ about: "demo_init.js" }]);
  const stored = recordFrom(JSON.parse(machine.read(`${FOLDER}/ACME-1.json`)));
  expect(guidanceOf(recordFrom(JSON.parse(compactJson(stored))))).toEqual({
    remediation: ["Page the on-call"],
    indicators,
    ambiguous: [],
  });
});

test("a mistake in the steps is reported, and the packages still count", async () => {
  const content = record("ACME-1", "demo-a", { database_specific: { hermes: { steps: ["Page"] } } });
  const report = (await project({ [`${FOLDER}/a.json`]: content }).hermes("doctor . --json")).json();
  expect(report).toMatchObject({
    status: "findings",
    problems: [{ message: expect.stringContaining("hermes.steps") }],
  });
});

const OSV = JSON.stringify(record("ACME-1", "demo-a"));

test.each([
  ["a.json.txt", OSV, "rename it"],
  [".a.json", OSV, "no dot in front"],
  ["gone.json.bak", OSV, "rename it"],
  ["list.csv", "demo-a,1.0.0\n", "advisories add"],
  ["post.md", `${"Some prose.\n".repeat(9)}- a@1.0.0\n- b@1.0.0\n- c@1.0.0\n`, "advisories add"],
  ["deep/a.yaml", "id: ACME-1\n", "advisories add"],
  ["README.md", "# Bad\n\n- demo-a@1.0.0\n- demo-b@2.0.0\n", "advisories add"],
])("%s in an advisories folder makes the scan incomplete", async (name, content, cure) => {
  const { code, stdout } = await project({ [`${FOLDER}/${name}`]: content }).hermes("doctor .");
  expect([code, stdout]).toEqual([3, expect.stringMatching(new RegExp(`${name}: not read.*${cure}`))]);
});

test("what a folder has beside its advisories fails nothing", async () => {
  const files = {
    "README.md": `Put records here, say for demo-a@1.0.0:\n\n\`\`\`json\n${OSV}\n\`\`\`\n`,
    LICENSE: "MIT",
    "sync.sh": "git pull",
    ".gitignore": "*.tmp",
    ".DS_Store": new Uint8Array([0, 0, 0, 1]),
    ".git/config": "[core]",
    "a.json": record("ACME-2", "other"),
    "a.json~": OSV,
    "a.json.sig": "c2ln",
  };
  const machine = project(Object.fromEntries(Object.entries(files).map(([name, each]) => [`${FOLDER}/${name}`, each])));
  expect((await machine.hermes("doctor .")).code).toBe(0);
});

test("--advisories counts for one run", async () => {
  const machine = project({
    "a.osv": OSV,
    "b.csv": "ecosystem;name;version\nnpm;demo-b;2.0.0",
    "vague.txt": "demo-b@2.0.0",
  });
  expect(await found(machine, "doctor . --advisories a.osv --advisories b.csv")).toEqual([
    "ACME-1 demo-a",
    "LIST-b.csv demo-b",
  ]);
  expect(await found(machine)).toEqual([]);
  expect(await machine.hermes("doctor . --advisories vague.txt")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("names no ecosystem"),
  });
  expect((await machine.hermes("doctor . --advisories missing.json")).code).toBe(2);
  const [, suggested] = /dealt with: hermes (.*)/.exec((await machine.hermes("doctor . --advisories b.csv")).stdout);
  expect((await machine.hermes(suggested)).code).toBe(0);
  expect((await machine.hermes("doctor . --advisories b.csv")).code).toBe(0);
});

test("--advisories is not hidden by a stored advisory of the same id", async () => {
  const machine = project({ "a.json": record("ACME-1", "demo-a", { modified: undefined }) });
  await add(machine, "demo-b@2.0.0");
  expect(await found(machine, "doctor . --advisories a.json")).toEqual(["ACME-1 demo-a", "ACME-1 demo-b"]);
});

test.each(["acks: [ACME-1]", "ignore: [package-lock.json]"])(
  "an administrator can overrule a project's %s",
  async (policy) => {
    const machine = await Repository.create({ [`${FOLDER}/a.json`]: OSV, ".hermes.yaml": policy });
    await machine.write(LOCK).must(["git", "add", "."]);
    expect((await machine.hermes("doctor .")).code).toBe(0);
    machine.write({
      "~/managed/config.yaml": "security: {allow_project_acks: false}",
      "~/.hermes/config.yaml": "security: {allow_project_acks: true}",
    });
    for (const args of [".", "--staged", ". --format markdown", ". --format sarif"])
      expect(await machine.hermes(`doctor ${args}`)).toMatchObject({
        code: 1,
        stdout: expect.stringContaining("allow_project_acks"),
      });
    expect((await machine.hermes("doctor . --json")).json().overruled).toEqual([".hermes.yaml"]);
    expect(await machine.hermes("doctor --ack ACME-1 --project")).toMatchObject({ code: 1, stdout: "" });
    await machine.hermes("doctor --ack ACME-1");
    expect((await machine.hermes("doctor .")).code).toBe(0);
  },
);

test("a paste is read from a terminal, unless the terminal has cut a line of it", async () => {
  const machine = new Machine({});
  const paste = async (text: string) => {
    const terminal = machine.terminal([HERMES, "advisories", "add", "-", "--ecosystem", "npm"]);
    await terminal.waitFor("Ctrl-D");
    terminal.type(`${text}\r\x04`);
    return terminal.end();
  };
  expect(await paste("demo@1.2.3\rdemo-b (2.0.0, 2.0.1)")).toMatchObject({ code: 0 });
  expect(await paste("demo@1.2.34 ".repeat(400))).toMatchObject({ code: 2 });
});
