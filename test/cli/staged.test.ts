import { expect, test } from "bun:test";
import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { BAD_LOCK, GOOD_LOCK, Repository } from "../support/repository.ts";

async function places(repository: Repository, options = {}) {
  const { findings, problems } = (await repository.hermes("doctor --staged --json", options)).json();
  return [
    ...findings.flatMap(({ locations }) => locations.map(({ path, line }) => `${path}:${line}`)),
    ...problems.map(({ path }) => `${path}?`),
  ];
}

test("it reads the index and not the disk, before the first commit too", async () => {
  const repository = await Repository.create();
  expect(await repository.hermes("doctor --staged")).toMatchObject({ code: 0, stdout: "", stderr: "" });
  await repository.stage({ "web app/package-lock.json": BAD_LOCK });
  repository.write({ "web app/package-lock.json": GOOD_LOCK });
  expect(await places(repository)).toEqual(["web app/package-lock.json:9"]);
  expect(await places(repository, { cwd: "web app" })).toEqual(["package-lock.json:9"]);
  expect((await repository.write({ "api/notes": "" }).hermes("doctor --staged api")).code).toBe(0);
  await repository.git("add -A");
  repository.write({ "web app/package-lock.json": BAD_LOCK });
  expect(await repository.hermes("doctor --staged")).toMatchObject({
    code: 0,
    stdout: "hermes: no known-malicious packages in 1 staged file.\n",
  });
});

test("an old finding stops only a commit that touches its dependencies", async () => {
  const repository = await Repository.create();
  await repository.commit({
    "package.json": { dependencies: { chalk: "^5" } },
    "package-lock.json": BAD_LOCK,
    "old/uv.lock": "[[",
  });
  await repository.stage({ "README.md": "words", "requirements.txt": "httpx==0.28.1\n" });
  expect(await places(repository)).toEqual([]);
  await repository.stage({ "package.json": { dependencies: { chalk: "5.6.1" } } });
  expect(await places(repository)).toEqual(["package-lock.json:9"]);
  await repository.git("rm -qf package.json package-lock.json");
  expect(await places(repository)).toEqual([]);
});

test("includes, links, renames, committed installs and MCP configs all count", async () => {
  const repository = await Repository.create({
    "requirements.txt": "-r pins\n",
    pins: "",
    "real.json": GOOD_LOCK,
    "inert.json": BAD_LOCK,
    "b/x": "",
  });
  symlinkSync("real.json", repository.path("package-lock.json"));
  await repository.commit();
  await repository.git("mv inert.json b/package-lock.json");
  await repository.stage({
    pins: "mistralai==2.4.6\n",
    "real.json": BAD_LOCK,
    "node_modules/a/node_modules/chalk/package.json": { version: "5.6.1" },
    "node_modules/a/test/package-lock.json": "{",
    ".mcp.json": { mcpServers: { a: { command: "npx", args: ["debug@4.4.2"] } } },
    "api/uv.lock": "[[",
  });
  expect((await places(repository)).sort()).toEqual([
    ".mcp.json:3",
    "api/uv.lock?",
    "b/package-lock.json:9",
    "node_modules/a/node_modules/chalk/package.json:2",
    "package-lock.json:9",
    "pins:1",
  ]);
});

test("a workspace member that the commit leaves alone is still known to be local", async () => {
  const repository = await Repository.create();
  await repository.commit({
    "package.json": { workspaces: ["*"] },
    "own/package.json": { name: "chalk", version: "5.6.1" },
  });
  await repository.stage({ "app/package.json": { dependencies: { chalk: "5.6.1" } } });
  expect(await places(repository)).toEqual([]);
});

test(".hermes.yaml counts once it is staged, and the report says what it did", async () => {
  const repository = await Repository.create();
  await repository.stage({ "fixtures/a/package-lock.json": BAD_LOCK });
  repository.write({ ".hermes.yaml": "ignore: [fixtures]\n" });
  expect((await repository.hermes("doctor --staged")).code).toBe(1);
  await repository.git("add -A");
  expect(await repository.hermes("doctor --staged")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^hermes: .* Ignored.*fixtures.*\n$/),
  });
  await repository.stage({ ".hermes.yaml": "acks: [chalk-debug-2025-09]\n" });
  expect((await repository.hermes("doctor --staged")).stdout).toMatch(/^hermes: .* Acknowledged: chalk@5.6.1 .*\n$/);
});

