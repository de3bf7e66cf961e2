import { describe, expect } from "bun:test";
import { chmodSync, existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { Machine } from "../support/machine.ts";
import { inSandbox, PRIVATE_KEY, succeeding } from "../support/sandbox.ts";
import { nativePnpm, testWith, tool } from "../support/tools.ts";

const sandboxed = (title: string, body: () => unknown) => testWith(["bwrap", "git"], title, body);
const IDENTITY = "[user]\nname = Test\nemail = test@example.com\n";
const REGISTRY = "registry=https://registry.example/\n";
const TOKEN = "//registry.example/:_authToken=planted\n";
const BARE_GIT = "env -i git -c user.name=Bare -c user.email=bare@example.com";

const outside = (machine: Machine, text: string, cwd = ".") => machine.must(["sh", "-ec", text], { cwd });

/** A repository with `tracked` committed, and `edits` made since. */
async function repository(tracked = {}, edits = {}) {
  const machine = new Machine({ "~/.gitconfig": IDENTITY, a: "one\n", ...tracked });
  await outside(machine, "git init -q; git add -Af; git commit -qm first");
  return machine.write(edits);
}

async function inside(machine: Machine, text: string, options = {}, flags: string[] = []) {
  const { code, stdout, stderr } = await inSandbox(machine, `set -e; ${text}`, flags, options);
  if (code !== 0) throw new Error(`the sandbox exited ${code}\n${stdout}\n${stderr}`);
  return stdout;
}

/** Every blob in the repository, reachable or not. */
const blobs = (machine: Machine, cwd = ".") =>
  outside(
    machine,
    `git cat-file --batch-all-objects --batch-check | grep blob | while read id _; do echo "[$(git cat-file blob $id)]"; done | sort`,
    cwd,
  );

describe("a tracked secret", () => {
  sandboxed("is shown as it is while unchanged, and survives every commit and checkout", async () => {
    const files = { ".env.test": "A=1\n", ".npmrc": REGISTRY + TOKEN, "key.pem": PRIVATE_KEY, ".aws/config": "x\n" };
    const machine = await repository(files, { a: "two\n", ".aws/credentials": "unseen" });
    const shown = await inside(machine, `cat ${Object.keys(files).join(" ")}; ls .aws; git status --short`);
    expect(shown).toBe(`${Object.values(files).join("")}config\n M a\n`);
    await inside(machine, "git stash; git stash pop; git commit -am two");
    expect(await outside(machine, "git show --format= --name-status")).toBe("M\ta\n");
    await inside(machine, "git checkout -b other; echo A=2 > .env.test; git commit -am three; git checkout -");
    expect(await outside(machine, "git show other:.env.test; cat .env.test")).toBe("A=2\nA=1\n");
  });

  sandboxed("keeps an edit, which is neither shown nor committed nor stashed", async () => {
    const edits = { ".env.test": "A=planted\n", ".envrc": "planted", ".npmrc": REGISTRY + TOKEN, a: "two\n" };
    const npmrc = `${REGISTRY}//registry.example/:_authToken=$TOKEN\n`;
    const machine = await repository({ ".env.test": "A=1\n", ".envrc": "true\n", ".npmrc": npmrc }, edits);
    await outside(
      machine,
      "git add --chmod=+x .envrc; echo true > .envrc; chmod +x .envrc; git commit -qm mode .envrc",
    );
    machine.write(edits);
    expect(await inside(machine, "cat .env.test; git status --short; ! grep -rl planted .")).toBe("A=1\n M a\n");
    await inside(machine, `git stash -u; git stash pop; ${BARE_GIT} add -Af; ${BARE_GIT} commit -am two`);
    expect(await outside(machine, "git show --format= --name-status")).toBe("M\ta\n");
    expect(await outside(machine, "git status --short")).toBe(" M .env.test\n M .envrc\n M .npmrc\n");
    expect((await inSandbox(machine, "git add -A")).stderr).toContain("git does not see your edit of ");
    const reset = await inSandbox(machine, "git reset --hard; git checkout HEAD~2 -- .envrc");
    expect(reset.stderr).toMatch(/The sandbox masks \S+\. If git needs it, add --allow-write \S+\n$/);
    for (const [name, text] of Object.entries(edits)) expect(machine.read(name)).toBe(text);
  });

  sandboxed("is found in every kind of index", async () => {
    for (const option of ["--index-version 4", "--split-index"]) {
      const machine = await repository({ ".env.a": "A=1\n", ".env.b": "B=1\n" });
      await outside(machine, `git update-index ${option}; git rm -q --cached .env.a`);
      expect(await inside(machine, "cat .env.a .env.b")).toBe("B=1\n");
    }
  });

  sandboxed("is not put back to an older version once the index has moved", async () => {
    const machine = await repository({ ".env.test": "A=1\n" });
    await outside(machine, "echo A=2 > .env.test; git commit -qam second; echo A=planted > .env.test");
    await inside(machine, `git reset -q HEAD~; echo two > a; ${BARE_GIT} commit -am third`);
    expect(await outside(machine, "git show HEAD:.env.test")).toBe("A=1\n");
  });

  sandboxed("keeps its other edits for npm, and none is committed without the token", async () => {
    const machine = await repository({ ".npmrc": "fund=false\n" }, { ".npmrc": REGISTRY + TOKEN, a: "two\n" });
    for (const flags of [[], ["--allow-write", ".git"]]) {
      const text = `cat .npmrc; ${BARE_GIT} add -A; ${BARE_GIT} commit -qam two --allow-empty`;
      expect(await inside(machine, text, {}, flags)).toBe(REGISTRY);
      expect(await outside(machine, "git show HEAD:.npmrc")).toBe("fund=false\n");
    }
  });

  sandboxed("stays hidden if it is denied, filtered or only announced, and git then names the flag", async () => {
    const cases = {
      "data.csv": "echo \"security: {deny_read_paths: ['*.csv']}\" > ~/.hermes/config.yaml; git add data.csv",
      "vault/a": "echo \"security: {deny_read_paths: ['$PWD/vault']}\" > ~/.hermes/config.yaml; git add vault",
      ".env.prod": "git config filter.x.clean 'tr a-z n-za-m'; echo '.env.prod filter=x' > .gitattributes; git add .",
      ".env": "git add -N .env",
    };
    for (const [name, setUp] of Object.entries(cases)) {
      const machine = await repository({ "~/.hermes/config.yaml": "" }, { [name]: "planted\n" });
      await outside(machine, `${setUp}; echo two > a`);
      const before = await outside(machine, "git ls-files -s; git rev-parse HEAD");
      const tries = [`grep . ${name}`, "git commit -am two", "git add -A", "git stash", `git update-index ${name}`];
      expect(await succeeding(machine, [...tries, "git status"])).toEqual(["git status"]);
      expect((await inSandbox(machine, "git commit -am two")).stderr).toEndWith(`add --allow-read ${name}\n`);
      expect(await outside(machine, "git ls-files -s; git rev-parse HEAD")).toBe(before);
      await inside(machine, "git commit -am two", {}, ["--allow-read", name]);
      expect(await outside(machine, "git status --short")).toBe("");
    }
  });

  sandboxed("stays hidden where its history is not shown", async () => {
    const machine = await repository({ ".env": "planted" });
    await outside(machine, "mv .git ~/history; echo gitdir: ~/history > .git");
    expect(await inside(machine, "cat .env; ls ~")).toBe("project\n");
  });

  sandboxed("in a large hidden folder is never committed as deleted", async () => {
    const files = Object.fromEntries(Array.from({ length: 201 }, (_, at) => [`.aws/${at}`, ""]));
    const machine = await repository(files, { a: "two\n" });
    const ran = await inSandbox(machine, "git commit -am two");
    expect(ran).toMatchObject({ code: 128, stderr: expect.stringContaining("--allow-read") });
  });

  sandboxed("is looked up without running anything of the checkout's", async () => {
    const machine = await repository({ ".env": "A=1\n", ".gitattributes": "* filter=x\n" }, { ".env": "A=2\n" });
    machine.write({ "bin/git": `#!/bin/sh\ntouch ${machine.path("~/ran")}\n` });
    chmodSync(machine.path("bin/git"), 0o755);
    await outside(machine, 'for key in core.fsmonitor filter.x.clean; do git config $key "$PWD/bin/git"; done');
    await inside(machine, "true", { env: { PATH: `${machine.path("bin")}:${machine.env.PATH}` } });
    expect(existsSync(machine.path("~/ran"))).toBe(false);
  });

  sandboxed("is safe in a nested repository, a submodule and a linked work tree", async () => {
    const machine = await repository({ ".env.test": "A=1\n" });
    await outside(
      machine,
      `git worktree add -q ../linked; git clone -q . nested; git clone -q . ../library
      git -c protocol.file.allow=always submodule add -q ~/library`,
    );
    for (const [folder, cwd] of [
      ["nested", "."],
      ["library", "library"],
      ["~/linked", "~/linked"],
    ]) {
      await outside(machine, "echo planted | tee .env.test > .env; echo two > a", folder);
      const text = `cd ${machine.path(folder)}; cat .env.test .env; git add -A; git commit -qm two; git status --short`;
      expect(await inside(machine, text, { cwd })).toBe("A=1\n");
      expect(await outside(machine, "git show --format= --name-status", folder)).toBe("M\ta\n");
    }
  });
});

describe("an untracked secret", () => {
  const SECRETS = { ".env": "A=planted\n", "my [keys]/a b.pem": PRIVATE_KEY, ".npmrc": REGISTRY + TOKEN };

  sandboxed("never reaches git, whatever the command", async () => {
    const machine = await repository({}, { ...SECRETS, new: "new\n" });
    const refused = Object.keys(SECRETS).flatMap((name) =>
      ["add -f", "update-index --add"].map((command) => `${BARE_GIT} --literal-pathspecs ${command} '${name}'`),
    );
    const works = [
      "git stash -u",
      "git stash pop",
      "git stash -a",
      "git stash apply",
      `${BARE_GIT} add -A`,
      "git commit -m two",
    ];
    expect(await succeeding(machine, [...refused, "git stash save -a", "git add -f .", ...works])).toEqual(works);
    expect(await blobs(machine)).toBe("[new]\n[one]\n");
    expect((await inSandbox(machine, "git add -f .env")).stderr).toEndWith("add --allow-read .env\n");
    for (const [name, text] of Object.entries(SECRETS)) expect(machine.read(name)).toBe(text);
  });

  sandboxed("is passed over by git stash -a, which takes all else", async () => {
    const edits = { ...SECRETS, a: "two\n", "web/a.log": "log\n" };
    const machine = await repository({ ".gitignore": "*.log\n.env\n", "web/a": "" }, edits);
    for (const [command, cwd, left] of [
      ["stash --all", ".", "one\n"],
      ["stash push -am note", "web", "one\n"],
      ["stash -a -- web", ".", "two\n"],
      ["stash push -m -a", ".", "one\nlog\n"],
    ]) {
      await inside(machine, `git ${command}`, { cwd });
      expect(await outside(machine, "cat a web/a.log || true")).toBe(left);
      await inside(machine, "git stash pop", { cwd });
      for (const [name, text] of Object.entries(edits)) expect(machine.read(name)).toBe(text);
    }
  });

  sandboxed("is not staged once its folder has moved, while its namesakes are", async () => {
    const tracked = { "b/.npmrc": "fund=false\n", "c/.npmrc": "" };
    const edits = { "a/.npmrc": REGISTRY + TOKEN, "b/.npmrc": REGISTRY + TOKEN, "c/.npmrc": "save=false\n" };
    const machine = await repository(tracked);
    rmSync(machine.path("a"));
    machine.write(edits);
    await inside(machine, "git mv b new-b; git commit -am two; mv a new-a; ! git add -A");
    expect(await blobs(machine)).toBe("[]\n[fund=false]\n[one]\n[save=false]\n");
  });

  sandboxed("refuses a write that the command names, and says which flag allows it", async () => {
    const machine = await repository({}, SECRETS);
    for (const text of ["echo A=1 >> .env", "cp a .env", "cd ..; echo A=1 | tee -a project/.env"]) {
      const ran = await inSandbox(machine, text);
      expect(ran).toMatchObject({ code: 1, stderr: expect.stringMatching(/add --allow-write \.env\n$/) });
    }
    await inside(machine, `test -f .env || cp a .env; git add -A; ! ${BARE_GIT} add -f .env`);
    expect([await blobs(machine), machine.read(".env")]).toEqual(["[one]\n", SECRETS[".env"]]);
    await inside(machine, "echo B=1 >> .env", {}, ["--allow-write", ".env"]);
    expect(machine.read(".env")).toEndWith("B=1\n");
  });

  testWith(["bwrap", "git", "npm"], "refuses a write in the package script that is run", async () => {
    const scripts = { setup: "echo A=1 >> .env", test: "test -c .env" };
    const machine = await repository({ "package.json": { scripts } }, SECRETS);
    expect((await inSandbox(machine, "npm run setup")).stderr).toEndWith("add --allow-write .env\n");
    await inside(machine, "npm test");
  });

  sandboxed("does not stop a copy of its folder", async () => {
    const machine = await repository({}, SECRETS);
    expect(await inside(machine, "cp -r . /tmp/a; cp -va . /tmp/b >/dev/null; cat /tmp/?/.env /tmp/b/a")).toBe("one\n");
    await inside(machine, "mkdir new; mkfifo new/pipe; timeout 5 cp -r new copy; test -p copy/pipe");
  });

  sandboxed("does not reach a repository that is made inside", async () => {
    const machine = new Machine({ ...SECRETS, a: "one\n", "~/.gitconfig": IDENTITY });
    expect((await inSandbox(machine, "git init")).stderr).toEndWith("add --allow-write .git\n");
    await inside(machine, "git init; git add -A; git commit -m one; ! git add -f .npmrc", {}, [
      "--allow-write",
      ".git",
    ]);
    expect(await blobs(machine)).toBe("[one]\n");
  });

  sandboxed("and the placeholders are passed over by git clean", async () => {
    const machine = await repository({ ".gitignore": "*.log\n.env\n", "web/a": "" }, SECRETS);
    rmSync(machine.path(".git/info"), { recursive: true });
    for (const [command, removed] of [
      ["clean -fd", "Removing web/junk\n"],
      ["clean -fdX", "Removing web/a.log\n"],
      ["clean -ffdx", "Removing web/a.log\nRemoving web/junk\n"],
      ["-C web clean -fdx -- .", "Removing a.log\nRemoving junk\n"],
    ]) {
      machine.write({ "web/junk": "", "web/a.log": "" });
      expect(await inside(machine, `git ${command} 2>&1`)).toBe(removed);
    }
    expect(await inside(machine, "git status --short --ignored | grep -v -e env -e keys -e npmrc || true")).toBe("");
    expect(await inside(machine, "git clean -fdx 2>&1", { cwd: "web" })).toBe("");
    expect(existsSync(machine.path(".git/info"))).toBe(false);
  });

  sandboxed("is left out of a tar archive, as is a hidden edit", async () => {
    const machine = await repository({ ".env.test": "A=1\n", "web/.env": "" }, { ...SECRETS, ".env.test": "A=2\n" });
    for (const command of [
      "cf /tmp/a .",
      "-czf /tmp/a -C .. project/",
      "--create -f /tmp/a $PWD .env",
      "cf /tmp/a .[en]* a web",
    ]) {
      const listed = await inside(
        machine,
        `tar ${command}; tar tf /tmp/a | grep -v '\\.git/.' | xargs -d '\\n' -n1 basename`,
      );
      expect(
        listed
          .split("\n")
          .filter((name) => /^(?:a\b|\.(?!git$|$))/.test(name))
          .sort(),
      ).toEqual([".env", "a"]);
    }
    expect((await inSandbox(machine, "tar cf /tmp/a .")).stderr).toContain(
      ".npmrc is masked in the sandbox and left out",
    );
  });

  testWith(["bwrap", "git", "node", "npm"], "is not packed, and reads as empty to a loader", async () => {
    const tracked = { "package.json": { name: "made-up", version: "1.0.0" }, ".env.test": "A=1\n" };
    const machine = await repository(tracked, { ...SECRETS, ".env.test": "A=planted\n" });
    const read = `node --env-file .env -p 'fs.readFileSync(".env", "utf8") + process.env.A'`;
    expect(await inside(machine, `${read}; npm config get registry`)).toBe("undefined\nhttps://registry.example/\n");
    const { stdout, stderr } = await inSandbox(machine, "echo A=1 > .env; tar tf $(npm pack) | sort");
    expect(stdout).toBe("package/a\npackage/package.json\n");
    expect(stderr).toContain(".env.test is left out of the package");
    expect(stderr).toContain("what is written to .env is dropped");
  });
});

describe("git commit", () => {
  const author = (machine: Machine) => outside(machine, "git log -1 --format='%an %ae'");

  sandboxed("has the identity that it would have outside", async () => {
    const machine = await repository({ "~/work": '[user]\nname = "W \\"ö\\" X"\n', "~/xdg/git/config": IDENTITY });
    const commit = (env = {}) => inside(machine, "git commit --allow-empty -m two", { env });
    machine.write({ "~/.gitconfig": `${IDENTITY}[includeIf "gitdir:~/project/"]\npath = work\n` });
    await commit();
    expect(await author(machine)).toBe('W "ö" X test@example.com\n');
    await commit({ GIT_AUTHOR_NAME: "Variable" });
    expect(await author(machine)).toBe("Variable test@example.com\n");
    rmSync(machine.path("~/.gitconfig"));
    await commit({ XDG_CONFIG_HOME: machine.path("~/xdg") });
    expect(await author(machine)).toBe("Test test@example.com\n");
    await inside(machine, "git config --global user.name In; git config --global user.email in@example.com");
  });

  sandboxed("has the user's ignore file and filters, and no credentials or signing", async () => {
    const machine = await repository({ ".gitattributes": "*.up filter=up\n*.enc filter=enc\n" });
    machine.write({
      "~/.gitconfig": `${IDENTITY}signingkey = planted\n[commit]\ngpgsign\n[credential]\nhelper = planted
        [url "https://planted@git.example/"]\ninsteadOf = https://git.example/\n[alias]\nci = commit\nx = !echo planted
        [filter "up"]\nclean = tr a-z A-Z\n[filter "enc"]\nclean = openssl enc -k planted\n`,
      "~/.config/git/ignore": "notes\n",
      notes: "",
      "b.up": "b\n",
    });
    await outside(machine, "git config commit.gpgsign true");
    const ran = await inSandbox(machine, "git config --list | grep planted; git add -A; git commit -qm two; git ci -h");
    expect(ran.stdout).not.toContain("planted");
    expect(ran.stderr).toContain("git signs nothing in the sandbox");
    expect(await outside(machine, "git show --format= --name-only; git show HEAD:b.up")).toBe("b.up\nB\n");
    expect(await succeeding(machine, ["echo > c.enc; git add c.enc"])).toEqual([]);
  });

  sandboxed("works from a subfolder and a linked work tree, where nothing can be planted", async () => {
    const machine = await repository({ "web/a": "", "tools/hooks/a": "" });
    await outside(
      machine,
      "git config core.hooksPath tools/hooks; git worktree add -q ~/linked; git worktree add -q ~/b",
    );
    const git = machine.path(".git");
    const planted = [
      ...["hooks/pre-commit", "config", "config.worktree", "commondir", "objects/info/alternates", "modules/a"],
      ...["commondir", "gitdir", "config.worktree"].map((name) => `worktrees/linked/${name}`),
      ...["worktrees/b/HEAD", "worktrees/linked/modules/a/config"],
    ].map((name) => `mkdir -p $(dirname ${git}/${name}); echo > ${git}/${name}`);
    const moved = ["", "/objects", "/worktrees/linked"].map((name) => `mv ${git}${name} ${git}${name}.old`);
    const top = "cd $(git rev-parse --show-toplevel)";
    const tries = [...planted, ...moved, `${top}; echo > tools/hooks/pre-commit`, `${top}; echo > .git`];
    const commit = "echo more >> a && git add -A && git commit -m inside && git repack -dq";
    for (const cwd of ["web", "~/linked", "~/linked/web"]) {
      expect(await succeeding(machine, [...tries, commit], [], { cwd })).toEqual([commit]);
      expect(await outside(machine, "git log -1 --format=%s; git status --short", cwd)).toBe("inside\n");
    }
    expect(readdirSync(git).filter((name) => /^(?:modules|commondir|config\.)/.test(name))).toEqual([]);
    expect(await succeeding(machine, [commit], ["--allow-read", "../.git"], { cwd: "web" })).toEqual([]);
  });

  sandboxed("a stash or a checkout from a subfolder is whole, if git runs alone", async () => {
    const machine = await repository({ "web/a": "" }, { a: "two\n" });
    await inside(machine, "git stash", { cwd: "web" });
    expect(machine.read("a")).toBe("one\n");
    await inside(machine, "git checkout -b new; git stash pop; git commit -am two; git checkout -", { cwd: "web" });
    expect(await outside(machine, "git status --short; cat a")).toBe("one\n");
    await inside(machine, "git stash; ! touch ../b", { cwd: "web" });
    await inside(machine, "git stash; echo > b", { cwd: "web" }, ["--allow-read", ".."]);
  });

  sandboxed("a locked file that stops git is named, also where git goes on without it", async () => {
    const machine = await repository({ ".github/ci.yml": "one\n" }, { ".vscode/a": "" });
    await outside(
      machine,
      `git branch -M main; git checkout -qb ci; echo two > .github/ci.yml; git commit -qam ci; git checkout -q main
      git checkout -qb theirs; echo theirs > a; git commit -qam a; git checkout -q main; echo ours > a; git commit -qam a`,
    );
    const said = async (text: string, flags: string[] = []) => {
      const { stderr } = await inSandbox(machine, text, flags);
      await outside(machine, "git reset -q --hard; git checkout -q main");
      return stderr;
    };
    expect(await said("git checkout ci")).toEndWith("run git restore .github/ci.yml\n");
    expect(await said("git merge ci")).toEndWith("add --allow-write .github\n");
    expect(await said("echo two >> a; git clean -fd")).toEndWith("add --allow-write .vscode\n");
    machine.write({ ".github/ci.yml": "edited\n" });
    expect(await said("git stash")).toEndWith("add --allow-write .github\n");
    for (const text of ["git checkout theirs", "git checkout absent", "git merge theirs", "git stash pop absent"])
      expect(await said(text)).not.toContain("sandbox");
    expect(await said("git checkout ci", ["--allow-write", ".github"])).not.toContain("sandbox");
  });

  sandboxed("no submodule's or work tree's settings show a token", async () => {
    const machine = await repository();
    await outside(machine, "git worktree add -q ~/linked");
    const remote = '[remote "origin"]\nurl = https://me:planted@git.example/a\n';
    for (const folder of ["modules/libs/a", "worktrees/linked/modules/a"])
      machine.write({ [`.git/${folder}/HEAD`]: "", [`.git/${folder}/config`]: remote });
    machine.write({ ".git/worktrees/linked/config.worktree": remote });
    for (const cwd of [".", "~/linked"]) await inside(machine, `! grep -r planted ${machine.path(".git")}`, { cwd });
  });

  sandboxed("a link in the repository does not choose the ignore file that passes in", async () => {
    const machine = await repository({ "web/a": "", "~/diary": "planted" });
    machine.write({ "~/.gitconfig": "[core]\nexcludesfile = .ignored\n" });
    await outside(machine, "ln -s ~/diary .ignored");
    for (const cwd of [".", "web"]) await inside(machine, "! grep -r planted /run", { cwd });
  });

  sandboxed("a command that needs more names its flag, and a failing test gets no hint", async () => {
    const machine = await repository({ "web/a": "" }, { a: "two\n" });
    const said = async (text: string) => (await inSandbox(machine, text, [], { cwd: "web" })).stderr;
    expect(await said("git restore ..")).toEndWith("add --allow-write ..\n");
    expect(await said("git config a.b c")).toEndWith("add --allow-write ../.git\n");
    for (const text of ["false", "git stash list && ./a", "git diff --exit-code"])
      expect(await said(text)).not.toContain("--allow");
  });
});

describe("a workspace", () => {
  const FILES = {
    "package.json": { name: "root", private: true, workspaces: ["packages/*"] },
    "pnpm-workspace.yaml": "packages: ['packages/*']\n",
    "packages/lib/package.json": { name: "made-up-lib", version: "1.0.0" },
    "examples/a/package.json": { name: "example", version: "1.0.0" },
    ".env": "planted",
  };
  const cwd = "packages/app";
  const app = (more: object) => ({ ...FILES, [`${cwd}/package.json`]: { name: "app", version: "1.0.0", ...more } });

  testWith(["bwrap", "git", "npm"], "is installed from a member, with the root's locks and hiding", async () => {
    const tries = "cd ../..; cat .env > seen; echo > .git/hooks/a; mkdir .claude/a; touch made";
    for (const isRepository of [true, false]) {
      const machine = new Machine(app({ dependencies: { "made-up-lib": "*" }, scripts: { postinstall: tries } }));
      if (isRepository) await outside(machine, "git init -q");
      await inside(machine, "npm --no-audit install", { cwd });
      expect(machine.read("package-lock.json")).toContain("node_modules/made-up-lib");
      expect(machine.read("seen")).toBe("");
      expect(["made", ".git/hooks/a", ".claude"].filter((name) => existsSync(machine.path(name)))).toEqual(["made"]);
      await inside(machine, "npm exec -c 'test -e ../../node_modules/made-up-lib && ! touch ../../other'", { cwd });
      await inside(machine, "npm --no-audit install; touch ../../other || true", { cwd: "examples/a" });
      expect(existsSync(machine.path("other"))).toBe(false);
    }
  });

  testWith(["bwrap", "git", "pnpm", "yarn"], "is installed from a member by the other managers", async () => {
    for (const [name, lockfile] of [
      ["pnpm", "pnpm-lock.yaml"],
      ["yarn", "yarn.lock"],
      ["bun", "bun.lock"],
    ]) {
      const machine = await repository(
        app({ dependencies: { "made-up-lib": name === "yarn" ? "1.0.0" : "workspace:*" } }),
      );
      const argv = (name === "pnpm" ? nativePnpm() : tool(name)).map((word) =>
        word.startsWith("/") ? realpathSync(word) : word,
      );
      machine.write({ [`~/bin/${name}`]: `#!/bin/sh\nexec ${argv.join(" ")} "$@"\n` });
      chmodSync(machine.path(`~/bin/${name}`), 0o755);
      const env = { PATH: `${machine.path("~/bin")}:${machine.env.PATH}` };
      const flags = ["--allow-read", dirname(dirname(argv.at(-1)))];
      await inside(machine, `${name} install`, { cwd, env }, flags);
      expect(existsSync(machine.path(lockfile))).toBe(true);
    }
  });

  testWith(["bwrap", "git", "npm"], "an install below a plain package's folder names the flag", async () => {
    const machine = await repository({ "package.json": { name: "made-up" }, "src/a": "" });
    const { stderr } = await inSandbox(machine, "npm --no-audit install", [], { cwd: "src" });
    expect(stderr).toEndWith("add --allow-write ..\n");
  });

  testWith(["bwrap", "git", "uv"], "of uv is locked from a member", async () => {
    const project = (name: string) => `[project]\nname = "${name}"\nversion = "1"\n`;
    const machine = await repository({
      "pyproject.toml": `${project("root")}[tool.uv.workspace]\nmembers = ["packages/*"]\n`,
      [`${cwd}/pyproject.toml`]: project("app"),
    });
    const PATH = `${dirname(tool("uv")[0])}:${machine.env.PATH}`;
    await inside(machine, "uv lock --offline", { cwd, env: { PATH } });
    expect(machine.read("uv.lock")).toContain('name = "app"');
  });
});
