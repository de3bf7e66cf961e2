// The hook for every repository, with real git and the programs that want the hooks folder for themselves.
import { expect, test } from "bun:test";
import { copyFileSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { globalGitConfigPath } from "../../lib/hooks/git/global.ts";
import { HERMES, Machine } from "../support/machine.ts";
import { BAD_LOCK, GOOD_LOCK, Repository } from "../support/repository.ts";
import { testWith, tool } from "../support/tools.ts";

const [INSTALL, UNINSTALL, TEST] = ["install", "uninstall", "test"].map((verb) => `hook ${verb} git --global`);
const FOLDER = "~/.hermes/git-hooks";
const REFUSED = { code: 1, said: expect.stringContaining("chalk@5.6.1") };

async function guarded(files = {}) {
  const repository = await Repository.create(files);
  expect(await repository.hermes(INSTALL)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Installed/) });
  return repository;
}

async function expectTest(machine: Machine, code: number, text: string, options = {}) {
  const result = await machine.hermes(TEST, options);
  const said = (result.stdout + result.stderr).replace(/\s+/g, " ");
  expect([result.code, said]).toEqual([code, expect.stringContaining(text)]);
}

const scripts = (machine: Machine) =>
  readdirSync(machine.path(FOLDER), { withFileTypes: true }).map((entry) => [
    entry.name,
    entry.isFile() && machine.read(`${FOLDER}/${entry.name}`),
  ]);

test("commits are checked in every repository until it is uninstalled", async () => {
  const repository = await guarded();
  const installed = [repository.read("~/.gitconfig"), scripts(repository)];
  expect((await repository.hermes(INSTALL)).stdout).toStartWith("Already installed");
  expect([repository.read("~/.gitconfig"), scripts(repository)]).toEqual(installed);
  await expectTest(repository, 0, "The hook works.");
  await expectTest(repository, 0, "The hook works.", { cwd: "/" });

  await repository.git("init -q ../new");
  const env = { BUN_BE_BUN: "1" };
  expect(await repository.commit({ "../new/package-lock.json": BAD_LOCK }, { cwd: "../new", env })).toEqual(REFUSED);
  expect((await repository.commit({ "package-lock.json": GOOD_LOCK })).code).toBe(0);
  expect((await repository.hermes(UNINSTALL)).stdout).toStartWith("Removed");
  expect((await repository.hermes(UNINSTALL)).stdout).toStartWith("There is no");
  expect(existsSync(repository.path(FOLDER))).toBe(false);
  await expectTest(repository, 1, "not installed");
  expect((await repository.commit({ "package-lock.json": BAD_LOCK })).code).toBe(0);
  expect((await repository.hermes("hook install claude --global")).code).toBe(2);
});

/** What the hooks of all kinds are given during a day's work, in a work tree, a linked one, a submodule and a bare repository. */
async function hookCalls(isGuarded: boolean) {
  const r = isGuarded ? await guarded() : await Repository.create();
  r.env.GIT_AUTHOR_DATE = r.env.GIT_COMMITTER_DATE = "2020-01-01T00:00:00Z";
  const kinds = `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
    post-commit pre-rebase post-checkout post-merge pre-push pre-receive update post-receive post-update
    reference-transaction post-rewrite post-index-change`.split(/\s+/);
  for (const kind of kinds)
    r.writeProgram(
      `~/template/hooks/${kind}`,
      `#!/bin/sh\n{ echo "$(cd "\${0%/*}" && pwd -P)/\${0##*/} in $PWD, $GIT_INDEX_FILE: $# $*"; cat; } >>"$HOME/log"\n`,
    );
  r.env.GIT_TEMPLATE_DIR = r.path("~/template");
  await r.must([
    "sh",
    "-ec",
    `git init -q; git init -q --bare -b main ../bare
    mkdir deep; echo 1 >deep/a; git add .; (cd deep; git commit -m one; git tag first); git commit --amend -m two
    git push ../bare main
    git worktree add -b side ../linked; (cd ../linked/deep; echo 2 >b; git add b; git commit -m side; git tag second)
    git commit --allow-empty -m three; git merge --no-edit side
    git format-patch -1 --stdout side >../patch; git checkout -b other first; git am ../patch; git rebase side
    git -c protocol.file.allow=always submodule add ../bare sub; git -C sub commit --allow-empty -m inner
    git -C ../bare tag third main; git -C .git tag fourth`,
  ]);
  return r.read("~/log").replaceAll(r.home, "~").split("\n");
}

