// An indicator here is an empty file with the name, and a package only its name and version.
import { expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { record } from "../support/osv.ts";
import { npmRegistry } from "../support/registries.ts";
import { BAD_LOCK, GOOD_LOCK, Repository } from "../support/repository.ts";
import { distInfo, packageLock } from "../support/samples.ts";
import { testWith, tool } from "../support/tools.ts";

async function found(machine: Machine, args: string, options = {}) {
  const { findings } = (await machine.hermes(`${args} --json`, options)).json();
  // The real /tmp and /usr are scanned too, and are not ours to vouch for.
  const places = findings.flatMap(({ level, locations }) => locations.map(({ path }) => [machine.path(path), level]));
  return Object.fromEntries(
    places.flatMap(([path, level]) =>
      path.startsWith(machine.home) ? [[path.slice(machine.home.length + 1), level]] : [],
    ),
  );
}

test("a distinctive name fails wherever it is; an ambiguous one warns", async () => {
  const files = {
    ".github/workflows/shai-hulud-workflow.yml": "error",
    "node_modules/@a/b/dist/bun_environment.js": "error",
    "venv/lib/python3.11/site-packages/litellm_init.pth": "error",
    "node_modules/a/node_modules/c/math_init.js": "warning",
    "node_modules/a/dist/router_init.js": "warning",
    "src/router_init.js": "warning",
    ".claude/setup.mjs": "warning",
  };
  const innocent = [
    "node_modules/tables/General_Category/Math_Symbol.js",
    "scripts/setup.mjs",
    "setup_bun.js/keep",
    "fixtures/setup_bun.js",
  ];
  const machine = new Machine(
    Object.fromEntries(
      [...Object.keys(files), ...innocent].map((name) => [name, name.endsWith("yml") ? "on: push" : ""]),
    ),
  );
  machine.write({ ".hermes.yaml": "ignore: [fixtures]" });
  expect(await found(machine, "doctor .")).toEqual(
    Object.fromEntries(Object.entries(files).map(([name, level]) => [`project/${name}`, level])),
  );
  expect((await machine.hermes("doctor node_modules --json")).json().findings[0]).toMatchObject({
    id: "shai-hulud-2025-11",
    kind: "indicator",
    package: null,
  });

  expect([(await machine.hermes("doctor src")).code, (await machine.hermes("doctor src --strict")).code]).toEqual([
    0, 1,
  ]);
  await machine.hermes("doctor --ack shai-hulud-2026-05 --package router_init.js");
  expect((await machine.hermes("doctor src --strict")).code).toBe(0);
});

test("the host's known places and the agent's venv are looked at only without a PATH", async () => {
  const files = {
    ".local/share/kitty/cat.py": "error",
    ".config/systemd/user/solidity-langsupport-runner.service": "error",
    ".hermes/hermes-agent/venv/lib/python3.11/site-packages/litellm_init.pth": "error",
    "scratch/inventory.txt": "warning",
  };
  const machine = new Machine({
    ...Object.fromEntries(Object.keys(files).map((name) => [`~/${name}`, ""])),
    ...distInfo("~/.hermes/hermes-agent/venv", "demo", "1"),
  });
  const options = { env: { TMPDIR: machine.path("~/scratch") } };
  expect(await found(machine, "doctor", options)).toEqual(files);
  expect(await found(machine, "doctor .", options)).toEqual({});
});

test("a folder counts at a distinctive place on the host, and not under a name that others use", async () => {
  const machine = new Machine({ "~/.config/gh-token-monitor/token": "", "~/scratch/rust-setup/notes": "" });
  const options = { env: { TMPDIR: machine.path("~/scratch") } };
  expect(await found(machine, "doctor", options)).toEqual({ ".config/gh-token-monitor": "error" });
});

test("a staged indicator stops the commit", async () => {
  const repository = await Repository.create();
  await repository.stage({ "setup_bun.js": "" });
  expect((await repository.hermes("doctor --staged")).code).toBe(1);
});

test("--machine finds global installs, caches, tools and extensions", async () => {
  const modules = [
    "prefix/lib/node_modules/chalk",
    ".nvm/versions/node/v20/lib/node_modules/cli/node_modules/chalk",
    ".npm/_npx/abc/node_modules/chalk",
    ".local/share/pnpm/global/5/.pnpm/chalk@5.6.1/node_modules/chalk",
    ".bun/install/global/node_modules/chalk",
    ".bun/install/cache/chalk@5.6.1@@@1",
    ".cursor/extensions/a.b-1/node_modules/chalk",
    ".npm-packages/lib/node_modules/chalk",
    ".volta/tools/image/node/20/lib/node_modules/chalk",
    ".config/nvm/versions/node/v20/lib/node_modules/chalk",
    "Library/Application Support/fnm/node-versions/v20/installation/lib/node_modules/chalk",
    ".hermes/node/lib/node_modules/chalk",
    "on-path/lib/node_modules/chalk",
    "pnpm-moved/5/node_modules/chalk",
    "bun-moved/node_modules/chalk",
    "bun-cache/chalk@5.6.1@@@1",
    "scratch/bunx-1000-cli@latest/node_modules/chalk",
  ];
  const sites = [
    ".local/lib/python3.12/site-packages",
    ".local/share/pipx/venvs/t/lib/python3.12/site-packages",
    ".local/share/uv/tools/t/lib/python3.12/site-packages",
    ".cache/uv/archive-v0/xyz",
    ".cache/uv/environments-v2/a/b/lib/python3.12/site-packages",
    ".local/share/pipx/shared/lib/python3.12/site-packages",
    ".local/lib/pypy3.10/site-packages",
  ];
  const files = {
    ".local/lib/python3.9/site-packages/litellm_init.pth": "",
    ".cursor/extensions/a.b-1/dist/bun_environment.js": "",
    ...Object.fromEntries(modules.map((folder) => [`${folder}/package.json`, { name: "chalk", version: "5.6.1" }])),
    ...Object.fromEntries(
      sites.map((site) => [`${site}/mistralai-2.4.6.dist-info/METADATA`, "Name: mistralai\nVersion: 2.4.6\n"]),
    ),
    ...Object.fromEntries(
      ["vscode", "cursor", "windsurf"].map((editor) => [
        `.${editor}/extensions/x/package.json`,
        { publisher: "nrwl", name: "angular-console", version: "18.95.0" },
      ]),
    ),
  };
  const machine = new Machine(
    Object.fromEntries(Object.entries(files).map(([name, content]) => [`~/${name}`, content])),
  );
  machine.write({
    "~/.npmrc": "prefix = ~/prefix ; mine\nglobal-dir=${HOME}/pnpm-moved\n",
    "~/.bunfig.toml": '[install]\nglobalDir = "~/bun-moved"\n',
    "~/.vscode/extensions/homemade/package.json": { name: "homemade", version: "1.0.0" },
    "~/.cursor/extensions/a.b-1/package.json": { publisher: "a", name: "b", version: "1.0.0" },
    "~/.vscode/extensions/extensions.json": [],
  });
  Object.assign(machine.env, {
    PATH: machine.path("~/on-path/bin"),
    TMPDIR: machine.path("~/scratch"),
    BUN_INSTALL_CACHE_DIR: machine.path("~/bun-cache"),
  });
  const { problems } = (await machine.hermes("doctor --machine --json")).json();
  expect(problems.filter(({ path }) => path.startsWith(machine.home))).toEqual([]);
  expect(await found(machine, "doctor")).toEqual({});
  expect(Object.keys(await found(machine, "doctor --machine")).sort()).toEqual(Object.keys(files).sort());
});

async function commitOn(repository: Repository, day: number, files) {
  await repository.commit(files, { env: { GIT_COMMITTER_DATE: `2025-09-${day}T12:00:00Z` } });
  return { commit: (await repository.git("rev-parse HEAD")).trim(), date: `2025-09-${day}T12:00:00Z` };
}

test("--history reports each window, on every branch, with its commits, dates and what to do", async () => {
  const repository = await Repository.create();
  const path = "web/package-lock.json";
  await commitOn(repository, 10, { [path]: GOOD_LOCK });
  const first = await commitOn(repository, 11, { [path]: BAD_LOCK });
  await commitOn(repository, 12, { [path]: packageLock("a@1.0.0", "chalk@5.6.1") });
  await repository.git("tag -a -m release v1");
  const fixed = await commitOn(repository, 13, { [path]: GOOD_LOCK });
  await repository.git("checkout -qb side");
  const again = await commitOn(repository, 14, { [path]: BAD_LOCK, "requirements.txt": "mistralai==2.4.6\n" });
  await repository.git("rm -q requirements.txt");
  const deleted = await commitOn(repository, 15, {});
  await repository.git("checkout -q main");

  expect((await repository.hermes("doctor .")).code).toBe(0);
  const { code, json } = await repository.hermes("doctor . --history --json");
  expect([code, json().history]).toEqual([1, { commits: 6, revisions: 4 }]);
  expect(Object.fromEntries(json().findings.map(({ package: { name }, windows }) => [name, windows]))).toEqual({
    chalk: [
      { path, introduced: first, removed: [fixed], refs: ["v1"] },
      { path, introduced: again, removed: [], refs: ["side"] },
    ],
    mistralai: [{ path: "requirements.txt", introduced: again, removed: [deleted], refs: [] }],
  });
  const { stdout } = await repository.hermes("doctor web --history");
  expect(stdout).toContain(
    `${path}  pinned from ${first.commit.slice(0, 10)} (2025-09-11) until ${fixed.commit.slice(0, 10)} (2025-09-13); still on v1`,
  );
  expect([stdout.includes("What to do"), stdout.includes("mistralai")]).toEqual([true, false]);
});

test("a merge continues a window or ends it, and one that brings a version in itself opens one", async () => {
  const repository = await Repository.create();
  await commitOn(repository, 10, { "package-lock.json": GOOD_LOCK });
  await repository.git("checkout -qb side");
  const introduced = await commitOn(repository, 11, { "package-lock.json": BAD_LOCK });
  await repository.git("checkout -q main");
  await commitOn(repository, 12, { "notes.txt": "" });
  await repository.git("merge -q --no-commit side");
  const merge = await commitOn(repository, 13, { "requirements.txt": "mistralai==2.4.6\n" });
  await repository.git("branch -qD side");
  const { findings } = (await repository.hermes("doctor . --history --json")).json();
  expect(findings.map(({ windows, locations }) => [windows, locations.length])).toMatchObject([
    [[{ introduced, removed: [], refs: ["main"] }], 1],
    [[{ introduced: merge, refs: ["main"] }], 1],
  ]);
});

test("a shallow or partial clone and an unreadable revision are said; no repository is misuse", async () => {
  const repository = await Repository.create();
  expect((await repository.hermes("doctor . --history")).code).toBe(0);
  await repository.commit({ "package-lock.json": "{" });
  await repository.commit({ "package-lock.json": GOOD_LOCK });
  expect(await repository.hermes("doctor . --history")).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/package-lock.json: in \w{10}: not valid JSON/),
  });
  await repository.git("config uploadpack.allowFilter true");
  for (const [option, said] of [
    ["--depth=1", "the clone is shallow"],
    ["--filter=blob:none", "a partial clone"],
  ]) {
    await repository.git(`clone -q ${option} file://${repository.project} ../${said.at(-1)}`);
    expect(await repository.hermes("doctor . --history", { cwd: `../${said.at(-1)}` })).toMatchObject({
      code: 3,
      stdout: expect.stringContaining(said),
    });
  }
  expect((await new Machine().hermes("doctor . --history")).code).toBe(2);
});

