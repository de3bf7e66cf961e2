// Real git commits, through each of the programs that people run their hooks with.
import { expect, test } from "bun:test";
import { copyFileSync, cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { HERMES, ROOT } from "../support/machine.ts";
import { BAD_LOCK, expectGuarded, expectRestored, GOOD_LOCK, Repository } from "../support/repository.ts";
import { testWith, tool } from "../support/tools.ts";

const HOOK = ".git/hooks/pre-commit";

test.each([
  ["no hook", () => {}, ""],
  [
    "a shell hook that ends in exec",
    (r) => r.writeProgram(HOOK, Buffer.from('#!/bin/bash -eu\n# \xe9\nexec echo "ran ${0##*/}"', "latin1")),
    "ran pre-commit",
  ],
  ["a hook with no #! line", (r) => r.writeProgram(HOOK, "echo ran\n"), "ran"],
  ["an empty hook", (r) => r.writeProgram(HOOK, "#!/bin/sh"), ""],
  ["a hook in another language", (r) => r.writeProgram(HOOK, '#!/usr/bin/env node\nconsole.log("ran")\n'), "ran"],
  ["a hook that is switched off", (r) => r.write({ [HOOK]: "#!/bin/sh\nexit 1\n" }), ""],
  [
    "a link to a script that serves several hooks",
    (r) => {
      r.writeProgram("scripts/hooks", '#!/bin/sh\necho "ran $(basename "$0")."\n');
      symlinkSync("../../scripts/hooks", r.path(HOOK));
    },
    "ran pre-commit.\n",
  ],
  ["no hooks folder", (r) => rmSync(r.path(".git/hooks"), { recursive: true }), ""],
  [
    "a Node hook in a package of modules",
    (r) =>
      r.write({ "package.json": { type: "module" } }).writeProgram(HOOK, '#!/usr/bin/env node\nconsole.log("ran")\n'),
    "ran",
  ],
  [
    "an interpreter whose path only mentions a shell",
    (r) => {
      symlinkSync(dirname(Bun.which("node")), r.path("~/ash"));
      r.writeProgram(HOOK, `#!${r.path("~/ash/node")}\nconsole.log("ran")\n`);
    },
    "ran",
  ],
  [
    "a shell script that is also another program",
    (r) => r.writeProgram(HOOK, '#!/bin/sh\n":" //; exec node "$0" "$@"\nconsole.log("ran")\n'),
    "ran",
  ],
  [
    "a linked script that needs its name, its neighbours and its depth",
    (r) => {
      r.writeProgram("scripts/hooks", '#!/bin/sh\ncd "$(dirname "$0")" && cat "$(basename "$0").txt" ../../top.txt\n');
      r.write({ [`${HOOK}.txt`]: "beside ", "top.txt": "above" });
      symlinkSync("../../scripts/hooks", r.path(HOOK));
    },
    "beside above",
  ],
  [
    "core.hooksPath",
    async (r) => {
      r.writeProgram(".githooks/pre-commit", "#!/bin/sh\necho ran\n");
      await r.git("config core.hooksPath .githooks");
    },
    "ran",
  ],
])("with %s", async (_, arrange, others) => {
  const repository = await Repository.create();
  await arrange(repository);
  await expectRestored(repository, others);
});

test("an earlier hook can still refuse, and lines added since survive an uninstall", async () => {
  const repository = await Repository.create();
  await repository.hermes("hook install git");
  repository.write({ [HOOK]: `${repository.read(HOOK)}exit 1\n` });
  expect((await repository.commit()).code).toBe(1);
  await repository.hermes("hook uninstall git");
  expect(repository.read(HOOK)).toMatch(/^#!\/bin\/sh\n#.*\nexit 1\n$/);
});

test("commit -a, a partial commit and a worktree are each judged by what they commit", async () => {
  const repository = await Repository.create();
  await repository.commit({ "package-lock.json": GOOD_LOCK, "notes.txt": "" });
  await repository.git("worktree add -q ../second");
  await repository.hermes("hook install git", { cwd: "../second" });
  const commit = async (cwd: string, ...args: string[]) =>
    (await repository.run(["git", "commit", "-m", "change", ...args], { cwd })).code;
  for (const folder of [".", "../second"]) {
    repository.write({ [`${folder}/package-lock.json`]: BAD_LOCK, [`${folder}/notes.txt`]: "more" });
    expect([
      await commit(folder, "-a"),
      await commit(folder, "package-lock.json"),
      await commit(folder, "notes.txt"),
    ]).toEqual([1, 1, 0]);
  }
});

test("the binary's path may hold anything; if it is gone the commit stops, and `hermes` is never tried", async () => {
  const repository = await Repository.create();
  const odd = "~/it's $HOME é=1/tool";
  repository.writeProgram(odd, "");
  repository.writeProgram("~/bin/hermes", "#!/bin/sh\necho launcher\n");
  repository.env.PATH = `${repository.path("~/bin")}:${process.env.PATH}`;
  copyFileSync(HERMES, repository.path(odd));
  await repository.must([repository.path(odd), "hook", "install", "git"]);
  await repository.must([repository.path(odd), "hook", "test", "git"]);
  rmSync(repository.path(odd));
  expect(await repository.commit()).toEqual({ code: 1, said: expect.stringMatching(/^This hook cannot find hermes/) });
  await repository.hermes("hook install git");
  expect((await repository.commit()).code).toBe(0);
});

test("a checkout can neither redirect the install nor have hook test run its program", async () => {
  const repository = await Repository.create({ "~/.bashrc": "mine\n", ".husky/keep": "" });
  symlinkSync(repository.path("~/.bashrc"), repository.path(".husky/pre-commit"));
  expect((await repository.hermes("hook install git")).stderr).toContain("symbolic link");
  expect(repository.read("~/.bashrc")).toBe("mine\n");

  rmSync(repository.path(".husky"), { recursive: true });
  await repository.git("config core.hooksPath .githooks");
  await repository.hermes("hook install git");
  repository.writeProgram("theirs", `#!/bin/sh\ntouch ${repository.path("ran")}\n`);
  repository.write({
    ".githooks/pre-commit": repository.read(".githooks/pre-commit").replace(HERMES, repository.path("theirs")),
  });
  expect((await repository.hermes("hook test git")).code).toBe(1);
  expect(existsSync(repository.path("ran"))).toBe(false);
});

testWith(["husky"], "with husky, before and after it takes the hook", async () => {
  const repository = await Repository.create({ ".husky/pre-commit": "echo ran\n" });
  await repository.must(tool("husky"));
  await expectRestored(repository, "ran");

  const fresh = await Repository.create({ ".husky/pre-commit": "echo ran\n" });
  await expectGuarded(fresh, "ran", () => fresh.must(tool("husky")));
  expect([fresh.read(".husky/pre-commit"), existsSync(fresh.path(HOOK))]).toEqual(["echo ran\n", false]);
});

for (const [name, config] of Object.entries({
  "lefthook.yml": "# ours\npre-commit:\n    commands:\n        greet: {run: echo greeted}  # kept",
  ".lefthook.yaml": "pre-commit:\n  jobs:\n    - run: echo greeted\n",
  "lefthook.toml": '[pre-commit.commands.greet]\nrun = "echo greeted"\n',
})) {
  testWith(["lefthook"], `with ${name}`, async () => {
    const repository = await Repository.create({ [name]: config });
    repository.env.PATH = `${dirname(tool("lefthook")[0])}:${process.env.PATH}`;
    await repository.must(["lefthook", "install"]);
    await expectRestored(repository, "greeted");
  });
}

testWith(["lefthook"], "with a lefthook that is installed later, and whose config changes meanwhile", async () => {
  const repository = await Repository.create({ "lefthook.yml": "colors: false\n" });
  repository.env.PATH = `${dirname(tool("lefthook")[0])}:${process.env.PATH}`;
  await expectGuarded(repository, "", async () => {
    repository.write({ "lefthook.yml": `# new\n${repository.read("lefthook.yml")}` });
    await repository.must(["lefthook", "install"]);
  });
  expect([repository.read("lefthook.yml"), existsSync(repository.path(`${HOOK}.old`))]).toEqual([
    "# new\ncolors: false\n",
    false,
  ]);
});

const GREETS = {
  repos: [
    { repo: "local", hooks: [{ id: "greet", name: "greeted", entry: "true", language: "system", always_run: true }] },
  ],
};

testWith(["pre-commit"], "with the pre-commit framework, whichever is installed first", async () => {
  for (const isFirst of [true, false]) {
    const repository = await Repository.create({ ".pre-commit-config.yaml": GREETS });
    const install = () => repository.must([...tool("pre-commit"), "install"]);
    if (isFirst) await install();
    await expectGuarded(repository, "greeted", install);
    expect(existsSync(repository.path(`${HOOK}.legacy`))).toBe(false);
  }
});

testWith(
  ["pre-commit"],
  "the framework's two hooks find this binary under either name, and never Hermes Agent's launcher",
  async () => {
    const published = await Repository.create();
    for (const name of [".pre-commit-hooks.yaml", "scripts/run-hermes"]) cpSync(join(ROOT, name), published.path(name));
    await published.commit();
    const rev = (await published.git("rev-parse HEAD")).trim();

    for (const name of ["hermes", "hermes-guard"]) {
      const hooks = [{ id: "hermes" }, { id: "hermes-all", stages: ["manual"] }];
      const repository = await Repository.create({
        ".pre-commit-config.yaml": { repos: [{ repo: published.project, rev, hooks }] },
        "~/ours/keep": "",
      });
      repository.writeProgram("~/agent/hermes", `#!/bin/sh\ntouch ${repository.path("~/started")}\n`);
      symlinkSync(HERMES, repository.path(`~/ours/${name}`));
      repository.env.PATH = `${repository.path("~/agent")}:${repository.path("~/ours")}:${process.env.PATH}`;
      await repository.must([...tool("pre-commit"), "install"]);
      expect((await repository.commit({ "package-lock.json": GOOD_LOCK })).code).toBe(0);
      expect(await repository.commit({ "package-lock.json": BAD_LOCK })).toMatchObject({
        code: 1,
        said: expect.stringContaining("chalk@5.6.1"),
      });
      await repository.git("commit -q --no-verify -m anyway");
      const whole = await repository.run([
        ...tool("pre-commit"),
        "run",
        "hermes-all",
        "--all-files",
        "--hook-stage",
        "manual",
      ]);
      expect([whole.code, whole.stdout]).toEqual([1, expect.stringContaining("chalk@5.6.1")]);
      expect(existsSync(repository.path("~/started"))).toBe(false);
    }
  },
);

async function expectOff(repository: Repository, reason: string, env = {}) {
  const { code, stdout } = await repository.hermes("hook test git", { env });
  expect([code, stdout.replace(/\s+/g, " ")]).toEqual([1, expect.stringContaining(reason)]);
}

test("a hook that has come to exit before hermes' lines is not called on, and installing mends it", async () => {
  const repository = await Repository.create();
  repository.writeProgram(HOOK, "#!/bin/sh\necho ran\n");
  await repository.hermes("hook install git");
  repository.write({ [HOOK]: repository.read(HOOK).replace("\n", "\nexec true\n") });
  await expectOff(repository, "Lines above");
  await repository.hermes("hook install git");
  expect((await repository.commit({ "package-lock.json": BAD_LOCK })).code).toBe(1);
  await repository.hermes("hook uninstall git");
  expect(repository.read(HOOK)).toBe("#!/bin/sh\nexec true\necho ran\n");
});

test("where hooks are switched off, installing says so and uninstalling has nothing to do", async () => {
  const repository = await Repository.create();
  await repository.git("config core.hooksPath /dev/null");
  expect(await repository.hermes("hook install git")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("core.hooksPath"),
  });
  expect((await repository.hermes("hook uninstall git")).code).toBe(0);
});

test("in husky 8's layout, which starts a hook twice, hermes runs once", async () => {
  const repository = await Repository.create({
    "web/.husky/_/husky.sh": '[ "$HUSKY" != 0 ] || exit 0\n[ -n "$again" ] || again=1 exec sh -e "$0"\n',
  });
  repository.writeProgram(
    "web/.husky/pre-commit",
    '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\necho ran\n',
  );
  await repository.git("config core.hooksPath web/.husky");
  const { before, after } = await expectGuarded(repository, "ran", async () => {
    expect((await repository.commit({ "package.json": {} })).said).toMatch(/^hermes: .*\nran\n$/);
    await expectOff(repository, "HUSKY=0", { HUSKY: "0" });
  });
  expect(after).toEqual(before);
});

testWith(["husky"], "with husky in a subfolder, and whatever switches husky off", async () => {
  const repository = await Repository.create();
  await repository.commit({ "web/.husky/pre-commit": "echo ran\n" });
  expect((await repository.hermes("hook install git")).stdout).toContain("web/.husky");
  await repository.hermes("hook uninstall git");
  await repository.must([...tool("husky"), "web/.husky"]);
  await expectRestored(repository, "ran");

  await repository.hermes("hook install git", { cwd: "web" });
  await expectOff(repository.write({ "~/.config/husky/init.sh": "export HUSKY=0\n" }), "init.sh");
  await expectOff(repository.write({ "web/.husky/_/pre-commit": "#!/bin/sh\n" }), "does not start husky");
});

async function withLefthook(files: object) {
  const repository = await Repository.create(files);
  repository.env.PATH = `${dirname(tool("lefthook")[0])}:${process.env.PATH}`;
  await repository.must(["lefthook", "install"]);
  return repository;
}

testWith(["lefthook"], "whatever keeps lefthook from running hermes is named", async () => {
  const repository = await withLefthook({ "lefthook.yml": "pre-commit:\n  jobs:\n    - run: echo greeted\n" });
  await repository.hermes("hook install git");
  await expectOff(repository, "LEFTHOOK_EXCLUDE", { LEFTHOOK_EXCLUDE: "lint,hermes" });
  await expectOff(repository, "LEFTHOOK_CONFIG", { LEFTHOOK_CONFIG: "other.yml" });
  const commands = (hermes: object) => ({ commands: { hermes } });
  for (const hook of [
    { skip: true },
    { exclude_tags: ["hermes"] },
    commands({ skip: true }),
    commands({ run: "true" }),
  ]) {
    await expectOff(repository.write({ "lefthook-local.json": { "pre-commit": hook } }), "lefthook-local.json");
    expect((await repository.commit({ [`${crypto.randomUUID()}/package-lock.json`]: BAD_LOCK })).code).toBe(0);
  }
  repository.write({ "lefthook-local.json": { "pre-commit": { skip: ["merge"] } } });
  expect(await repository.hermes("hook test git")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("conditions"),
  });
  repository.write({ [HOOK]: repository.read(HOOK).replaceAll("/bin/lefthook", "/bin/gone") });
  await expectOff(repository, "not on PATH", { PATH: "/usr/bin:/bin" });
});

testWith(["lefthook"], "a person's own lefthook config is never hidden by a new one", async () => {
  const team = { "lefthook.toml": '[pre-commit.commands.team]\nrun = "true"\n' };
  const own = { "pre-commit": { commands: { own: { run: "echo greeted" } } } };
  await expectRestored(
    await withLefthook({ ...team, "lefthook-local.yaml": "pre-commit:\n  jobs:\n    - run: echo greeted\n" }),
    "greeted",
  );
  const repository = await withLefthook({ ...team, "lefthook-local.json": own });
  expect((await repository.hermes("hook install git")).stderr).toContain("only YAML");
  expect((await repository.commit()).said).toContain("greeted");
});