test("a repository's own hooks get the same calls, arguments and input as without it", async () => {
  const [without, withHook] = await Promise.all([hookCalls(false), hookCalls(true)]);
  expect(without.length).toBeGreaterThan(100);
  expect(withHook).toEqual(without);
}, 60_000);

test("a repository's own hook can refuse, and one that is switched off stays off", async () => {
  const repository = await guarded();
  repository.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  expect((await repository.commit()).code).toBe(0);
  repository.writeProgram(".git/hooks/commit-msg", "echo no; exit 7\n");
  expect(await repository.commit()).toEqual({ code: 1, said: expect.stringContaining("no") });
  expect((await repository.run(["git", "hook", "run", "commit-msg"])).code).toBe(7);
});

test("a push to a checked-out branch still updates a clean work tree, and no other", async () => {
  const repository = await guarded();
  await repository.git("init -q -b main ../site");
  await repository.git("-C ../site config receive.denyCurrentBranch updateInstead");
  const push = async (a: string) => {
    await repository.commit({ a });
    const { code, stderr } = await repository.run(["git", "push", "../site", "main"]);
    return [code, repository.read("../site/a"), stderr];
  };
  expect(await push("1")).toEqual([0, "1", expect.anything()]);
  expect(await push("2")).toEqual([0, "2", expect.anything()]);
  repository.write({ "../site/a": "mine" });
  expect(await push("3")).toEqual([1, "mine", expect.stringContaining("unstaged changes")]);
  await repository.git("-C ../site add a");
  expect(await push("4")).toEqual([1, "mine", expect.stringContaining("has staged changes")]);
  repository.writeProgram("../site/.git/hooks/push-to-checkout", "#!/bin/sh\necho own\n");
  expect(await push("5")).toEqual([0, "mine", expect.stringContaining("own")]);

  await repository.git("-C ../site config receive.procReceiveRefs refs/for");
  expect((await repository.run(["git", "push", "../site", "main:refs/for/x"])).stderr).toContain("cannot find hook");
});

test("the user's own core.hooksPath keeps working, whenever it is set", async () => {
  const repository = await Repository.create();
  for (const name of ["mine", "later"])
    for (const kind of ["pre-commit", "reference-transaction"])
      repository.writeProgram(`~/${name}/${kind}`, `#!/bin/sh\necho ${name} ${kind}\n`);
  await repository.git("config --global core.hooksPath ~/mine");
  await repository.hermes(INSTALL);
  expect((await repository.commit()).said).toContain("mine pre-commit\nmine reference-transaction");
  await repository.git("config --global core.hooksPath ~/later");
  expect((await repository.commit()).said).toContain("later pre-commit\nlater reference-transaction");
  expect(await repository.commit({ "package-lock.json": BAD_LOCK })).toEqual(REFUSED);
  repository.writeProgram("~/later/commit-msg", "#!/bin/sh\nexit 1\n");
  await expectTest(repository, 0, "The hook works.");
  await repository.hermes(UNINSTALL);
  expect(await repository.git("config core.hooksPath")).toBe("~/later\n");

  const plain = await guarded({ "~/.gitconfig": "[user]\nname = T\nemail = t@example.com\n[core]\npager = cat\n" });
  await plain.git(`config --global core.hooksPath ${repository.path("~/mine")}`);
  expect((await plain.commit()).said).toContain("mine reference-transaction");
});

test("a setting that overrides it is named, and installing again mends that", async () => {
  const repository = await guarded();
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.hooksPath", GIT_CONFIG_VALUE_0: "/dev/null" };
  await expectTest(repository, 1, "The environment sets", { env });
  await repository.git("config --global core.hooksPath ~/mine");
  await expectTest(repository, 1, ".gitconfig sets core.hooksPath");
  await repository.hermes(INSTALL);
  await expectTest(repository, 0, "The hook works.");
});

