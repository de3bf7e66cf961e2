// Every command here is only text in a payload: `hook run` runs nothing.
import { expect, test } from "bun:test";
import { existsSync, statSync } from "node:fs";
import { DIALECTS, heard, NAMES, type Name } from "../hooks/agent-calls.ts";
import { HERMES, Machine } from "../support/machine.ts";
import { record } from "../support/osv.ts";

const PUSH = "git push --force";
const STORE = "~/.hermes/approvals/passes.json";

async function send(machine: Machine, name: Name, tool: string, input: unknown, { cwd = ".", hook = name } = {}) {
  const stdin = JSON.stringify(DIALECTS[name].call(tool, input, machine.path(cwd)));
  return heard(name, await machine.hermes(`hook run ${hook}`, { stdin, cwd: "/" }));
}

const shell = (machine: Machine, command: string, name: Name = "codex", options = {}) =>
  send(machine, name, DIALECTS[name].shell, { command }, options);
const decision = async (...args: Parameters<typeof shell>) => (await shell(...args)).decision;

/** Runs `approvals allow` on a terminal, and types the answers. */
async function allow(machine: Machine, ...answers: string[]) {
  const terminal = machine.terminal([HERMES, "approvals", "allow"], { env: { NO_COLOR: "1" } });
  for (const [index, answer] of answers.entries()) {
    await terminal.waitFor(index === 0 ? "]: " : "[y/N]: ");
    terminal.type(`${answer}\n`);
  }
  return terminal.end();
}

test.each(NAMES.filter((name) => !DIALECTS[name].canAsk))("%s: a person lets a call through once", async (name) => {
  const machine = new Machine({ "sub/file": "" });
  expect((await shell(machine, PUSH, name)).reason).toContain("`hermes approvals allow` in their own terminal");
  const { code, screen } = await allow(machine, "y");
  expect(code).toBe(0);
  for (const part of ["just now", machine.project, `| ${PUSH}`, "Stopped:", "Allowed once"])
    expect(screen).toContain(part);
  expect(await decision(machine, `${PUSH} origin`, name)).toBe("deny");
  expect(await decision(machine, PUSH, name, { cwd: "sub" })).toBe("deny");
  expect((await send(machine, name, DIALECTS[name].shell, { command: PUSH, workdir: "sub" })).decision).toBe("deny");
  expect(await decision(machine, PUSH, "claude")).toBe("ask");
  expect(await decision(machine, PUSH, name)).toBe("pass");
  expect(await decision(machine, PUSH, name)).toBe("deny");
  const { entries } = (await machine.hermes("approvals log --json")).json();
  expect(entries.filter(({ decision }) => decision === "allowed")).toMatchObject([
    { v: 1, by: "pass-given", command: PUSH, cwd: machine.project },
    { v: 1, by: "pass-used", command: PUSH, cwd: machine.project },
  ]);
});

test("of parallel retries, one gets through", async () => {
  const machine = new Machine();
  await shell(machine, PUSH);
  await allow(machine, "1");
  const decisions = await Promise.all(Array.from({ length: 8 }, () => decision(machine, PUSH)));
  expect(decisions.filter((each) => each === "pass")).toHaveLength(1);
});

test("one pass serves both hooks that a call of Cursor's reaches", async () => {
  const machine = new Machine();
  const both = async (...calls) => (await Promise.all(calls)).map((each) => each.decision);
  const write = (hook) => send(machine, "cursor", "Write", { path: ".hermes.yaml", contents: "a" }, { hook });
  const writes = () => both(write("cursor"), write("claude"));
  const pushes = () =>
    both(shell(machine, PUSH, "cursor"), send(machine, "cursor", "Shell", { command: PUSH }, { hook: "claude" }));
  for (const [call, stopped] of [
    [writes, ["deny", "deny"]],
    [pushes, ["ask", "deny"]],
  ] as const) {
    machine.write({ [STORE]: "" });
    expect(await call()).toEqual(stopped);
    await allow(machine, "y");
    expect(await call()).toEqual(["pass", "pass"]);
    expect(await call()).toEqual(stopped);
  }
});

test("only a listed number allows a call", async () => {
  const machine = new Machine();
  await shell(machine, PUSH);
  for (const answer of ["", "n", "2", "yy", "\x03"]) expect((await allow(machine, answer)).code).toBe(1);
  await shell(machine, `${PUSH} origin`);
  for (const answer of ["y", "0", "3", "1 2", "1.0"])
    expect((await allow(machine, answer)).screen).toContain("Nothing was allowed");
  await allow(machine, "2");
  expect([await decision(machine, `${PUSH} origin`), await decision(machine, PUSH)]).toEqual(["deny", "pass"]);
});

