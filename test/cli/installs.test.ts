// Every package manager here is a stand-in that only says that it ran.
import { expect, test } from "bun:test";
import { osvApi, record } from "../support/osv.ts";
import { packageLock } from "../support/samples.ts";
import { guarded } from "../support/stand-ins.ts";

const TEAM = {
  "~/.hermes/advisories/team.json": [
    record("ACME-1", "demo-bad@1.0.0"),
    record("ACME-2", "PyPI:demo-bad@1.0"),
    record("ACME-3", "squat"),
  ],
};

async function verdicts(machine, commands: string[]) {
  const stdin = commands.map((input) => `${JSON.stringify({ kind: "command", input })}\n`).join("");
  const lines = (await machine.hermes("check --batch", { stdin })).stdout.trim().split("\n");
  return Object.fromEntries(lines.map((line, index) => [commands[index], JSON.parse(line).verdict]));
}

async function expectVerdicts(files, expected: Record<string, string>) {
  expect(await verdicts(guarded().write({ ...TEAM, ...files }), Object.keys(expected))).toEqual(expected);
}

test("a named package is blocked even under yolo, and only an acknowledgement of that package lifts it", async () => {
  const machine = guarded().write(TEAM);
  const install = () => machine.hermes("guard --yolo -- npm install demo-bad@1.0.0");
  const { code, stdout, stderr } = await install();
  expect([code, stdout]).toEqual([126, ""]);
  expect(stderr).toContain("demo-bad@1.0.0 is known to be malicious");
  expect(stderr).not.toContain("--ack");

  await machine.hermes("doctor --ack ACME-1");
  await machine.hermes("doctor --ack ACME-1 --package demo-bad@1.0.0 --project");
  await machine.hermes("doctor --ack ACME-1 --package demo-bad@1.0.0 --until 2020-01-01");
  expect((await install()).code).toBe(126);
  await machine.hermes("doctor --ack ACME-1 --package demo-bad@1.0.0");
  expect((await install()).stdout).toBe("ran npm install demo-bad@1.0.0\n");
});

test("an unpinned name is blocked only if every version is malicious", () =>
  expectVerdicts(
    {},
    {
      "npm i demo-bad": "allow",
      "npm i squat": "block",
      "ssh box npx squat@2": "block",
      "pip install mistralai==2.4.6": "block",
    },
  ));

test("the lockfile that an install would use counts, and the ways to repair it stay open", () =>
  expectVerdicts(
    {
      "web/package.json": { dependencies: { "demo-bad": "^1" } },
      "web/package-lock.json": packageLock("demo-bad@1.0.0"),
      "web/src/a.js": "",
    },
    {
      "npm ci": "allow",
      "cd web && npm ci": "block",
      "cd web/src && npm install other": "block",
      "npm --prefix web install": "block",
      "cd web; npm install demo-bad@^1": "block",
      "cd web; npm install demo-bad@1.0.1": "allow",
      "cd web; npm install demo-bad@^1.0.1": "allow",
      "cd web; npm update": "allow",
      "cd web; npm update demo-bad": "allow",
      "cd web; npm update other": "block",
      "cd web; npm ci --no-package-lock": "block",
      "cd web; npm install --package-lock-only": "allow",
      "cd web; npm install -g other": "allow",
      "cd web; pnpm install": "allow",
      "cd web; npm test": "allow",
      "ssh box 'cd web && npm ci'": "allow",
    },
  ));

test("a workspace member uses its root's lockfile, and another nested project does not", () =>
  expectVerdicts(
    {
      "package.json": { workspaces: ["packages/*"] },
      "package-lock.json": packageLock("demo-bad@1.0.0"),
      "packages/a/package.json": {},
      "docs/package.json": {},
    },
    { "cd packages/a && npm install": "block", "cd docs && npm install": "allow" },
  ));