test.each([
  ["none", {}, {}, "~/.gitconfig"],
  ["an empty one", { "~/.gitconfig": "" }, {}, "~/.gitconfig"],
  ["odd bytes", { "~/.gitconfig": Buffer.from("[user]\r\n name = \xe9 # x", "latin1") }, {}, "~/.gitconfig"],
  ["a last backslash", { "~/.gitconfig": "[alias]\nx = y \\" }, {}, "~/.gitconfig"],
  ["the XDG one", { "~/.config/git/config": "[include]\n" }, {}, "~/.config/git/config"],
  ["GIT_CONFIG_GLOBAL", { "~/.gitconfig": "" }, { GIT_CONFIG_GLOBAL: "../named" }, "~/named"],
])("the config comes back byte for byte: %s", async (_, files, env, name) => {
  const machine = new Machine(files);
  Object.assign(machine.env, env, { HERMES_HOME: machine.path('~/it\'s "é" $x #;') });
  const bytes = () => existsSync(machine.path(name)) && readFileSync(machine.path(name), "hex");
  const before = bytes();
  const site = { env: machine.env, cwd: machine.project, home: { user: machine.home } };
  expect(globalGitConfigPath(site)).toBe(machine.path(name));
  await machine.hermes(INSTALL);
  expect(bytes()).not.toBe(before);
  await expectTest(machine, 0, "The hook works.");
  await machine.hermes(UNINSTALL);
  expect(bytes()).toBe(before);
});

test("a linked config stays a link, and edits since the install survive", async () => {
  const machine = new Machine({ "~/dotfiles/git": "# mine\n" });
  symlinkSync("dotfiles/git", machine.path("~/.gitconfig"));
  for (const [key, left] of [
    ["user.name", "# mine\n[user]\n\tname = x\n"],
    ["include.path", "# mine\n[user]\n\tname = x\n[include]\n\tpath = x\n"],
  ]) {
    await machine.hermes(INSTALL);
    await machine.must(["git", "config", "--global", "--add", key, "x"]);
    expect((await machine.hermes(INSTALL)).stdout).toStartWith("Already");
    await machine.hermes(UNINSTALL);
    expect([lstatSync(machine.path("~/.gitconfig")).isSymbolicLink(), machine.read("~/dotfiles/git")]).toEqual([
      true,
      left,
    ]);
  }
});

test("a config that is broken or is no file is left alone", async () => {
  const machine = new Machine({ "~/.gitconfig": "[broken\n", "~/folder/keep": "" });
  for (const env of [{}, { GIT_CONFIG_GLOBAL: machine.path("~/folder") }])
    expect((await machine.hermes(INSTALL, { env })).code).toBe(1);
  expect([machine.read("~/.gitconfig"), existsSync(machine.path(FOLDER))]).toEqual(["[broken\n", false]);
});

test("without the binary it says how to remove it; without the Hermes home, repositories keep their hooks", async () => {
  const repository = await Repository.create();
  repository.writeProgram("~/it's gone", "");
  copyFileSync(HERMES, repository.path("~/it's gone"));
  await repository.must([repository.path("~/it's gone"), ...INSTALL.split(" ")]);
  rmSync(repository.path("~/it's gone"));
  await expectTest(repository, 1, "which is gone");
  const { code, said } = await repository.commit();
  expect([code, said]).toEqual([1, expect.stringContaining("cannot find hermes")]);
  await repository.must(["sh", "-c", /To remove the hook: (.*)/.exec(said)[1]]);
  expect((await repository.commit()).code).toBe(0);

  await repository.hermes(INSTALL);
  rmSync(repository.path("~/.hermes"), { recursive: true });
  repository.writeProgram(".git/hooks/pre-commit", "#!/bin/sh\necho ran\n");
  expect(await repository.commit()).toEqual({ code: 0, said: "ran\n" });
  await expectTest(repository, 1, "is gone");
});