test("a long call is shown whole and inert before it is allowed", async () => {
  const machine = new Machine();
  const long = `${PUSH} # \x1b[2J\r\u202e\n${"true\n".repeat(30)}echo the-end`;
  await shell(machine, long);
  await shell(machine, PUSH);
  const { screen } = await allow(machine, "2", "");
  expect(screen).toMatch(/28 more lines.*\| echo the-end.*That is 32 lines.*Nothing was allowed/s);
  for (const hidden of ["\x1b", "\u202e"]) expect(screen).not.toContain(hidden);
  await allow(machine, "2", "y");
  expect(await decision(machine, long)).toBe("pass");
});

test("a write is allowed with the content that was shown", async () => {
  const machine = new Machine();
  const write = async (input) => (await send(machine, "gemini", "write_file", input)).decision;
  await write({ file_path: "~/.bashrc", content: "alias a=b\n" });
  expect((await allow(machine, "y")).screen).toMatch(/file_path: "~\/.bashrc".*alias a=b/s);
  expect(await write({ file_path: "~/.bashrc", content: "alias a=c\n" })).toBe("deny");
  expect(await write({ content: "alias a=b\n", file_path: "~/.bashrc" })).toBe("pass");
});

test("a secret is neither stored nor shown, and another one does not match", async () => {
  const machine = new Machine({ "~/.hermes/config.yaml": "security: {redact_secrets: false}\n" });
  const push = (letters: string) => `${PUSH} https://me:ghp_${letters.repeat(12)}@example.com/r`;
  await shell(machine, push("aB1"));
  const stored = machine.read(STORE);
  const { screen } = await allow(machine, "y");
  expect(await decision(machine, push("aB2"))).toBe("deny");
  expect(await decision(machine, push("aB1"))).toBe("pass");
  expect(stored + screen + machine.read("~/.hermes/approvals/audit.jsonl")).not.toContain("aB1aB1aB1");
  expect(statSync(machine.path(STORE)).mode & 0o777).toBe(0o600);
});

test.each([
  ["policy.deny", { ".hermes.yaml": "deny: ['git push*']\n" }],
  ["package.malware", { "~/.hermes/advisories/team.json": [record("ACME-1", "made-up")] }],
])("a pass does not lift %s, though that came later", async (rule, files) => {
  const machine = new Machine();
  const command = `npm install made-up@1.0.0 && ${PUSH}`;
  await shell(machine, command);
  expect((await allow(machine, "y")).code).toBe(0);
  const { reason } = await shell(machine.write(files), command);
  expect(reason).toContain(rule);
  expect(reason).not.toContain("approvals allow");
});

test("it refuses without a terminal, and with piped input on one", async () => {
  const machine = new Machine();
  await shell(machine, PUSH);
  expect(await machine.hermes("approvals allow", { stdin: "y\n" })).toMatchObject({ code: 1, stdout: "" });
  const piped = await machine.terminal(["sh", "-c", 'echo y | "$0" approvals allow', HERMES]).end();
  expect(piped).toMatchObject({ code: 1, screen: expect.stringContaining("your own terminal") });
  expect(await decision(machine, PUSH)).toBe("deny");
});

test("no agent may run it or write a pass, even with approvals off, and neither can be allowed", async () => {
  for (const config of ["", "approvals: {mode: off}\ncommand_allowlist: ['hermes *']\n"]) {
    const machine = new Machine({ "~/.hermes/config.yaml": config });
    for (const name of NAMES) expect(await decision(machine, "hermes approvals allow", name)).toBe("deny");
    expect((await send(machine, "claude", "Write", { file_path: STORE })).decision).toBe("deny");
    expect(await allow(machine)).toMatchObject({ code: 0, screen: expect.stringContaining("Nothing to allow") });
  }
});

test("what setup keeps is policy", async () => {
  for (const name of ["shims/npm", "shell/init.sh", "setup.json"])
    expect((await send(new Machine(), "claude", "Write", { file_path: `~/.hermes/${name}` })).decision).toBe("ask");
});

test("a call that passes leaves no file, and a store that cannot be used promises nothing", async () => {
  const machine = new Machine();
  expect(await decision(machine, "git status")).toBe("pass");
  expect(existsSync(machine.path("~/.hermes"))).toBe(false);
  const { reason } = await shell(machine.write({ [STORE]: { v: 2 } }), PUSH);
  expect(reason).toContain("they can do it themselves");
  expect(reason).not.toContain("approvals allow");
});
