import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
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
  expect((await repository.hermes("doctor --staged api")).code).toBe(0);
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
    stdout: expect.stringContaining("Ignored"),
  });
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
      [{ path: "web/package-lock.json", line: 9 }],
    ]);
  }
  expect(
    (await repository.write({ ".hermes.yaml": "[broken" }).hermes("doctor fixtures --policy-from change")).code,
  ).toBe(0);
  for (const revision of ["absent", "--output=x", ""])
    expect((await repository.hermes(["doctor", ".", `--policy-from=${revision}`])).code).toBe(2);
});