test("a repository's own hermes hook goes in its own folder, and the commit is scanned once", async () => {
  const repository = await guarded();
  const before = scripts(repository);
  expect((await repository.hermes("hook install git")).stdout).toContain(".git/hooks/pre-commit");
  expect((await repository.hermes("hook test git")).code).toBe(0);
  expect((await repository.commit({ "package-lock.json": GOOD_LOCK })).said).toMatch(/^hermes: .*\n$/);
  const hook = repository.read(".git/hooks/pre-commit");
  repository.write({ ".git/hooks/pre-commit": hook.replace("\n", "\nexit 0\n") });
  expect(await repository.commit({ "package-lock.json": BAD_LOCK })).toEqual(REFUSED);
  await repository.hermes("hook uninstall git");
  expect(scripts(repository)).toEqual(before);
});

testWith(["husky"], "husky's core.hooksPath wins, and hook test says so", async () => {
  const repository = await guarded({ ".husky/pre-commit": "echo ran\n" });
  await repository.must(tool("husky"));
  await expectTest(repository, 1, "wins over the global hook");
  await repository.hermes("hook install git");
  await expectTest(repository, 0, "Its own hook runs hermes");
});

const WITHOUT_GLOBAL = { env: { GIT_CONFIG_GLOBAL: "/dev/null" } };

testWith(["pre-commit"], "the pre-commit framework is installed as hook test says, and then runs", async () => {
  const hooks = [{ id: "greet", name: "greeted", entry: "true", language: "system", always_run: true }];
  const repository = await guarded({ ".pre-commit-config.yaml": { repos: [{ repo: "local", hooks }] } });
  expect((await repository.run([...tool("pre-commit"), "install"])).code).toBe(1);
  await expectTest(repository, 0, "GIT_CONFIG_GLOBAL=/dev/null pre-commit install");
  await repository.must([...tool("pre-commit"), "install"], WITHOUT_GLOBAL);
  expect((await repository.commit({ "package.json": {} })).said).toMatch(/^hermes: .*\ngreeted/);
  await repository.hermes("hook install git");
  expect((await repository.commit({ "package-lock.json": GOOD_LOCK })).said).toMatch(/^hermes: .*\ngreeted/);
});

testWith(["lefthook"], "lefthook never gets into the global folder, and runs from the repository's", async () => {
  const config = (word: string, more = "") => ({
    "lefthook.yml": `pre-commit:\n  jobs:\n    - run: echo ${word}\n${more}`,
  });
  const repository = await guarded(config("greeted"));
  repository.env.PATH = `${dirname(tool("lefthook")[0])}:${process.env.PATH}`;
  const before = scripts(repository);
  for (const args of ["install", "install --force", "uninstall"])
    await repository.run(["lefthook", ...args.split(" ")]);
  await repository.must(["lefthook", "install"], WITHOUT_GLOBAL);
  expect(await repository.commit()).toEqual({ code: 0, said: expect.stringContaining("greeted") });
  await Bun.sleep(1100);
  const changed = config("changed", "post-commit:\n  jobs:\n    - run: echo added\n");
  expect(await repository.commit(changed)).toEqual({ code: 0, said: expect.stringContaining("changed") });
  expect(repository.read(".git/hooks/post-commit")).toContain("lefthook");
  expect(scripts(repository)).toEqual(before);
  expect(await repository.commit({ "package-lock.json": BAD_LOCK })).toEqual(REFUSED);
});

test("a hook that another program wrote into the folder is noticed, and set aside", async () => {
  const repository = await guarded();
  rmSync(repository.path(`${FOLDER}/pre-push`));
  repository.writeProgram(`${FOLDER}/pre-push`, "#!/bin/sh\n");
  await expectTest(repository, 1, "pre-push");
  expect((await repository.hermes(INSTALL)).stdout).toContain("pre-push.replaced-");
  await expectTest(repository, 0, "The hook works.");
});

testWith(["git-lfs"], "Git LFS uploads its content, although it cannot install its hooks", async () => {
  const repository = await guarded();
  const before = scripts(repository);
  await repository.git("lfs install --skip-repo");
  await repository.run(["git", "lfs", "install"]);
  await repository.git("lfs track *.bin");
  await repository.commit({ "a.bin": "content" });
  await repository.git("init -q --bare -b main ../bare");
  await repository.git(`remote add origin file://${repository.path("../bare")}`);
  await repository.git("push -q origin main");
  await repository.git(`clone -q file://${repository.path("../bare")} ../clone`);
  expect([repository.read("../clone/a.bin"), scripts(repository)]).toEqual(["content", before]);
});