test("requirements count through -r, includes, pipes and a project's own files", () =>
  expectVerdicts(
    {
      deps: "-r base.in\n",
      "base.in": "Demo_Bad==1.0.0\n",
      "broken.txt": "this is not a requirement\n",
      "pinned/pyproject.toml": '[project]\nname = "app"\ndependencies = ["demo-bad==1.0"]\n',
      "locked/pyproject.toml": '[project]\nname = "app"\n',
      "locked/uv.lock":
        'version = 1\n[[package]]\nname = "demo-bad"\nversion = "1.0"\nsource = { registry = "https://registry.example/simple" }\n',
    },
    {
      "pip install -r deps": "block",
      "python -m pip install --requirement=deps": "block",
      "uv pip sync deps": "block",
      "echo demo-bad==1.0 | pip install -r /dev/stdin": "block",
      "pip install -r <(echo demo-bad==1.0)": "block",
      "echo demo-bad==1.0 > new.txt && pip install -r new.txt": "block",
      "pip install -e './pinned[dev]'": "block",
      "pip install -e pinned": "block",
      "pip install pinned/": "block",
      "cat base.in | pip install -r /dev/stdin": "block",
      "uv pip install -r - < base.in": "block",
      "cat base.in | grep -v Bad | pip install -r /dev/stdin": "allow",
      "uv sync --project locked": "block",
      "uv sync --project locked -P other": "block",
      "uv sync --project locked -P Demo_Bad": "allow",
      "uv sync --project pinned -P demo-bad": "block",
      "uv --directory locked run pytest": "block",
      "cd locked; uv add demo-bad": "block",
      "cd locked; uv add 'demo-bad>1.0'": "allow",
      "cd locked; uv run --no-sync pytest": "allow",
      "pip install -r absent.txt": "allow",
      "pip install -r broken.txt": "ask",
    },
  ));

test("a Cargo project without malware is not asked about", async () => {
  const machine = guarded().write({ "Cargo.toml": '[package]\nname = "app"\n' });
  expect(await machine.hermes(["check", "command", "cargo build"])).toMatchObject({ code: 0 });
});

test("Poetry, Cargo and RubyGems use their lockfiles", () =>
  expectVerdicts(
    {
      "~/.hermes/advisories/more.json": [record("ACME-4", "crates.io:demo-bad"), record("ACME-5", "RubyGems:demo-bad")],
      "pyproject.toml": '[project]\nname = "app"\n',
      "poetry.lock": '[[package]]\nname = "demo-bad"\nversion = "1.0.0"\n[metadata]\nlock-version = "2.0"\n',
      "Cargo.toml": '[package]\nname = "app"\n',
      "Cargo.lock":
        'version = 3\n[[package]]\nname = "demo-bad"\nversion = "1.0.0"\nsource = "sparse+https://registry.example/"\n',
      "Gemfile.lock": "GEM\n  remote: https://registry.example/\n  specs:\n    demo-bad (1.0.0)\n",
    },
    {
      "poetry update other": "block",
      "poetry update demo-bad": "allow",
      "poetry add demo-bad@^1": "block",
      "poetry add demo-bad@^2": "allow",
      "poetry add demo-bad@latest": "allow",
      "cargo install --path . --locked": "block",
      "cargo install --path .": "allow",
      "cargo build --release": "block",
      "cargo t": "block",
      "cargo update -p demo-bad": "allow",
      "cargo tree -i demo-bad": "allow",
      "gem install -g": "block",
      "gem install other": "allow",
    },
  ));

const LOCKED = {
  "package.json": { dependencies: { "demo-bad": "^1" } },
  "package-lock.json": packageLock("demo-bad@1.0.0"),
};
const UV_LOCK =
  'version = 1\n[[package]]\nname = "demo-bad"\nversion = "1.0"\nsource = { registry = "https://registry.example/simple" }\n';
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

