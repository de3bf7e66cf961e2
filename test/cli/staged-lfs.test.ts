// doctor --staged, where git holds only a Git LFS pointer.
import { expect } from "bun:test";
import { rmSync } from "node:fs";
import { BAD_LOCK, GOOD_LOCK, Repository } from "../support/repository.ts";
import { testWith } from "../support/tools.ts";

async function withLfs() {
  const repository = await Repository.create();
  await repository.git("lfs install");
  await repository.git("lfs track package-lock.json");
  await repository.commit();
  return repository;
}

async function scan(repository: Repository, cwd = ".") {
  const { code, stdout, stderr } = await repository.hermes("doctor --staged", { cwd });
  return [code, (stdout + stderr).replace(/\s+/g, " ")];
}

const FOUND = [1, expect.stringContaining("chalk@5.6.1")];

testWith(["git-lfs"], "the staged content is judged, from any folder, work tree or store", async () => {
  const repository = await withLfs();
  await repository.stage({ "package-lock.json": GOOD_LOCK, "deep/keep": "" });
  expect(await repository.git("cat-file blob :package-lock.json")).toStartWith("version https://git-lfs");
  expect((await scan(repository))[0]).toBe(0);
  await repository.git("worktree add -q ../linked");
  for (const folder of [".", "../linked"]) {
    await repository.stage({ [`${folder}/package-lock.json`]: BAD_LOCK }, { cwd: folder });
    repository.write({ [`${folder}/package-lock.json`]: GOOD_LOCK, [`${folder}/deep/keep`]: "" });
    expect(await scan(repository, `${folder}/deep`)).toEqual(FOUND);
    await repository.git("config lfs.storage elsewhere");
  }
});

testWith(["git-lfs"], "content counts only if it has the pointer's hash", async () => {
  const repository = await withLfs();
  await repository.stage({ "package-lock.json": BAD_LOCK });
  const [, id] = /sha256:(\w+)/.exec(await repository.git("cat-file blob :package-lock.json"));
  repository.write({ [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: GOOD_LOCK });
  expect(await scan(repository)).toEqual(FOUND);
  rmSync(repository.path(".git/lfs"), { recursive: true });
  const [code, said] = await scan(repository.write({ "package-lock.json": GOOD_LOCK }));
  expect([code === 0, said]).toEqual([false, expect.stringContaining("not on this machine")]);
});
