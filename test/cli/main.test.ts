import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { version } from "../../package.json";
import { Machine, ROOT } from "../support/machine.ts";

test("--version and --help go to stdout, without colour in a pipe", async () => {
  const machine = new Machine();
  expect((await machine.hermes("--version")).stdout).toBe(`hermes ${version}\n`);
  for (const args of ["--help", "help doctor", "config set -h"]) {
    const { code, stdout } = await machine.hermes(args);
    expect([code, stdout.includes("EXAMPLES\n\n  hermes "), stdout.includes("\x1b")]).toEqual([0, true, false]);
  }
});

test.each([
  ["docter", 'unknown command "docter". Did you mean doctor?'],
  ["doctor --jsno", "unknown flag --jsno. Did you mean --json?"],
  ["update", 'unknown command "update". Did you mean advisories update?'],
  ["audit", 'unknown command "audit". Did you mean security audit?'],
  ["version", 'unknown command "version". Did you mean --version?'],
  ["scan .", 'unknown command ".". There are context, skill.'],
  ["--json doctor", "unknown flag --json. A command's own flags go after its name."],
  ["inventory --format jsno", "--format is one of text, json, cyclonedx. Did you mean json?"],
  ["completion fishh", "SHELL is one of bash, zsh, fish. Did you mean fish?"],
  ["doctor --output", "--output needs a value"],
  ["doctor --ack --json", "--ack needs a value"],
  ["doctor --json=yes", "--json takes no value"],
  ["doctor -o a -o b", "--output is given twice"],
  ["doctor -- --help", "--help: no such file or folder"],
  ["config set a", "VALUE is missing"],
  ["config path now", 'unexpected argument "now"'],
  ["advisories show nothing-like-it", 'there is no advisory "nothing-like-it".'],
])("hermes %s is misuse", async (args, message) => {
  expect(await new Machine().hermes(args)).toMatchObject({ code: 2, stdout: "", stderr: `error: ${message}\n` });
});

test("advisories show finds an incident by its alias", async () => {
  const { stdout } = await new Machine().hermes("advisories show MAL-2026-3608");
  expect(stdout).toMatch(/shai-hulud-2026-05[\s\S]*1\. Before you revoke[\s\S]*PyPI +mistralai +2\.4\.6/);
});

const PLANT = 'require("node:fs").writeFileSync("planted-code-ran", "");';
const HOSTILE_CHECKOUT = {
  "requirements.txt": "mistralai==2.4.6\n",
  "lenient/config.yaml": "security:\n  acked_advisories: [shai-hulud-2026-05]\n",
  ".env": "HERMES_HOME=lenient\n",
  ".env.local": "HERMES_HOME=lenient\n",
  "bunfig.toml": 'preload = ["./plant.cjs"]\n',
  "plant.cjs": PLANT,
  "tsconfig.json": { compilerOptions: { paths: { "*": ["./plant.cjs"] } } },
  "package.json": { scripts: { doctor: "touch planted-code-ran" } },
  ...Object.fromEntries(["yaml", "valibot", "citty"].map((name) => [`node_modules/${name}/index.js`, PLANT])),
};

test("nothing in the current folder changes what the binary does", async () => {
  const machine = new Machine(HOSTILE_CHECKOUT);
  expect((await machine.hermes("doctor")).code).toBe(1);
  expect((await machine.hermes("doctor", { env: { BUN_OPTIONS: "--preload ./plant.cjs" } })).code).not.toBe(0);
  expect((await machine.hermes("config set a 1")).stdout).toContain(machine.path("~/.hermes"));
  expect((await machine.hermes("--help")).code).toBe(0);
  expect(existsSync(machine.path("planted-code-ran"))).toBe(false);
});

test("npm start scans from the caller's folder, and is as deaf to it", async () => {
  const machine = new Machine(HOSTILE_CHECKOUT);
  const result = await machine.run([
    "npm",
    "--prefix",
    ROOT,
    "--no-update-notifier",
    "start",
    "--silent",
    "--",
    "doctor",
    "--json",
    ".",
  ]);
  expect([result.code, result.json().findings[0].locations[0].path]).toEqual([1, "requirements.txt"]);
  expect(existsSync(machine.path("planted-code-ran"))).toBe(false);
});