test("nothing that the repository configures is run", async () => {
  const repository = await Repository.create({ ".gitattributes": "* diff=own filter=own\n" });
  await repository.stage({ "package-lock.json": BAD_LOCK });
  repository.writeProgram("git", "#!/bin/sh\ntouch ran\n");
  for (const key of ["core.fsmonitor", "diff.external", "diff.own.textconv", "filter.own.smudge"])
    await repository.git(`config ${key} ./git`);
  expect((await repository.hermes("doctor --staged", { env: { PATH: `.:${process.env.PATH}` } })).code).toBe(1);
  expect(existsSync(repository.path("ran"))).toBe(false);
});

test("outside a repository, or with --online, it is misuse", async () => {
  expect(await new Machine().hermes("doctor --staged")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not a git repository"),
  });
  expect((await (await Repository.create()).hermes("doctor --staged --online")).code).toBe(2);
});

test("--policy-from keeps a change from acknowledging or ignoring its own malware", async () => {
  const repository = await Repository.create();
  await repository.commit({ ".hermes.yaml": "ignore: [fixtures]\n", "fixtures/package-lock.json": BAD_LOCK });
  await repository.git("checkout -qb change");
  await repository.commit({
    ".hermes.yaml": "acks: [chalk-debug-2025-09]\n",
    "web/.hermes.yaml": "ignore: ['*']\n",
    "web/package-lock.json": BAD_LOCK,
  });
  for (const path of [".", "web"]) {
    expect((await repository.hermes(`doctor ${path}`)).code).toBe(0);
    const { code, json } = await repository.hermes(`doctor ${path} --policy-from main --json`);
    expect([code, json().policy_from, json().findings[0].locations]).toEqual([
      1,
      "main",
      [{ path: "web/package-lock.json", line: 9, repository: "." }],
    ]);
  }
  expect(
    (await repository.write({ ".hermes.yaml": "[broken" }).hermes("doctor fixtures --policy-from change")).code,
  ).toBe(0);
  for (const revision of ["absent", "--output=x", ""])
    expect((await repository.hermes(["doctor", ".", `--policy-from=${revision}`])).code).toBe(2);
});

const BAD_PIN = "mistralai==2.4.6\n";
const BAD_SERVERS = { mcpServers: { a: { command: "npx", args: ["debug@4.4.2"] } } };

test("a link that is added or turned elsewhere changes whatever lies behind it", async () => {
  const repository = await Repository.create({
    ".hermes.yaml": "ignore: [fixtures]\n",
    "fixtures/package-lock.json": BAD_LOCK,
    "docs/settings.json": BAD_SERVERS,
    "old/package-lock.json": BAD_LOCK,
    bad: BAD_PIN,
    good: "",
  });
  const link = (target: string, name: string) => {
    rmSync(repository.path(name), { force: true });
    symlinkSync(target, repository.path(name));
  };
  link("good", "middle");
  link("middle", "requirements.txt");
  link("../docs", "old/across");
  link("../old", "docs/back");
  link("loop", "loop");
  await repository.commit();
  link("bad", "middle");
  link("docs", ".gemini");
  link("fixtures", "app");
  link("old", "also-old");
  await repository.git("add -A");
  expect((await places(repository)).sort()).toEqual([
    ".gemini/settings.json:3",
    "app/package-lock.json:9",
    "requirements.txt:1",
  ]);
});

test("two staged configs are both read, though the disk links one to the other", async () => {
  const repository = await Repository.create();
  await repository.stage({ "a/.mcp.json": {}, "b/.mcp.json": BAD_SERVERS });
  rmSync(repository.path("b"), { recursive: true });
  symlinkSync("a", repository.path("b"));
  expect(await places(repository)).toEqual(["b/.mcp.json:3"]);
});

test("names that differ only in bytes that are not UTF-8 are different files", async () => {
  const repository = await Repository.create({ bad: BAD_PIN, good: "httpx==0.28.1\n" });
  const [bad, good] = (await repository.git("hash-object -w bad good")).split("\n");
  const entries = `100644 ${bad}\t\xfe/requirements.txt\n100644 ${good}\t\xff/requirements.txt\n`;
  await repository.git("update-index --index-info", { stdin: Buffer.from(entries, "latin1") });
  for (const format of ["text", "sarif", "github", "markdown"])
    expect((await repository.hermes(`doctor --staged --format ${format}`)).code).toBe(1);
});