async function pastOf(machine: Machine, path: string) {
  const { findings, problems } = (await machine.hermes(`doctor ${path} --history --json`)).json();
  return {
    windows: findings.flatMap(({ windows }) => windows.map(({ path, refs }) => [path, ...refs].join(" "))),
    problems: problems.map(({ path }) => path),
  };
}

test("--history reads every stash, and a folder that is reached through a link", async () => {
  const repository = await Repository.create();
  await repository.commit({ "web/package-lock.json": GOOD_LOCK });
  for (const lock of [BAD_LOCK, packageLock("a@1.0.0")]) {
    repository.write({ "web/package-lock.json": lock });
    await repository.git("stash -q");
  }
  symlinkSync("web", repository.path("link"));
  expect((await pastOf(repository, "web")).windows).toEqual(["web/package-lock.json stash@{1}"]);
  expect((await pastOf(repository, "link")).windows).toEqual(["link/package-lock.json stash@{1}"]);
});

test("--history reads the repositories below a folder, and says what it cannot read there", async () => {
  const machine = await Repository.create({ "clones/a/README": "", "clones/broken/.git": "gitdir: gone" });
  await machine.git("init -q -b main", { cwd: "clones/a" });
  await machine.commit({ "clones/a/package-lock.json": BAD_LOCK, "clones/a/bun.lockb": "x" }, { cwd: "clones/a" });
  await machine.git("rm -q package-lock.json bun.lockb", { cwd: "clones/a" });
  await machine.commit({}, { cwd: "clones/a" });
  const expected = { windows: ["clones/a/package-lock.json"], problems: ["clones/broken", "clones/a/bun.lockb"] };
  expect(await pastOf(machine, ".")).toEqual(expected);
  rmSync(machine.path(".git"), { recursive: true });
  expect(await pastOf(machine, ". clones")).toEqual(expected);
});

