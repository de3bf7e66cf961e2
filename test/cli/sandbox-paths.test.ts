import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { inSandbox, succeeding } from "../support/sandbox.ts";
import { nodeTool, testWith } from "../support/tools.ts";

const GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"];
const sandboxed = (title: string, body: () => unknown) => testWith(["bwrap", "git"], title, body);
const writing = (...paths: string[]) => paths.flatMap((path) => ["--allow-write", path]);

async function repository(files = {}) {
  const machine = new Machine(files);
  await machine.must(["git", "init", "-q"]);
  return machine;
}

testWith(["bwrap", "git", "husky"], "husky fails no install, and sets its hooks up only if let", async () => {
  const machine = await repository({ ".husky/pre-commit": "true" });
  const husky = (flags: string[]) =>
    inSandbox(machine, `node ${nodeTool("husky/bin.js")}`, ["--allow-read", nodeTool("husky"), ...flags]);
  expect((await husky([])).code).toBe(0);
  expect(machine.read(".git/config")).not.toContain("husky");
  expect(await husky(writing(".git", ".husky"))).toMatchObject({ code: 0, stdout: "" });
  expect(machine.read(".git/config")).toContain(".husky/_");
  expect(existsSync(machine.path(".husky/_/pre-commit"))).toBe(true);
  expect((await husky([])).code).toBe(0);
});

sandboxed("naming .git does not show the tokens in its config", async () => {
  const machine = await repository();
  await machine.must(["git", "remote", "add", "origin", "https://me:planted@git.example/a.git"]);
  for (const flag of ["--allow-read", "--allow-write"])
    expect((await inSandbox(machine, "git remote get-url origin", [flag, ".git"])).stdout).toBe(
      "https://git.example/a.git\n",
    );
});

sandboxed("a path inside a locked folder can be opened alone", async () => {
  const machine = await repository({ ".github/workflows/ci.yml": "", ".vscode/settings.json": "" });
  const open = ["echo > .github/workflows/new.yml", "echo > .vscode/settings.json"];
  const flags = writing(".github/workflows", ".vscode/settings.json");
  expect(await succeeding(machine, [...open, "mkdir .github/hooks", "echo > .vscode/tasks.json"], flags)).toEqual(open);
  const absent = await inSandbox(machine, "echo ran", writing(".claude/notes"));
  expect(absent).toMatchObject({ code: 125, stdout: "", stderr: expect.stringContaining("create it first") });
});

sandboxed("a subfolder and a linked work tree can still commit when the repository is named", async () => {
  const machine = await repository({ "web/a": "" });
  const commit = `git add -A && ${GIT.join(" ")} commit --allow-empty -m inside`;
  const tries = [commit, "echo > ../.git/hooks/pre-push"];
  expect(await succeeding(machine, tries, writing(".."), { cwd: "web" })).toEqual([commit]);
  await machine.must(["git", "worktree", "add", "-q", "../linked"]);
  expect(await succeeding(machine, [commit], writing("../project/.git"), { cwd: "~/linked" })).toEqual([commit]);
});

sandboxed("a lock holds between two writable folders", async () => {
  const machine = await repository({ "packages/web/.claude/settings.json": "{}" });
  expect(
    await succeeding(machine, ["cd ../.. && mv packages moved"], writing("../.."), { cwd: "packages/web" }),
  ).toEqual([]);
});

sandboxed("a submodule has its history, without its token and its parent's files", async () => {
  const machine = await repository({ "parent.txt": "" });
  await machine.must(["git", "init", "-q", "../library"]);
  await machine.must([...GIT, "commit", "-qm", "first", "--allow-empty"], { cwd: "~/library" });
  await machine.must(["git", "-c", "protocol.file.allow=always", "submodule", "add", "-q", machine.path("~/library")]);
  await machine.must(["git", "remote", "set-url", "origin", "https://me:planted@git.example/a"], { cwd: "library" });
  const tries = ["git log", "grep -r planted ~", "cat ../parent.txt", "git config a.b c"];
  expect(await succeeding(machine, tries, [], { cwd: "library" })).toEqual(["git log"]);
  machine.write({ "~/false/.git": `gitdir: ${machine.path(".git/modules/library")}` });
  expect((await inSandbox(machine, "ls ~", [], { cwd: "~/false" })).stdout).toBe("false\n");
});

sandboxed("credential files that strayed into the project are hidden, unless named", async () => {
  const hidden = [".netrc", "deploy/.pypirc", ".aws/credentials", "prod.env", ".dev.vars"];
  const shown = ["example.env", "ci.env"];
  const machine = new Machine(Object.fromEntries([...hidden, ...shown].map((name) => [name, "made-up\n"])));
  const { stdout } = await inSandbox(machine, "grep -rl made-up . | sort", ["--allow-read", "ci.env"]);
  expect(stdout).toBe("./ci.env\n./example.env\n");
});
