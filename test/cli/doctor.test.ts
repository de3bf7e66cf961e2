import { describe, expect, test } from "bun:test";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { HERMES, Machine, ROOT } from "../support/machine.ts";
import { distInfo, packageLock } from "../support/samples.ts";
import { testWith, tool } from "../support/tools.ts";

const pathsOf = (report) => report.findings.flatMap((finding) => finding.locations.map(({ path }) => path));
const installed = (folder: string, name: string, version: string) => ({
  [`${folder}/package.json`]: { name, version },
});

describe("the report", () => {
  test("the example shows the place, the culprit, the steps and the way to acknowledge", async () => {
    const { code, stdout, stderr } = await new Machine().hermes("doctor examples/compromised", { cwd: ROOT });
    expect([code, stderr]).toEqual([1, ""]);
    expect(stdout).toContain("examples/compromised/web/package-lock.json:11  via ora");
    expect(stdout).toContain("What to do\n    1. ");
    expect(stdout).toContain("hermes doctor --ack chalk-debug-2025-09");
    expect(stdout).toContain("Could not check 1 version range");
    expect(stdout).toMatch(/catalog of \d{4}-\d\d-\d\d, [\d,]+ days? old/);
    expect(stdout).not.toContain("\x1b");
  });

  test("JSON has one finding for a package, with all its locations", async () => {
    const machine = new Machine({
      "web/package-lock.json": packageLock("chalk@5.6.1", "ms@2.1.3"),
      ...installed("web/node_modules/chalk", "chalk", "5.6.1"),
    });
    const result = await machine.hermes("doctor --json");
    expect(result.code).toBe(1);
    expect(result.json()).toMatchObject({
      schema: 1,
      status: "findings",
      findings: [
        {
          id: "chalk-debug-2025-09",
          aliases: expect.arrayContaining(["MAL-2025-46969"]),
          kind: "package",
          level: "error",
          severity: "critical",
          package: { ecosystem: "npm", name: "chalk", version: "5.6.1" },
          locations: [
            { path: "web/package-lock.json", line: 10 },
            { path: "web/node_modules/chalk/package.json", line: 3 },
          ],
          via: [],
          acknowledged: false,
        },
      ],
      scanned: [
        { path: "web/package-lock.json", format: "package-lock", packages: 2 },
        { path: "web/node_modules", format: "node_modules", packages: 1 },
      ],
      problems: [],
      sources: [{ name: "catalog" }],
    });
  });

  test("exit codes tell clean, findings, misuse and incomplete apart", async () => {
    const machine = new Machine({
      "clean/requirements.txt": "mistralai==2.4.5\n",
      "bad/requirements.txt": "mistralai==2.4.6\n",
      "cut/package-lock.json": '{"lockfileVersion": 3, "packa',
      "empty/.keep": "",
    });
    const codes = { clean: 0, empty: 0, bad: 1, nowhere: 2, cut: 3, "cut bad": 1, "--nope": 2, "--format=xml": 2 };
    for (const [args, code] of Object.entries(codes))
      expect([args, (await machine.hermes(`doctor ${args}`)).code]).toEqual([args, code]);
    expect((await machine.hermes("doctor cut")).stdout).toContain(
      "cut/package-lock.json: not valid JSON, and it looks truncated",
    );
    expect((await machine.hermes("inventory cut")).code).toBe(3);
  });

  test("--output writes the report and keeps the exit code", async () => {
    const machine = new Machine({ "requirements.txt": "mistralai==2.4.6\n" });
    expect(await machine.hermes("doctor --json --output out/report.json")).toMatchObject({ code: 1, stdout: "" });
    expect(JSON.parse(machine.read("out/report.json")).status).toBe("findings");
    expect((await machine.hermes("doctor --output requirements.txt/x")).code).toBe(2);
  });

  test("hostile names stay text", async () => {
    const folder = "::error::\x1b[2J\u202e\n##[group]";
    const machine = new Machine({
      [`${folder}/requirements.txt`]: "mistralai==2.4.6\n",
      [`${folder}/uv.lock`]: "\x1b]0;x\x07",
    });
    for (const args of ["doctor", "doctor --json", "inventory", "inventory --json"]) {
      const { stdout, stderr } = await machine.hermes(args);
      for (const hazard of ["\x1b", "\x07", "\u202e", "##["]) expect(stdout + stderr).not.toContain(hazard);
      expect(stdout + stderr).not.toMatch(/^\s*::/m);
    }
    expect(pathsOf((await machine.hermes("doctor --json")).json())).toEqual([`${folder}/requirements.txt`]);
  });

  test("colour appears on a terminal, unless NO_COLOR is set", async () => {
    const machine = new Machine({ "requirements.txt": "mistralai==2.4.6\n" });
    expect((await machine.terminal([HERMES, "doctor"]).end()).screen).toContain("\x1b[31m");
    expect((await machine.terminal([HERMES, "doctor"], { env: { NO_COLOR: "1" } }).end()).screen).not.toContain(
      "\x1b[31m",
    );
  });
});

