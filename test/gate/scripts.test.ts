// Scripts are only classified here, but for those that call a stand-in.
import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { HERMES } from "../support/machine.ts";
import { Repository } from "../support/repository.ts";

async function project(committed, files = {}) {
  const repository = await Repository.create();
  await repository.commit(committed);
  return repository.write(files);
}

async function check(repository: Repository, ...commands: string[]) {
  const stdin = commands.map((input) => JSON.stringify({ kind: "command", input })).join("\n");
  const { stdout } = await repository.hermes("check --batch", { stdin });
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Expects each command's verdict, and the place that its first finding names. */
async function expectVerdicts(repository: Repository, expected: Record<string, string>) {
  const commands = Object.keys(expected);
  const said = (await check(repository, ...commands)).map(({ verdict, findings }) =>
    [verdict, ...(/[\w./-]+:\d+/.exec(findings[0]?.message ?? "") ?? [])].join(" "),
  );
  expect(Object.fromEntries(commands.map((command, at) => [command, said[at]]))).toEqual(expected);
}

test("a new shell script is judged as if typed, with its arguments and folder", async () => {
  const repository = await project(
    { "src/a.js": "a\n" },
    {
      "tidy.sh": "#!/usr/bin/env bash\r\nset -e\r\nrm -rf ~/\r\n",
      "wipe.sh": 'away() {\n  rm -rf "$1"\n}\naway "$1"\n',
      "bin/up.sh": 'cd "$(dirname "$0")/../.."\nrm -rf ./*\n',
      "outer.sh": "echo start\nsh wipe.sh /usr\n",
      "loop.sh": "sh loop.sh x$1\n",
      "lib.sh": "nuke() {\n  dropdb shop\n}\n",
      "tasks.sh": 'case "$1" in\n  build) cc a.c ;;\n  reset) dropdb shop ;;\nesac\n',
      "flags.sh": "while [ $# -gt 0 ]; do\n  case $1 in\n    --reset) dropdb shop ;;\n  esac\n  shift\ndone\n",
      "short.zsh": "for f (*.c(N)) echo $f\ndropdb shop\n",
    },
  );
  await expectVerdicts(repository, {
    "bash tidy.sh": "block tidy.sh:3",
    "sudo ./tidy.sh": "block tidy.sh:3",
    ". ./tidy.sh": "block tidy.sh:3",
    "sh < tidy.sh": "block tidy.sh:3",
    "cat tidy.sh | sh": "block tidy.sh:3",
    "bash -n tidy.sh": "allow",
    "cat tidy.sh": "allow",
    "ssh host bash tidy.sh": "allow",
    "sh wipe.sh ~": "block wipe.sh:2",
    "sh wipe.sh ~/Documents": "ask wipe.sh:2",
    "cd src && sh ../bin/up.sh": "block bin/up.sh:2",
    "sh outer.sh": "block wipe.sh:2",
    "sh loop.sh": "allow",
    "source lib.sh": "allow",
    "source lib.sh && nuke": "ask lib.sh:2",
    "sh tasks.sh build": "allow",
    "sh tasks.sh reset": "ask tasks.sh:3",
    'sh tasks.sh "$TASK"': "ask tasks.sh:3",
    "sh flags.sh -v": "allow",
    "sh flags.sh -v --reset": "ask flags.sh:3",
    "zsh short.zsh": "ask short.zsh:2",
  });
});

test("what cannot be read or followed passes, and what can be still counts", async () => {
  const costly = `echo ${"{a,b}".repeat(15)}\n`;
  const repository = await project(
    {},
    {
      "broken.sh": "echo 'open\n",
      "late.sh": "dropdb shop\nif then fi (\n",
      "long.sh": costly,
      "long-bad.sh": `${costly}dropdb shop\n`,
      "huge.sh": `${"#".repeat(1024 * 1024)}\ndropdb shop\n`,
      "unknown.sh": "$(pick-tool) build\n",
      binary: new Uint8Array([127, 69, 76, 70, 0, 0]),
    },
  );
  await repository.must(["mkfifo", "pipe.sh"]);
  await expectVerdicts(repository, {
    "sh broken.sh; sh long.sh; sh huge.sh; sh unknown.sh; ./binary; sh pipe.sh; sh missing.sh": "allow",
    "sh late.sh": "ask late.sh:1",
    "sh long-bad.sh": "ask long-bad.sh:2",
  });
});

test("in a committed script only real loss counts, until it is edited", async () => {
  const clean = "rm -rf src\ndocker compose down\nrm -rf /tmp/x ~/.cache/app\n";
  const repository = await project({
    "clean.sh": clean,
    "home.sh": "rm -rf ~/Documents\n",
    "up.sh": "find ../other -name '*.md' -delete\n",
    "push.sh": "git push --force\n",
    "floor.sh": "rm -rf /\n",
    "with.sh": 'exec "$@"\n',
    "calls.sh": "sh new.sh\n",
  });
  await expectVerdicts(repository.write({ "new.sh": "docker compose down\n" }), {
    "sh clean.sh": "allow",
    "sh home.sh": "ask home.sh:1",
    "sh up.sh": "ask up.sh:1",
    "sh push.sh": "ask push.sh:1",
    "sh floor.sh": "block floor.sh:1",
    "sh with.sh docker compose down": "ask with.sh:1",
    "sh calls.sh": "ask new.sh:1",
  });
  await repository.stage({ "clean.sh": `${clean}echo done\n` });
  expect((await check(repository, "sh clean.sh"))[0].verdict).toBe("ask");
});

test("package.json scripts are read with their hooks, and each is compared with its last commit", async () => {
  const scripts = {
    clean: "rimraf lib",
    predeploy: "dropdb shop",
    deploy: "echo",
    all: "run-s clean dep*",
    test: "npm run deploy",
  };
  const manifest = { workspaces: ["apps/*"], scripts };
  const repository = await project(
    {
      "package.json": manifest,
      "apps/web/package.json": { name: "web", scripts: { postinstall: "rm -rf ~", reset: "dropdb web" } },
    },
    { "package.json": { ...manifest, scripts: { ...scripts, stop: "docker compose down" } }, "src/a.js": "" },
  );
  await expectVerdicts(repository, {
    "npm run clean": "allow",
    "npm run clean -- ~/Documents": "ask package.json:6",
    "npm stop": "ask package.json:11",
    "npm run deploy": "ask package.json:7",
    "npm run deploy --ignore-scripts": "allow",
    "cd src && yarn deploy": "ask package.json:7",
    "pnpm run all": "ask package.json:7",
    "npm t": "ask package.json:7",
    "bun run test": "ask package.json:7",
    "bun test": "allow",
    "npm run constructor": "allow",
    "npm --prefix apps/web run reset": "ask apps/web/package.json:5",
    "npm run reset -w web": "ask apps/web/package.json:5",
    "pnpm --filter web reset": "ask apps/web/package.json:5",
    "pnpm -r run reset": "ask apps/web/package.json:5",
    "yarn workspace web reset": "ask apps/web/package.json:5",
    "cd apps/web && npm install": "block apps/web/package.json:4",
  });
});

test("a Makefile's recipe is read with its prerequisites and variables", async () => {
  const Makefile = [
    "OUT ?= out",
    "DB := shop # the local one",
    ".PHONY: all",
    "all: clean",
    "\tcc $(wildcard *.c)",
    "clean:",
    "\t-@$(RM) -r $(OUT) \\",
    "\t  $(UNSET)/",
    "fresh: all drop",
    "drop: ; @dropdb $(DB)",
    "again:",
    "\t$(MAKE) -C . fresh",
  ].join("\n");
  await expectVerdicts(await project({ Makefile, "db/tasks.mk": "a:\n\tdropdb a\n" }), {
    make: "allow",
    "make -j 4 clean": "allow",
    "make clean OUT=/usr": "block Makefile:7",
    "make fresh": "ask Makefile:10",
    "make again": "ask Makefile:10",
    "make -n fresh": "allow",
    "make -C db -f tasks.mk": "ask db/tasks.mk:2",
  });
});

test("SQL files are read, however the client gets them", async () => {
  const files = {
    "drop.sql": "-- DROP TABLE a;\nSELECT ';';\n\nDROP TABLE orders;\n",
    "safe.sql": "DELETE FROM a WHERE id = 1;\nCREATE FUNCTION f() AS $$ BEGIN; DELETE FROM a; END $$;\n",
    "both.sql": "\\i safe.sql\n\\i drop.sql\n",
  };
  await expectVerdicts(await project(files), {
    "psql shop -f drop.sql": "ask drop.sql:4",
    "psql --file=both.sql": "ask drop.sql:4",
    "mysql shop < drop.sql": "ask drop.sql:4",
    "mysql -e 'source drop.sql'": "ask drop.sql:4",
    "sqlite3 app.db '.read drop.sql'": "ask drop.sql:4",
    "cat drop.sql | psql": "ask drop.sql:4",
    "docker exec -i db psql < drop.sql": "ask drop.sql:4",
    "sqlite3 :memory: < drop.sql": "allow",
    "psql -f safe.sql": "allow",
  });
});

test("a Python or Node file is judged by its destructive calls alone", async () => {
  const repository = await project(
    { "build.js": 'fs.rmSync(path.join(__dirname, "lib"), { recursive: true });\n' },
    {
      "plain.py": 'import socket\n# shutil.rmtree("/")\nshutil.rmtree(tmp)\nsubprocess.run(["docker", "stop", "a"])\n',
      "home.py": "import shutil\nshutil.rmtree(Path.home())\n",
      "docs.py": '#!/usr/bin/env python3\nold = Path.home() / "Documents"\nshutil.rmtree(old)\n',
      "db.py": 'import sqlite3\ncursor.execute("DROP TABLE orders")\n',
      "push.mjs": 'import { execSync } from "node:child_process";\nexecSync("git push --force");\n',
      "docs.ts": 'rmSync(join(os.homedir(), "Documents"), { recursive: true });\n',
    },
  );
  await expectVerdicts(repository, {
    "node build.js && python3 plain.py": "allow",
    "python3 home.py": "block home.py:2",
    "uv run home.py": "block home.py:2",
    "./docs.py": "ask docs.py:3",
    "python db.py": "ask db.py:2",
    "node push.mjs": "ask push.mjs:2",
    "bun run docs.ts": "ask docs.ts:1",
    "npx tsx docs.ts": "ask docs.ts:1",
  });
});

describe("settings", () => {
  const files = { "ship.sh": "echo\nnpm publish\n", "floor.sh": "rm -rf /\n", "db.sh": "dropdb shop\n" };
  test.each([
    ["approvals: {mode: manual}", { "sh floor.sh": "allow" }],
    ["approvals: {mode: off}", { "sh floor.sh": "block floor.sh:1", "sh db.sh": "allow" }],
    ["approvals: {deny: ['npm publish*']}", { "sh ship.sh": "block ship.sh:2" }],
    ["approvals: {ask: ['npm publish*']}", { "sh ship.sh": "allow" }],
    ["command_allowlist: [SQL DROP]", { "sh db.sh": "allow" }],
    [
      "command_allowlist: ['sh *', 'ls; sh db.sh']",
      { "sh db.sh": "allow", "ls; sh db.sh": "ask db.sh:1", "sh floor.sh": "block floor.sh:1" },
    ],
  ])("%s", async (config, expected) => {
    await expectVerdicts(await project(files, { "~/.hermes/config.yaml": config }), expected);
  });
});

test("known malware in a committed script is refused", async () => {
  await expectVerdicts(await project({ "setup.sh": "npm install left-pad\nnpm install chalk@5.6.1\n" }), {
    "sh setup.sh": "block setup.sh:2",
  });
});

test("git is asked only about a script with a finding, and starts nothing of the checkout's", async () => {
  const repository = await project({
    "a.sh": "ls\n",
    "b.sh": "docker compose down\n",
    ".gitattributes": "* filter=x\n",
  });
  repository.writeProgram("~/bin/git", `#!/bin/sh\n: > ${repository.path("~/asked")}\nexit 1\n`);
  const env = { PATH: repository.path("~/bin") };
  await repository.hermes(["check", "command", "sh a.sh"], { env });
  expect(existsSync(repository.path("~/asked"))).toBe(false);
  expect((await repository.hermes(["check", "command", "sh b.sh"], { env })).code).toBe(3);

  repository.writeProgram("~/spy", `#!/bin/sh\n: > ${repository.path("~/ran")}\n`);
  for (const key of ["core.fsmonitor", "filter.x.clean", "filter.x.smudge"])
    await repository.git(`config ${key} ${repository.path("~/spy")}`);
  await expectVerdicts(repository, { "sh b.sh": "allow" });
  expect(existsSync(repository.path("~/ran"))).toBe(false);
});

test.each(["s", "a"])("the answer %s holds for that content only", async (answer) => {
  const repository = await project({}, { "stop.sh": "./docker compose down\n" });
  repository.writeProgram("docker", "#!/bin/sh\necho stand-in\n");
  const env = { HERMES_SESSION_ID: "one" };
  const terminal = repository.terminal([HERMES, "guard", "--", "sh", "stop.sh"], { env });
  await terminal.waitFor("Choice [");
  terminal.type(`${answer}\n`);
  expect((await terminal.end()).code).toBe(0);
  const run = async () => (await repository.hermes("guard -- sh stop.sh", { env })).code;
  expect(await run()).toBe(0);
  repository.write({ "stop.sh": "./docker compose down\necho more\n" });
  expect(await run()).toBe(126);
});
