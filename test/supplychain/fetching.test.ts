import { afterAll, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { analyze } from "../../lib/shell/analyze.ts";
import { isSettled, mayFetch } from "../../lib/supplychain/installs/fetching.ts";
import { plansOf } from "../../lib/supplychain/installs/plan.ts";

const root = mkdtempSync(join(tmpdir(), "hermes-fetching-"));
afterAll(() => rmSync(root, { recursive: true }));

const MANIFESTS = ["package.json", "pyproject.toml", "Cargo.toml"];
const LOCKFILES = ["pnpm-lock.yaml", "uv.lock", "Cargo.lock"];
const INSTALLED = ["node_modules/.bin/tsc", ".venv/pyvenv.cfg"];
const MEMBERS = MANIFESTS.map((name) => `member/${name}`);
const RECORD = "node_modules/.pnpm-workspace-state-v1.json";
const TEXTS = {
  "Cargo.toml": '[workspace]\nmembers = ["mem*"]\n',
  "pyproject.toml": '[tool.uv.workspace]\nmembers = ["member"]\n',
  "pnpm-workspace.yaml": 'packages: ["**"]\n',
  "inline.py": "# /// script\n# dependencies = []\n# ///\n",
  "plain.ts": '#!/usr/bin/env bun\nimport "fs"; import "bun:sqlite"; import "./plain"; // import "a"',
  "outer.ts": 'import "./inner.js";',
  "inner.ts": 'import { a } from "npm:a"; a(<string>b);',
};

/** Each folder's files, from the oldest to the newest. */
const FOLDERS = {
  empty: ["inline.py", "plain.py", "plain.ts", "outer.ts", "inner.ts"],
  ready: ["member/Cargo.toml", ...MANIFESTS, ...LOCKFILES, ...INSTALLED, "inline.py", "plain.py"],
  cloned: [...MANIFESTS, ...LOCKFILES],
  edited: [...LOCKFILES, ...INSTALLED, RECORD, ...MANIFESTS],
  workspace: [...MEMBERS, ...MANIFESTS, "pnpm-workspace.yaml", ...LOCKFILES, ...INSTALLED, RECORD],
  "edited member": [...MANIFESTS, "pnpm-workspace.yaml", ...LOCKFILES, ...INSTALLED, RECORD, ...MEMBERS],
  "checked out": ["Cargo.lock", "Cargo.toml", "member/Cargo.toml", ".git/index"],
  "edited at once": [".git/index", "Cargo.lock", "Cargo.toml"],
  unlocked: [...MANIFESTS, ...INSTALLED],
};
for (const [folder, files] of Object.entries(FOLDERS)) {
  for (const [age, file] of files.entries()) {
    const path = join(root, folder, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, TEXTS[file] ?? "");
    utimesSync(path, 1e9 + age, 1e9 + age);
  }
}

const plans = (folder, line) =>
  plansOf(analyze(line, { cwd: join(root, folder), env: {}, homeOf: () => root }).invocations);
const lines = (text) => text.trim().split(/,\s+/);

test.each(
  Object.entries({
    npm: "npm update, npm dedupe, npm prune, npm audit fix, npm rm a, npm pack a, npm cache add a, npm link, npm i --dry-run, npx a, npx user/repo",
    pnpm: "pnpm remove a, pn dedupe, pnpm import, pnpm deploy out, pnpm audit --fix, corepack pnpm i, corepack use pnpm@10, sfw pnpm i",
    yarn: "yarn, yarn up a, yarn dedupe, yarn remove a, yarn upgrade-interactive, yarn workspaces focus, yarn global upgrade",
    bun: "bun remove a, bun update, bunx a",
    deno: "deno install, deno add jsr:@s/a, deno outdated --update, deno cache main.ts, dx a",
    pip: "pip lock a, python -m pip install -e ., uv run pip install a, python -m build",
    uv: `uv lock, uv pip compile in.txt, uv export, uv tree, uv remove a, uv build, uv tool upgrade --all, uv venv --seed,
      python -m uv sync, uv run --with a python, uv run inline.py, uv run https://files.example/a.py`,
    pipx: "pipx upgrade-all, pipx reinstall-all, pipx install-all spec.json, pipx run inline.py",
    poetry: "poetry lock, poetry remove a, poetry self update",
    pdm: "pdm lock, pdm run inline.py",
    pipenv: "pipenv lock, pipenv uninstall a",
    cargo: `cargo build, cargo check, cargo update, cargo generate-lockfile, cargo vendor, cargo install --registry ours a,
      cargo install --git https://git.example/a, cargo install --path .`,
  }),
)("%s does the fetching", (manager, commands) => {
  const fetchers = (line) =>
    plans("empty", line)
      .filter(mayFetch)
      .map((plan) => plan.manager)
      .join();
  expect(lines(commands).filter((line) => fetchers(line) !== manager)).toEqual([]);
});

test("ni starts the project's own manager", () => {
  expect(["ready", "empty"].map((folder) => plans(folder, "ni a")[0].manager)).toEqual(["pnpm", "npm"]);
});

const ON_DEMAND = "pnpm test, pnpm run a, pnpm exec a, pnpm a, uv run a, cargo run, cargo test, cargo bench";

test.each([
  [
    "ready",
    false,
    `${ON_DEMAND}, npm test, npm run a, npm publish, npm pack, npm audit, npm --version, npx --version, npm init -y, npx tsc,
    npm install --help, yarn ci, yarn --version, bun main.ts, bun run a, uvx --version, uv run plain.py, pipx run plain.py,
    poetry run a, cargo fmt, cargo run -- --help, cd member && cargo test, echo a; env A=1 uv run a 2>&1,
    npm run dev, npm -v, npm --if-present run update, yarn build, yarn --non-interactive test, bunx tsc, pip list,
    python plain.py, python -m build -wn, uv --version, cargo metadata --no-deps,
    claude mcp add s -- npx a, ssh box npm i, docker run node npm i`,
  ],
  [
    "ready",
    true,
    'git pull && pnpm test, echo >> Cargo.toml; cargo run, cd "$A" && uv run a, uv run --extra a b, npx tsc@1.0.0',
  ],
  ["empty", false, `${ON_DEMAND}, bun main.ts, bun plain.ts, deno run plain.ts`],
  ["empty", true, "bun outer.ts, bun run inner.ts, deno run -A outer.ts, deno inner.ts"],
  ["workspace", false, ON_DEMAND],
  ["edited member", true, ON_DEMAND],
  ["checked out", false, "cargo test"],
  ["edited at once", true, "cargo test"],
  ["cloned", true, "pnpm test, pnpm a, uv run a, bun main.ts, npx tsc"],
  ["cloned", false, "cargo test, uv run --no-sync a, pnpm list, pnpm publish"],
  ["edited", true, ON_DEMAND],
  ["unlocked", true, "uv run a, cargo run"],
])("in the %s project, mayFetch is %p", (folder, expected, commands) => {
  expect(lines(commands).filter((line) => plans(folder, line).some(mayFetch) !== expected)).toEqual([]);
});

test.each([
  ["cloned", true, "uv sync, uv run a, pnpm install, cargo build"],
  [
    "cloned",
    false,
    "uv add a, uv sync -U, uv sync -P a, uv lock, uv pip install -r a.txt, uv run --with a b, pnpm update, git pull; uv sync",
  ],
  ["ready", false, "uv run inline.py, rm uv.lock; uv sync --frozen"],
  ["edited", true, "uv sync --frozen, uv run --locked a, pnpm ci"],
  ["edited", false, "uv sync"],
  ["unlocked", false, "uv sync --frozen"],
])("in the %s project, isSettled is %p", (folder, expected, commands) => {
  expect(lines(commands).filter((line) => isSettled(plans(folder, line)[0]) !== expected)).toEqual([]);
});