test("a lockfile that an earlier step surely removes does not count", () =>
  expectVerdicts(
    { ...LOCKED, ...under("pinned", { ...LOCKED, "package.json": { dependencies: { "demo-bad": "1.0.0" } } }) },
    {
      "rm -f package-lock.json; npm i": "allow",
      "rm *-lock.json || true; npm i": "allow",
      "test -f x && unlink ./package-lock.json && npm i": "allow",
      "mv package-lock.json old.json && (npm ci || npm i)": "allow",
      "git rm package-lock.json && npm i": "allow",
      "npm i && rm package-lock.json": "block",
      "test -f x || rm package-lock.json; npm i": "block",
      "if test -f x; then rm package-lock.json; fi; npm i": "block",
      "rm package-lock.json || npm i": "block",
      "rm package-lock.json & npm i": "block",
      "trap 'rm package-lock.json' EXIT; npm i": "block",
      "rm yarn.lock pinned/package-lock.json && npm i": "block",
      "git rm --cached package-lock.json && npm i": "block",
      "mv package-lock.json npm-shrinkwrap.json && npm i": "block",
      "mv package-lock.json old && mv old package-lock.json && npm i": "block",
      "rm package-lock.json && git stash && npm i": "block",
      "cd pinned && rm package-lock.json && npm i": "block",
      "npm dedupe": "block",
      "npm audit fix": "allow",
      "npm prune": "allow",
    },
  ));

test("running a script counts as an install where the manager would install first", () => {
  const project = {
    "package.json": { dependencies: { "demo-bad": "^1" } },
    "pnpm-lock.yaml":
      "lockfileVersion: '9.0'\nimporters:\n  .: {}\npackages:\n  demo-bad@1.0.0:\n    resolution: {integrity: sha512-AA==}\nsnapshots:\n  demo-bad@1.0.0: {}\n",
    "deno.lock": { version: "5", npm: { "demo-bad@1.0.0": { integrity: "sha512-AA==" } } },
  };
  return expectVerdicts(
    { ...project, ...under("ready", { ...project, "node_modules/.modules.yaml": "" }) },
    {
      "pnpm run build": "block",
      "pnpm lint --help": "block",
      "pn exec tsc": "block",
      "pnpm rebuild": "block",
      "pnpm ic": "block",
      "pnpm dedupe": "block",
      "bun main.ts": "block",
      "deno install": "block",
      "deno task dev": "block",
      "deno update": "allow",
      "pnpm why demo-bad": "allow",
      "pnpm --version": "allow",
      "pnpm -C ready test": "allow",
      "cd ready && pnpm lint && pnpm test": "allow",
      "cd ready && mv node_modules old && pnpm test": "block",
    },
  );
});

test("a dependency group counts with those that it includes, and no others", () => {
  const groups =
    '[dependency-groups]\nall = [{include-group = "Type_Check"}]\ntype-check = ["demo-bad==1.0", {include-group = "all"}]\ndocs = ["other"]\n';
  return expectVerdicts(
    { "api/pyproject.toml": groups },
    {
      "cd api; pip install --group all": "block",
      "cd api; pip install --group docs": "allow",
      "pip download --group api/pyproject.toml:type.check": "block",
      "uv pip install --project api --group all": "block",
      "uv --directory api pip sync --group all": "block",
      "pip install --group all": "allow",
    },
  );
});

test("a script's inline metadata and its own lockfile stand in for the project", () => {
  const script = (requirement) =>
    `#!/usr/bin/env python\n# /// script\n# dependencies = [\n#   "${requirement}",\n# ]\n# ///\nprint()\n`;
  return expectVerdicts(
    {
      "bad.py": script("demo-bad==1.0"),
      tool: script("demo-bad==1.0"),
      "locked.py": script("demo-bad"),
      "locked.py.lock": UV_LOCK,
      "broken.py": script('"'),
      ...under("app", {
        "pyproject.toml": '[project]\nname = "app"\n',
        "uv.lock": UV_LOCK,
        "own.py": script("other"),
        "plain.py": "",
      }),
    },
    {
      "uv run -q bad.py": "block",
      "uv run --script tool": "block",
      "uv sync --script bad.py": "block",
      "uv pip install -r bad.py": "block",
      "uv run - < bad.py": "block",
      "pipx run bad.py": "block",
      "pdm run bad.py": "block",
      [`cat > new.py <<'END'\n${script("demo-bad==1.0")}END\nuv run new.py`]: "block",
      "uv run locked.py": "block",
      "uv sync --script locked.py -P demo-bad": "allow",
      "pipx run locked.py": "allow",
      "uv lock --script bad.py": "allow",
      "uv run python bad.py": "allow",
      "uv run broken.py": "ask",
      "cd app; uv run own.py": "allow",
      "cd app; uv run plain.py": "block",
      "cd app; uv check": "block",
      "cd app; uv version --bump minor": "block",
      "cd app; uv version": "allow",
    },
  );
});