describe("what is scanned", () => {
  test("without a PATH also the active and Hermes Agent's venvs; with one, only that", async () => {
    const machine = new Machine({
      ".gitignore": ".venv\n",
      ...distInfo(".venv", "litellm", "1.82.7"),
      ...distInfo("~/active", "telnyx", "4.87.1"),
      ...distInfo("~/.hermes/hermes-agent/venv", "mistralai", "2.4.6"),
      ...distInfo("~/.hermes/installs/0123/environments/live", "ultralytics", "8.3.41"),
      "~/.hermes/installs/0123/facts.json": { packages: { venv: { environment: "live" } } },
    });
    const names = async (args: string) =>
      (await machine.hermes(args, { env: { VIRTUAL_ENV: machine.path("~/active") } }))
        .json()
        .findings.map((finding) => finding.package.name);
    expect((await names("doctor --json")).sort()).toEqual(["litellm", "mistralai", "telnyx", "ultralytics"]);
    expect(await names("doctor --json .")).toEqual(["litellm"]);
  });

  test("nested, scoped and aliased installs are found; what packages merely ship is not", async () => {
    const machine = new Machine({
      ...installed("node_modules/a", "a", "1.0.0"),
      ...installed("node_modules/a/node_modules/@ctrl/tinycolor", "@ctrl/tinycolor", "4.1.1"),
      ...installed("node_modules/nice", "chalk", "5.6.1"),
      ...installed("node_modules/debug", "harmless", "4.4.2"),
      ...installed("node_modules/.pnpm/is@3.3.1/node_modules/is", "is", "3.3.1"),
      "node_modules/a/package-lock.json": packageLock("rc@1.2.9"),
      "node_modules/a/test/package.json": "{ broken on purpose",
      ...distInfo("venv", "fine", "1.0"),
      "venv/lib/python3.11/site-packages/fine/requirements.txt": "mistralai==2.4.6\n",
    });
    const report = (await machine.hermes("doctor --json")).json();
    expect(report.findings.map((finding) => finding.package.name).sort()).toEqual(["@ctrl/tinycolor", "chalk", "is"]);
    expect(report.problems).toEqual([]);
    for (const path of ["node_modules", "node_modules/nice", "node_modules/nice/package.json"]) {
      expect(pathsOf((await machine.hermes(`doctor --json ${path}`)).json())).toContain(
        "node_modules/nice/package.json",
      );
    }
  });

  test("linked, forked and editable installs never match", async () => {
    const site = "venv/lib/python3.11/site-packages";
    const machine = new Machine({
      ...installed("packages/chalk", "chalk", "5.6.1"),
      ...installed("node_modules/debug", "debug", "4.4.2"),
      "package-lock.json": {
        lockfileVersion: 3,
        packages: {
          "node_modules/debug": { version: "4.4.2", resolved: "git+ssh://git@git.example/me/debug.git#0a1b2c" },
        },
      },
      ...distInfo("venv", "mistralai", "2.4.6"),
      [`${site}/mistralai-2.4.6.dist-info/direct_url.json`]: {
        url: "file:///src/mistralai",
        dir_info: { editable: true },
      },
      "src/telnyx.egg-info/PKG-INFO": "Name: telnyx\nVersion: 4.87.1\n",
    });
    symlinkSync("../packages/chalk", machine.path("node_modules/chalk"));
    expect((await machine.hermes("doctor")).code).toBe(0);
    machine.write({ [`${site}/telnyx-4.87.1-py3.11.egg-info`]: "Name: telnyx\nVersion: 4.87.1\n" });
    expect((await machine.hermes("doctor")).code).toBe(1);
  });

  test("switching the lockfile to a fork does not hide the copy that is still installed", async () => {
    const machine = new Machine({
      "bun.lock": { lockfileVersion: 1, packages: { chalk: ["chalk@github:me/chalk#0a1b", {}] } },
      ...installed("node_modules/chalk", "chalk", "5.6.1"),
      ...installed("node_modules/.ignored/debug", "debug", "4.4.2"),
    });
    expect((await machine.hermes("doctor --json")).json().findings).toHaveLength(2);
  });

  test("what can be read of a damaged file is still checked", async () => {
    const machine = new Machine({
      "poetry.lock": '[[package]]\nname = "telnyx"\nversion = "4.87.1"\n',
      "requirements.txt": "mistralai==2.4.6\n<<<<<<< HEAD\na==1\n=======\na==2\n>>>>>>> theirs\n",
    });
    const { findings, problems } = (await machine.hermes("doctor --json")).json();
    expect([findings.length, problems.length]).toEqual([2, 2]);
  });

  test("a yarn.lock is not truncated for leaving out a workspace member", async () => {
    const entry = (name: string) => `${name}@^1:\n  version "1.0.0"\n  dependencies:\n    zed "^1"\n`;
    const machine = new Machine({
      "yarn.lock": [..."abcdefghij"].map(entry).join("\n"),
      ...installed("packages/zed", "zed", "1.0.0"),
    });
    expect((await machine.hermes("doctor")).code).toBe(0);
  });

  test("a manifest's pins count unless a lockfile settles them", async () => {
    const manifest = { dependencies: { chalk: "5.6.1", ms: "^2.0.0" } };
    const machine = new Machine({
      "alone/package.json": manifest,
      "locked/package.json": manifest,
      "locked/package-lock.json": packageLock("chalk@5.6.1", "ms@2.1.3"),
      "locked/not-a-member/package.json": manifest,
      "stale/package.json": manifest,
      "stale/package-lock.json": packageLock("chalk@5.6.0", "ms@2.1.3"),
    });
    expect(pathsOf((await machine.hermes("doctor --json")).json())).toEqual([
      "alone/package.json",
      "locked/not-a-member/package.json",
      "locked/package-lock.json",
      "stale/package.json",
    ]);
  });

  test("a wholly malicious package matches unpinned, unless a workspace member has that name", async () => {
    const machine = new Machine({
      "package.json": { workspaces: ["packages/*"], dependencies: { "flatmap-stream": "*" } },
    });
    expect((await machine.hermes("doctor --json")).json().findings).toMatchObject([{ package: { version: null } }]);
    machine.write(installed("packages/mine", "flatmap-stream", "1.0.0"));
    expect((await machine.hermes("doctor")).code).toBe(0);
  });

  test("-r is followed through cycles, and a missing or remote include is a problem", async () => {
    const machine = new Machine({
      "requirements.txt": "-r deps/base.list\n-r gone.txt\n-r https://registry.example/more.txt\n",
      "deps/base.list": "--requirement=../requirements.txt\n\nMistralAI == 2.4.6.0\n",
    });
    const report = (await machine.hermes("doctor --json")).json();
    expect(report.findings[0].locations).toEqual([{ path: "deps/base.list", line: 3 }]);
    expect(report.problems.map(({ path }) => path).sort()).toEqual(["gone.txt", "requirements.txt"]);
  });

  test("a BOM, CRLF and UTF-16 read as the clean file does", async () => {
    const text = "mistralai==2.4.6\r\nsix==1.17.0\r\n";
    const utf16 = Buffer.from(`\uFEFF${text}`, "utf16le");
    for (const bytes of [`\uFEFF${text}`, utf16, Buffer.from(utf16).swap16(), utf16.subarray(2)]) {
      const { packages } = (await new Machine({ "requirements.txt": bytes }).hermes("inventory --json")).json();
      expect(packages.map(({ name, version, line }) => [name, version, line])).toEqual([
        ["mistralai", "2.4.6", 1],
        ["six", "1.17.0", 2],
      ]);
    }
  });

  test("link loops and FIFOs neither hang nor hide anything", async () => {
    const machine = new Machine({
      "~/elsewhere/requirements.txt": "mistralai==2.4.6\n",
      "z/requirements.txt": "telnyx==4.87.1\n",
    });
    mkdirSync(machine.path("node_modules"));
    const links = {
      self: "self",
      up: "..",
      root: "/",
      here: ".",
      a: "z",
      outside: "../elsewhere",
      "node_modules/loop": "..",
      "uv.lock": "gone",
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, machine.path(name));
    await machine.must(["mkfifo", "yarn.lock", "unrelated"]);
    const report = (await machine.hermes("doctor --json")).json();
    expect(pathsOf(report).sort()).toEqual(["outside/requirements.txt", "z/requirements.txt"]);
    expect(report.problems).toEqual([
      { path: "uv.lock", message: "no such file or folder" },
      { path: "yarn.lock", message: "not a regular file" },
    ]);
  });

  testWith(["bwrap"], "an unreadable folder is named, and the rest is scanned", async () => {
    const machine = new Machine({ "closed/requirements.txt": "", "open/requirements.txt": "six==1.17.0\n" });
    chmodSync(machine.path("closed"), 0);
    // Without capabilities, root obeys file modes too.
    const result = await machine.run([
      ...tool("bwrap"),
      "--bind",
      "/",
      "/",
      "--dev",
      "/dev",
      "--cap-drop",
      "ALL",
      HERMES,
      "doctor",
      "--json",
    ]);
    chmodSync(machine.path("closed"), 0o700);
    expect(result.code).toBe(3);
    expect(result.json()).toMatchObject({
      problems: [{ path: "closed", message: "permission denied" }],
      scanned: [{ packages: 1 }],
    });
  });

  test("bun.lockb is a problem unless something readable covers it", async () => {
    const machine = new Machine({ "bun.lockb": "\0binary", "node_modules/.cache/x": "", "package.json": {} });
    expect(await machine.hermes("doctor")).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("--save-text-lockfile"),
    });
    machine.write({ "bun.lock": { lockfileVersion: 1, packages: {} } });
    expect((await machine.hermes("doctor")).code).toBe(0);
  });

  test("what .hermes.yaml ignores is reported, and is still scanned when named", async () => {
    const machine = new Machine({
      ".hermes.yaml": "ignore: [fixtures/**]\n",
      "fixtures/a/requirements.txt": "mistralai==2.4.6\n",
    });
    expect(await machine.hermes("doctor")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("asks\n  fixtures\n"),
    });
    expect((await machine.hermes("doctor fixtures")).code).toBe(1);
    expect((await machine.hermes("doctor fixtures/a/requirements.txt")).code).toBe(1);
  });
});