test("--history reads bare repositories, named or in a folder of clones, but not one that is committed", async () => {
  const repository = await Repository.create();
  await commitOn(repository, 10, { "web/package-lock.json": BAD_LOCK });
  await commitOn(repository, 11, { "web/package-lock.json": GOOD_LOCK });
  await repository.git("clone -q --mirror . ../clones/app.git");
  const pathsIn = async (path: string) =>
    (await repository.hermes(`doctor ${path} --history --json`, { cwd: ".." }))
      .json()
      .findings.flatMap(({ windows }) => windows.map((each) => each.path));
  for (const path of ["clones", "clones/app.git"])
    expect(await pathsIn(path)).toEqual(["clones/app.git/web/package-lock.json"]);

  await repository.git("clone -q --mirror . fixture.git");
  await commitOn(repository, 12, { "fixture.git/refs/keep": "" });
  await repository.git("add -f fixture.git");
  expect(await pathsIn("project")).toEqual(["project/web/package-lock.json"]);
});

test("--machine reads the download caches, where only a release's code counts", async () => {
  const indexed = (url: string, integrity: string | null = "sha512-AA==") =>
    `\n0000\t${JSON.stringify({ key: `make-fetch-happen:request-cache:https://registry.example/${url}`, integrity })}`;
  const listed = {
    ".npm/_cacache/index-v5/aa/bb/cc": ["npm:@demo/a@1.0.0", indexed("@demo%2fa/-/a-1.0.0.tgz")],
    ".gem/ruby/3.3.0/specifications/demo-2fa-1.0.0.gemspec": ["RubyGems:demo-2fa@1.0.0"],
    ".rbenv/versions/3.3/lib/ruby/gems/3.3.0/cache/demo-1.0.0.rc1-x86_64-linux.gem": ["RubyGems:demo@1.0.0.rc1"],
    "moved/cache/download/go.example/!demo/v2/@v/v2.0.0.zip": ["Go:go.example/Demo/v2@2.0.0"],
    ".cargo/registry/cache/index-1/demo-2-1.0.0-rc.1.crate": ["crates.io:demo-2@1.0.0-rc.1"],
    ".m2/repository/org/example/demo/1.0/demo-1.0.jar": ["Maven:org.example:demo@1.0"],
  };
  const folders = {
    "go/pkg/mod/go.example/plain@v1.0.0": "Go:go.example/plain@1.0.0",
    ".cargo/registry/src/index-1/plain-1.0.0": "crates.io:plain@1.0.0",
    ".nuget/packages/demo.core/1.0.0": "NuGet:Demo.Core@1.0.0",
  };
  const specs = [...Object.values(listed).map(([spec]) => spec), ...Object.values(folders)];
  const machine = new Machine({
    ...Object.fromEntries(Object.entries(listed).map(([path, [, text = ""]]) => [`~/${path}`, text])),
    ...Object.fromEntries(Object.keys(folders).map((path) => [`~/${path}/file`, ""])),
    "~/.config/go/env": "GOMODCACHE=~/moved\n",
    "~/.npm/_cacache/index-v5/aa/bb/dd": `${indexed("gone")}${indexed("gone/-/gone-1.0.0.tgz")}${indexed("gone/-/gone-1.0.0.tgz", null)}\ncut`,
    "~/moved/cache/download/go.example/seen/@v/v1.0.0.mod": "",
    "~/.hermes/advisories/all.json": [...specs, "gone", "Go:go.example/seen"].map((spec, n) => record(`A-${n}`, spec)),
  });
  expect(Object.keys(await found(machine, "doctor --machine")).sort()).toEqual(
    [...Object.keys(listed), ...Object.keys(folders)].sort(),
  );
});

testWith(["npm"], "--machine finds what the real npm has cached", async () => {
  using registry = await npmRegistry([{ name: "made-up", version: "1.0.0" }]);
  const machine = new Machine({ "~/.hermes/advisories/a.json": record("ACME-1", "made-up@1.0.0") });
  const add = [...tool("npm"), "cache", "add", "made-up@1.0.0", "--no-update-notifier", `--registry=${registry.url}`];
  await machine.must(add);
  expect(Object.keys(await found(machine, "doctor --machine"))).toEqual([expect.stringContaining("_cacache")]);
});

test("a large estate, whose files are packed away as they are read, gives the findings of a small one", async () => {
  const filler = `${packageLock("a@1.0.0")}${" ".repeat(5 << 20)}`;
  const manifest = { dependencies: { chalk: "5.6.1" } };
  const machine = new Machine({ "z/package-lock.json": BAD_LOCK, "z/package.json": manifest });
  const { findings } = (await machine.hermes("doctor . --json")).json();
  expect(findings[0].locations).toEqual([expect.objectContaining({ line: expect.any(Number) })]);
  machine.write({ "a/package-lock.json": filler });
  expect((await machine.hermes("doctor . --json")).json().findings).toEqual(findings);
});
