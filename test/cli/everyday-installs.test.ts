// A harmless project for each manager, whose everyday commands all pass; and the same with a listed package in it.
import { expect, test } from "bun:test";
import { readBunLockb } from "../../lib/supplychain/ecosystems/npm/formats/bun-lockb.ts";
import { spelled } from "../../lib/supplychain/package.ts";
import { LOCKS } from "../supplychain/locks.ts";
import { BUN_LOCKB } from "../support/bun-lockb.ts";
import { Machine } from "../support/machine.ts";
import { record } from "../support/osv.ts";

const TEAM = "~/.hermes/advisories/team.json";
const LISTED = { [TEAM]: [record("ACME-1", "demo-bad@1.0.0"), record("ACME-2", "PyPI:demo-bad@1.0")] };

async function expectAll(verdict: string, files, commands: string) {
  const inputs = commands.split(/,\s+/);
  const stdin = inputs.map((input) => `${JSON.stringify({ kind: "command", input })}\n`).join("");
  const { stdout } = await new Machine({ ...LISTED, ...files }).hermes("check --batch", { stdin });
  const lines = stdout.trim().split("\n");
  expect(inputs.filter((_, at) => JSON.parse(lines[at]).verdict !== verdict)).toEqual([]);
}

const lock = (name: string) => ({ [name]: LOCKS.find(([file]) => file === name)[1] });
const node = (member = {}, workspaces = ["packages/*"]) => ({
  "package.json": { name: "app", workspaces, dependencies: { alpha: "^1" } },
  "packages/a/package.json": { name: "a", dependencies: { b: "workspace:*", ...member } },
  "packages/b/package.json": { name: "b", version: "1.0.0" },
  "packages/template/package.json": "{{ fields }}",
});
const python = (member = "beta", more = "") => ({
  "pyproject.toml": `[project]\nname = "app"\ndependencies = ["alpha>=1"]\n[tool.uv.workspace]\nmembers = ["libs/*"]\n${more}`,
  "libs/a/pyproject.toml": `[project]\nname = "a"\ndependencies = ["${member}"]\n`,
  "requirements.txt": "-e .\nalpha[x]==1.1.0 ; python_version >= '3.8' \\\n  --hash=sha256:aa\n",
  "plain.py": "print(1)\n",
  "inline.py": '# /// script\n# dependencies = ["alpha"]\n# ///\n',
});
const PNPM = { ...lock("pnpm-lock.yaml"), "pnpm-workspace.yaml": 'packages: ["packages/**"]\n' };
const BUN = "bun install, bun add beta, bun dedupe, bun main.ts";
const DENO = "deno install, deno task dev, deno test, deno run -A main.ts";

test.each([
  ["npm", { ...node(), ...lock("package-lock.json") }, "npm i, npm ci, npm dedupe, npx tsc, cd packages/a && npm i"],
  ["pnpm", { ...node(), ...PNPM }, "pnpm i, pnpm test, pnpm -r build, cd packages/a && pnpm add beta"],
  ["Yarn", { ...node(), ...lock("yarn.lock") }, "yarn, yarn add beta, yarn dedupe, yarn build"],
  ["Yarn, after touch yarn.lock", { ...node(), "yarn.lock": "" }, "yarn, yarn add beta, yarn dedupe"],
  ["Bun", { ...node(), ...lock("bun.lock") }, BUN],
  ["Bun, with bun.lockb", { ...node(), "bun.lockb": BUN_LOCKB["1.1.38"] }, BUN],
  ["Bun, with comments", { "package.json": '{ // ours\n"dependencies": { "alpha": "^1", } }' }, BUN],
  ["Deno", { "deno.jsonc": '{ // ours\n"imports": { "a": "npm:alpha@1" }, }', ...lock("deno.lock") }, DENO],
  ["Deno, after touch deno.json", { "deno.json": "" }, DENO],
  ["pip", python(), "pip install -r requirements.txt, pip install -e ., xargs pip install < requirements.txt"],
  ["uv", { ...python(), ...lock("uv.lock") }, "uv sync, uv run plain.py, uv run inline.py, cd libs/a && uv add beta"],
  ["Poetry", { ...python(), ...lock("poetry.lock") }, "poetry install, poetry add beta, poetry run pytest"],
  ["PDM", { ...python(), ...lock("pdm.lock") }, "pdm install, pdm run inline.py, pdm run plain.py"],
  ["Pipenv", { Pipfile: '[packages]\nalpha = "*"\n' }, "pipenv install, pipenv run pytest"],
  [
    "Cargo",
    { "Cargo.toml": '[workspace]\nmembers = ["a"]\n', "a/Cargo.toml": "[package]\n", ...lock("Cargo.lock") },
    "cargo build, cargo test, cargo install --path a --locked, cd a && cargo run",
  ],
  ["Bundler", { Gemfile: "gem 'alpha'\n", ...lock("Gemfile.lock") }, "bundle, bundle add beta, bundle exec rake"],
])("a harmless project passes: %s", (_, files, commands) => expectAll("allow", files, commands));

test("a pin that no lockfile has yet is seen from anywhere in the workspace", async () => {
  const bad = { "demo-bad": "1.0.0" };
  await expectAll("block", { ...node(bad), ...lock("package-lock.json") }, "npm i, yarn, cd packages/b && npm i");
  await expectAll("block", { ...node(bad), ...PNPM }, "pnpm i, pnpm test");
  await expectAll("block", { ...node(), "pnpm-workspace.yaml": "catalog:\n  demo-bad: 1.0.0\n" }, "pnpm i");
  await expectAll("block", { ...python("demo-bad==1.0"), ...lock("uv.lock") }, "uv sync, uv run plain.py");
  await expectAll("allow", node(bad), "npm i -w a demo-bad@1.0.1, pnpm i");
  await expectAll("allow", node(bad, ["packages/*", "!packages/a"]), "npm i");
  await expectAll("allow", python("demo-bad==1.0", 'exclude = ["libs/a"]'), "uv sync, poetry install");
});

test("a file that becomes arguments is read", async () => {
  const files = { list: "alpha # ours\ndemo-bad==1.0\n", names: "alpha demo-bad@1.0.0", old: "# demo-bad==1.0\n" };
  await expectAll(
    "block",
    files,
    `xargs pip install < list, cat list | xargs -n 1 pip install, xargs -a list uv add, xargs -I {} pip install {} < list,
    npm install $(cat names)`,
  );
  await expectAll(
    "allow",
    files,
    "xargs pip install < old, grep -v bad list | xargs pip install, xargs npm i < absent",
  );
});

test.each(Object.entries(BUN_LOCKB))("the bun.lockb of Bun %s is read", async (_, bytes) => {
  const packages = [...new Set(readBunLockb(bytes).entries.map(spelled))];
  expect(packages).toEqual(["eightchr@3.0.4", "alpha@1.1.0", "@made-up/long-named@2.2.0-beta.10"]);
  const files = { "package.json": {}, "bun.lockb": bytes, [TEAM]: record("ACME-3", "alpha@1.1.0") };
  await expectAll("block", files, "bun install, bun main.ts");
  await expectAll("allow", files, "bun update alpha, bun add alpha@1.1.1");
  await expectAll("ask", { ...files, "bun.lockb": bytes.subarray(0, 1500) }, "bun install");
  for (let at = 0; at < bytes.length; at++) {
    try {
      readBunLockb(Buffer.from(bytes).fill(0xff, at, at + 1));
    } catch (error) {
      expect(error.message).toContain("damaged");
    }
  }
});