test("a repository that lies in a node_modules is scanned like any other", async () => {
  const cwd = "~/node_modules/linked";
  const repository = await Repository.create({
    [`${cwd}/requirements.txt`]: BAD_PIN,
    [`${cwd}/package.json`]: { dependencies: { chalk: "5.6.1" } },
  });
  await repository.git("init -q", { cwd });
  await repository.git("add -A", { cwd });
  expect((await places(repository, { cwd })).sort()).toEqual(["package.json:3", "requirements.txt:1"]);
});

test("a committed Python package is what its metadata says, unless it is the project itself", async () => {
  const repository = await Repository.create();
  const metadata = "Metadata-Version: 2.1\nName: mistralai\nVersion: 2.4.6\n";
  await repository.stage({
    "lib/other-1.0.dist-info/METADATA": metadata,
    "lib/site-packages/mistralai.egg-info": metadata,
    "src/mistralai.egg-info/PKG-INFO": metadata,
  });
  expect((await places(repository)).sort()).toEqual([
    "lib/other-1.0.dist-info/METADATA:3",
    "lib/site-packages/mistralai.egg-info:3",
  ]);
});

test("a lockfile that is only marked with add -N is not part of the commit", async () => {
  const repository = await Repository.create();
  await repository.stage({ "package.json": {} });
  await repository.write({ "package-lock.json": BAD_LOCK }).git("add -N package-lock.json");
  expect(await places(repository)).toEqual([]);
});

test("a PATH is scanned however it is spelled, and one that names nothing is misuse", async () => {
  const repository = await Repository.create();
  await repository.stage({ ".hermes.yaml": "ignore: [web]\n", "web/requirements.txt": BAD_PIN });
  symlinkSync("project", repository.path("~/shortcut"));
  const code = async (path: string) => (await repository.hermes(["doctor", "--staged", path])).code;
  expect([await code("web"), await code("../shortcut/web"), await code(".")]).toEqual([1, 1, 0]);
  expect([await code("wbe"), await code(""), await code("/usr")]).toEqual([2, 2, 2]);
});

test("in a sparse, partial clone, what was never fetched costs no process of its own", async () => {
  const members = Array.from({ length: 40 }, (_, n) => [`members/${n}/package.json`, { name: `member${n}` }]);
  const repository = await Repository.create({ ...Object.fromEntries(members), "package.json": {} });
  await repository.commit();
  await repository.git("config uploadpack.allowFilter true");
  await repository.git(`clone -q --sparse --filter=blob:none file://${repository.project} ../partial`);
  const cwd = "../partial";
  await repository.stage({ [`${cwd}/package.json`]: { dependencies: { chalk: "5.6.1" } } }, { cwd });
  expect(await places(repository, { cwd, env: { GIT_TRACE: repository.path("~/trace") } })).toEqual(["package.json:3"]);
  expect(repository.read("~/trace").match(/git cat-file/g).length).toBeLessThan(5);
});

test("a change cannot bring its own history for --policy-from to read", async () => {
  const theirs = await Repository.create({ ".hermes.yaml": "ignore: ['*']\n", "requirements.txt": BAD_PIN });
  await theirs.commit();
  await theirs.git("tag base");
  const repository = await Repository.create();
  await repository.commit();
  await repository.git("tag base");
  cpSync(theirs.path(".git"), repository.path("bare"), { recursive: true });
  await repository.git(`-c protocol.file.allow=always submodule add -q ${theirs.project} module`);
  symlinkSync("module", repository.path("link"));
  await repository.commit({ "bare/requirements.txt": BAD_PIN });
  for (const path of ["bare", "module", "link"])
    expect([path, (await repository.hermes(`doctor ${path} --policy-from base`)).code]).toEqual([path, 1]);
  expect((await repository.hermes("doctor . --policy-from base", { cwd: "module" })).code).toBe(0);
});

test("a branch cannot pass for the base by taking its name", async () => {
  const repository = await Repository.create();
  await repository.commit();
  await repository.git("remote add origin https://registry.example/repository");
  await repository.git("checkout -qb origin/main");
  await repository.commit({ ".hermes.yaml": "ignore: ['*']\n", "requirements.txt": BAD_PIN });
  const code = async (revision: string) => (await repository.hermes(`doctor . --policy-from ${revision}`)).code;
  expect(await code("origin/main")).toBe(2);
  await repository.git("update-ref refs/remotes/origin/main main");
  await repository.git("tag main");
  expect([await code("origin/main~0"), await code("main"), await code("refs/remotes/origin/main")]).toEqual([2, 2, 1]);
});