describe("the banner", () => {
  const files = distInfo("~/.hermes/hermes-agent/venv", "mistralai", "2.4.6");
  const screenOf = async (machine: Machine) => (await machine.terminal([HERMES, "config", "path"]).end()).screen;

  test("shows once a day, and only on a terminal", async () => {
    const machine = new Machine(files);
    expect((await machine.hermes("config path")).stderr).toBe("");
    expect(await screenOf(machine)).toContain("mistralai 2.4.6 (shai-hulud-2026-05). Run: hermes doctor");
    expect(await screenOf(machine)).not.toContain("mistralai");
    machine.write({ "~/.hermes/cache/advisory_banner_seen": `shai-hulud-2026-05 ${Date.now() / 1000 - 86_500}\n` });
    expect(await screenOf(machine)).toContain("mistralai");
  });

  test("is quiet once the match is acknowledged", async () => {
    const machine = new Machine(files);
    await machine.hermes("doctor --ack shai-hulud-2026-05");
    expect(await screenOf(machine)).not.toContain("mistralai");
  });
});

test("a folder that only a link gives a telling name is read under that name too", async () => {
  const machine = new Machine({
    "cfg/settings.json": { mcpServers: { demo: { command: "npx", args: ["chalk@5.6.1"] } } },
    "vendor/debug/package.json": { name: "debug", version: "4.4.2" },
    "lists/base.txt": "mistralai==2.4.6\n",
  });
  for (const [link, target] of [
    [".gemini", "cfg"],
    ["node_modules", "vendor"],
    ["requirements", "lists"],
  ])
    symlinkSync(target, machine.path(link));
  const { findings } = (await machine.hermes("doctor . --json")).json();
  expect(findings.map((finding) => finding.package.name).sort()).toEqual(["chalk", "debug", "mistralai"]);
});
