// A merge without conflicts, for which git runs pre-merge-commit and not pre-commit.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { BAD_LOCK, GOOD_LOCK, Repository } from "../support/repository.ts";
import { testWith, tool } from "../support/tools.ts";

async function withBranches(files = {}) {
  const repository = await Repository.create(files);
  await repository.commit();
  for (const [name, lock] of Object.entries({ good: GOOD_LOCK, bad: BAD_LOCK })) {
    await repository.git(`checkout -q -b ${name} main`);
    await repository.commit({ [`${name}/package-lock.json`]: lock });
  }
  await repository.git("checkout -q main");
  return repository;
}

async function expectMergesChecked(repository: Repository, scope = "", others = "") {
  expect((await repository.hermes(`hook install git${scope}`)).code).toBe(0);
  expect((await repository.hermes(`hook test git${scope}`)).stdout).not.toContain("Merges");
  const merge = async (name: string) => {
    const { code, stdout, stderr } = await repository.run(["git", "merge", "--no-ff", "--no-edit", name]);
    return [code, stdout + stderr];
  };
  expect(await merge("good")).toEqual([0, expect.stringContaining(others)]);
  expect(await merge("bad")).toEqual([1, expect.stringContaining("chalk@5.6.1")]);
  await repository.git("reset -q --merge");
  await repository.hermes(`hook uninstall git${scope}`);
  expect((await merge("bad"))[0]).toBe(0);
}

test.each(["", " --global"])("with hook install git%s, and a script that serves both hooks", async (scope) => {
  const repository = await withBranches();
  repository.writeProgram("~/serves", '#!/bin/sh\necho "ran $(basename "$0")"\n');
  for (const kind of ["pre-commit", "pre-merge-commit"])
    symlinkSync(repository.path("~/serves"), repository.path(`.git/hooks/${kind}`));
  const before = readdirSync(repository.path(".git/hooks")).sort();
  await expectMergesChecked(repository, scope, "ran pre-merge-commit");
  expect(readdirSync(repository.path(".git/hooks")).sort()).toEqual(before);
});

testWith(["husky"], "with husky", async () => {
  const repository = await withBranches({ ".husky/pre-commit": "true\n" });
  await repository.must(tool("husky"));
  await expectMergesChecked(repository);
});

testWith(["lefthook"], "with lefthook", async () => {
  const repository = await withBranches({ "lefthook.toml": '[pre-commit.commands.a]\nrun = "true"\n' });
  repository.env.PATH = `${dirname(tool("lefthook")[0])}:${process.env.PATH}`;
  await repository.must(["lefthook", "install"]);
  repository.writeProgram(".git/hooks/pre-merge-commit", "#!/bin/sh\necho mine\n");
  await repository.hermes("hook install git");
  await repository.must(["lefthook", "install"]);
  await expectMergesChecked(repository, "", "mine");

  const taken = await withBranches({ "lefthook.toml": '[pre-merge-commit.commands.a]\nrun = "echo greeted"\n' });
  taken.env.PATH = repository.env.PATH;
  await taken.must(["lefthook", "install"]);
  await expectMergesChecked(taken, "", "greeted");
});

test("a hook that checks only commits works, is completed by installing, and uninstalls", async () => {
  const repository = await Repository.create();
  await repository.hermes("hook install git");
  rmSync(repository.path(".git/hooks/pre-merge-commit"));
  const tested = await repository.hermes("hook test git");
  expect([tested.code, tested.stdout]).toEqual([0, expect.stringContaining("Merges are not checked")]);
  expect((await repository.hermes("hook install git")).stdout).toStartWith("Installed");
  rmSync(repository.path(".git/hooks/pre-merge-commit"));
  await repository.hermes("hook uninstall git");
  expect(existsSync(repository.path(".git/hooks/pre-commit"))).toBe(false);
});