test("a constraint counts unless it cannot take effect", () =>
  expectVerdicts(
    { "pins.txt": "demo-bad==1.0\n" },
    {
      "pip install -c pins.txt other": "block",
      "pip install -c pins.txt --no-deps other": "allow",
      "pip install -c pins.txt --no-deps demo-bad": "block",
      "uv pip install -c pins.txt demo-bad==2.0": "allow",
      "uv pip install --override pins.txt demo-bad==2.0": "block",
    },
  ));

test("registering a server vets its package, and no other rule reads its command", () =>
  expectVerdicts(
    {},
    { "codex mcp add s -- npx squat": "block", "codex mcp add s -- sh -c 'npm uninstall -g a; npx other'": "allow" },
  ));

test("npx runs a local copy in place of the package of that name", () =>
  expectVerdicts(
    { "node_modules/.bin/squat": "", "node_modules/demo-bad/package.json": { name: "demo-bad", version: "1.0.0" } },
    { "npx squat": "allow", "npx squat@1.0.0": "block", "pnpm dlx squat": "block", "npx demo-bad": "block" },
  ));

test("guard asks live OSV once and remembers; check and other commands never ask", async () => {
  using osv = osvApi([record("MAL-2026-1", "fresh@1.0.0")]);
  const machine = guarded();
  expect((await machine.hermes(["check", "command", "npm i fresh@1.0.0"], osv)).code).toBe(0);
  expect((await machine.hermes("check package pkg:npm/fresh@1.0.0", osv)).code).toBe(0);
  expect((await machine.hermes("guard -- npm test", osv)).code).toBe(0);
  expect(osv.paths).toEqual([]);
  for (let run = 0; run < 3; run++) {
    expect((await machine.hermes("guard -- npm i fresh@1.0.0", osv)).code).toBe(126);
    expect(await machine.hermes("guard -- npm i fresh@1.0.1", osv)).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining("warning"),
    });
  }
  expect(osv.queries.length).toBe(2);
});

test("an outage warns and is not remembered as clean; with fail_open off it refuses", async () => {
  let isDown = true;
  using osv = osvApi([record("MAL-2026-1", "fresh")], () => (isDown ? new Response("", { status: 500 }) : undefined));
  const machine = guarded();
  expect(await machine.hermes("guard -- npx fresh", osv)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("warning: OSV gave no"),
  });
  const strict = guarded("security: {osv: {fail_open: false}}");
  expect((await strict.hermes("guard --yolo -- npx fresh", osv)).code).toBe(126);
  expect((await strict.hermes("guard -- npx fresh")).code).toBe(126);
  isDown = false;
  expect((await machine.hermes("guard -- npx fresh", osv)).code).toBe(126);
  // Nor does an outage clear what was malware when last asked.
  isDown = true;
  expect((await machine.hermes("guard -- npx fresh", { env: { ...osv.env, OSV_CHECK_CACHE_TTL: "0" } })).code).toBe(
    126,
  );
});

test.each([
  ["pkg:npm/chalk@5.6.1", 1],
  ["pkg:npm/chalk@5.6.2", 0],
  ["pkg:npm/%40ctrl/tinycolor@4.1.1", 1],
  ["pkg:npm/@ctrl/tinycolor@4.1.1?arch=x64", 1],
  ["pkg:pypi/MistralAI@2.4.6", 1],
  ["pkg:npm/chalk@^5", 2],
  ["pkg:hex/demo@1", 2],
  ["chalk@5.6.1", 1],
  ["chalk@5.6.2", 0],
  ["@ctrl/tinycolor@4.1.1", 1],
  ["MistralAI==2.4.6", 1],
  ["mistralai@2.4.6", 1],
  ["chalk==5.6.1", 0],
  ["chalk@^5", 2],
  ["chalk@latest", 2],
  ["@ctrl/tinycolor@4", 2],
  ["mistralai>=2", 2],
  ["chalk", 2],
])("check package %s exits %d", async (purl, code) => {
  expect((await guarded().hermes(["check", "package", purl])).code).toBe(code);
});
