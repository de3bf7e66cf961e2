// Every command here is only text in a payload: `hook run` runs nothing.
import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { DIALECTS, heard, NAMES, type Name } from "../hooks/agent-calls.ts";
import { HERMES, Machine } from "../support/machine.ts";

const configured = (config: string) => new Machine({ "~/.hermes/config.yaml": config });

/** Started outside the project, so that only the payload says where the agent works. */
async function send(machine: Machine, name: Name, tool: string, input: unknown, env = {}) {
  const stdin = JSON.stringify(DIALECTS[name].call(tool, input, machine.project));
  return heard(name, await machine.hermes(`hook run ${name}`, { stdin, cwd: "/", env }));
}

const shell = (machine: Machine, name: Name, command: string) => send(machine, name, DIALECTS[name].shell, { command });
const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

describe.each(NAMES)("%s", (name) => {
  test("passes, asks and refuses in its own protocol", async () => {
    const machine = new Machine();
    expect((await shell(machine, name, "git status")).decision).toBe("pass");
    expect(await shell(machine, name, "rm -rf /")).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining("fs.wipe-root"),
    });
    expect((await shell(machine, name, "npm i chalk@5.6.1")).reason).toContain("known to be malicious");
    const { decision, reason } = await shell(machine, name, "git push --force");
    expect(decision).toBe(DIALECTS[name].canAsk ? "ask" : "deny");
    expect(reason.includes("they can do it themselves")).toBe(!DIALECTS[name].canAsk);
  });

  test("refuses a payload that it cannot read", async () => {
    const machine = new Machine();
    const { call, shell: tool } = DIALECTS[name];
    const noCommand = [{}, { command: 7 }].map((input) => JSON.stringify(call(tool, input, machine.project)));
    for (const stdin of ["", "{", "null", "[]", "{}", "\0\0\0", "[".repeat(200_000), ...noCommand])
      expect(heard(name, await machine.hermes(`hook run ${name}`, { stdin })).reason).toContain("the payload");
  });

  test("refuses while the settings, the project's policy, the profile or its own flags are broken", async () => {
    const broken = {
      "config.yaml:": configured("approvals: [\n"),
      ".hermes.yaml:1": new Machine({ ".hermes.yaml": "deny: {a: 1}\n" }),
      "no profile": new Machine({ "~/.hermes/active_profile": "gone\n" }),
    };
    for (const [cause, machine] of Object.entries(broken))
      expect((await shell(machine, name, "ls")).reason).toContain(cause);
    expect(heard(name, await new Machine().hermes(`hook run ${name} --nope`)).reason).toContain("unknown flag");
  });
});

test("each agent's file and web tools reach their guards", async () => {
  const machine = new Machine({ ".env": "A=1\n" });
  symlinkSync(machine.path("~/.ssh"), machine.path("keys"));
  const metadata = "http://169.254.169.254/latest";
  const cases: [Name, string, unknown, string][] = [
    ["claude", "Read", { file_path: "keys/id_ed25519" }, "path.credentials"],
    ["claude", "Read", { file_path: ".env.example" }, ""],
    ["claude", "Grep", { pattern: "KEY", path: "~/.aws" }, "path.credentials"],
    ["claude", "Grep", { pattern: "KEY", glob: "**/.env*" }, "path.env-file"],
    ["claude", "Grep", { pattern: "KEY", glob: "*.{ts,env}" }, "path.env-file"],
    ["claude", "Grep", { pattern: ".env", glob: "**/*.{ts,tsx}" }, ""],
    ["claude", "Grep", { pattern: "KEY", glob: "!.env" }, ""],
    ["claude", "Grep", { pattern: "KEY", glob: ".env *.ts" }, "path.env-file"],
    ["claude", "Grep", { pattern: "KEY", glob: "!*.md,.env" }, "path.env-file"],
    ["claude", "Grep", { pattern: "KEY", glob: "{web,api}/{a,{b,.env}}" }, "path.env-file"],
    ["claude", "Grep", { pattern: "KEY", glob: "*.{ts,js} docs/*, !.env" }, ""],
    ["claude", "Read", { file_path: " .env" }, "path.env-file"],
    ["claude", "Write", { file_path: " /etc/hosts\n" }, "path.system"],
    ["claude", "mcp__browser__open", { url: `file://${machine.home}/.ssh/id_ed25519` }, "path.credentials"],
    ["claude", "mcp__browser__open", { url: `file://${machine.project}/index.html` }, ""],
    ["claude", "Glob", { pattern: "~/.ssh/*" }, "path.credentials"],
    ["claude", "Glob", { pattern: "**/.env" }, ""],
    ["claude", "Write", { file_path: "/etc/hosts", content: "" }, "path.system"],
    ["claude", "Write", { file_path: "notes.md", content: patch("*** Add File: /etc/hosts") }, ""],
    ["claude", "Edit", { file_path: ".claude/settings.json" }, "path.policy"],
    ["claude", "MultiEdit", { file_path: "a", edits: [{ file_path: "~/.npmrc" }] }, "path.credentials"],
    ["claude", "NotebookEdit", { notebook_path: "keys/a.ipynb" }, "path.credentials"],
    ["claude", "WebFetch", { url: metadata }, "url.metadata"],
    ["claude", "WebFetch", { url: "https://93.184.216.34/" }, ""],
    ["claude", "WebFetch", { url: "https://docs.example/" }, "url.dns"],
    ["claude", "Monitor", { command: "rm -rf /" }, "fs.wipe-root"],
    ["claude", "PowerShell", { command: "if (Test-Path x) { echo 1 }" }, ""],
    ["claude", "PowerShell", { command: "git push --force" }, "git."],
    ["codex", "shell", { command: ["bash", "-lc", "rm -rf /"] }, "fs.wipe-root"],
    ["codex", "shell", { command: ["echo", "a; rm -rf /"] }, ""],
    ["codex", "apply_patch", { command: patch("*** Add File: a", "+*** Delete File: /etc/hosts") }, ""],
    ["codex", "apply_patch", { command: patch("*** Add File: a", "+", "  *** Delete File: /etc/x\r") }, "path.system"],
    ["codex", "apply_patch", { command: patch("*** Update File: a", "*** Move to: keys/x") }, "path.credentials"],
    ["codex", "Bash", { command: `cd ~ && apply_patch <<'E'\n${patch("*** Add File: .zshrc")}\nE` }, "path.shell"],
    ["cursor", "beforeReadFile", { file_path: ".env", content: "A=1" }, "path.env-file"],
    ["cursor", "Delete", { file_path: "keys/known_hosts" }, "path.credentials"],
    ["cursor", "Shell", { command: "rm -rf *", working_directory: "/" }, "fs.wipe-root"],
    ["cursor", "beforeMCPExecution", { tool_name: "get", tool_input: `{"url":"${metadata}"}` }, "url.metadata"],
    ["gemini", "read_many_files", { include: ["src/**", ".env*"] }, "path.env-file"],
    ["gemini", "read_many_files", { include: ["**/*", "*/etc/shadow"] }, ""],
    ["gemini", "replace", { file_path: "~/.bashrc" }, "path.shell-startup"],
    ["gemini", "web_fetch", { prompt: `Compare https://93.184.216.34, and (${metadata}).` }, "url.metadata"],
    ["gemini", "web_fetch", { prompt: "Summarise https://93.184.216.34, briefly." }, ""],
    ["copilot", "view", '{"path":".env"}', "path.env-file"],
    ["copilot", "grep", { pattern: "A", paths: ["src", ".env"] }, "path.env-file"],
    ["copilot", "apply_patch", patch("*** Delete File: /etc/hosts"), "path.system"],
    ["copilot", "str_replace_editor", { command: "view", path: "/etc/hosts" }, ""],
    ["copilot", "create", { path: ".github/copilot/settings.json" }, "path.policy"],
    ["hermes-agent", "patch", { mode: "patch", patch: patch("***Move File: a -> /etc/x") }, "path.system"],
    ["hermes-agent", "search_files", { pattern: "A", file_glob: ".env" }, "path.env-file"],
    ["hermes-agent", "web_extract", { urls: ["https://93.184.216.34/", "http://10.0.0.1/"] }, "url.private"],
    ["hermes-agent", "execute_code", { code: "import os\nos.system('rm -rf /')" }, "fs.wipe-root"],
    ["hermes-agent", "execute_code", { code: "import shutil\nshutil.rmtree('build')" }, ""],
  ];
  for (const [name, tool, input, rule] of cases) {
    const { reason } = await send(machine, name, tool, input);
    expect([tool, input, reason]).toEqual([tool, input, rule ? expect.stringContaining(`[${rule}`) : ""]);
  }
});

test("a tool whose name says nothing is refused only for what is wrong under any reading", async () => {
  const machine = new Machine();
  const decisionOn = async (input: unknown) => (await send(machine, "claude", "mcp__x__y", input)).decision;
  const innocent = [
    null,
    { command: "don't (ever" },
    { command: { nested: 1 }, path: 3 },
    { url: "http://localhost:3000/" },
    { url: "postgres://db/app" },
    { url: "https://docs.example/" },
    { path: "" },
    { path: "/etc/hosts" },
  ];
  for (const input of innocent) expect([input, await decisionOn(input)]).toEqual([input, "pass"]);
  for (const input of [{ command: "rm -rf /" }, { url: "http://169.254.169.254/" }, { path: "~/.ssh/id_rsa" }])
    expect([input, await decisionOn(input)]).toEqual([input, "deny"]);
  expect((await send(machine, "claude", "constructor", {})).decision).toBe("pass");
});

test("the payload's folder supplies the policy and the lockfile, and naming another sheds neither", async () => {
  const machine = new Machine({
    ".hermes.yaml": "deny: ['make deploy*']\n",
    "package-lock.json": { lockfileVersion: 3, packages: { "node_modules/chalk": { version: "5.6.1" } } },
    "~/other/.hermes.yaml": "deny: ['make clean*']\n",
  });
  expect((await shell(machine, "claude", "make deploy")).reason).toContain("policy.deny");
  expect((await shell(machine, "claude", "npm ci")).reason).toContain("package.malware");
  for (const command of ["make deploy", "make clean"])
    expect((await send(machine, "hermes-agent", "terminal", { command, workdir: "~/other" })).decision).toBe("deny");
  expect((await shell(machine, "claude", "make clean")).decision).toBe("pass");
});

test("Cursor and Copilot get their own protocols from Claude Code's hook", async () => {
  const machine = new Machine();
  const run = (payload: object) => machine.hermes("hook run claude", { stdin: `\uFEFF${JSON.stringify(payload)}` });
  const asked = { command: "git push --force" };
  const cursor = (input: object) => run(DIALECTS.cursor.call("Shell", input, machine.project));
  expect(heard("cursor", await cursor({ command: "ls" })).decision).toBe("pass");
  expect(heard("cursor", await cursor(asked)).decision).toBe("deny");
  expect(heard("copilot", await run(DIALECTS.copilot.call("bash", asked, machine.project))).decision).toBe("ask");
  const enveloped = { ...DIALECTS.claude.call("Read", { path: ".env" }, machine.project), timestamp: "2026-01-01" };
  expect((await run(enveloped)).json()).toMatchObject({
    permissionDecision: "deny",
    hookSpecificOutput: { permissionDecision: "deny" },
  });
});

test("with approvals off nothing asks, and what is refused stays so", async () => {
  const machine = configured("approvals:\n  mode: 'off'\n  deny: ['touch marker']\n");
  expect((await shell(machine, "codex", "git push --force")).decision).toBe("pass");
  expect((await send(machine, "claude", "Write", { file_path: "~/.bashrc" })).decision).toBe("pass");
  expect((await shell(machine, "codex", "touch marker")).decision).toBe("deny");
  expect((await send(machine, "claude", "Read", { file_path: ".env" })).decision).toBe("deny");
});

test("a refusal shows no secret and names no override", async () => {
  const machine = configured("security:\n  redact_secrets: false\n");
  const token = `ghp_${"a1B2".repeat(9)}`;
  const reasons = [
    await shell(machine, "codex", `git push --force https://${token}@example.com/r.git`),
    await send(machine, "claude", "Write", { file_path: "/opt/x" }, { HERMES_WRITE_SAFE_ROOT: machine.project }),
    await send(machine, "claude", "WebFetch", { url: "http://198.18.0.1/" }),
  ];
  for (const { decision, reason } of reasons) {
    expect(decision).toBe("deny");
    expect(reason).not.toMatch(new RegExp(`${token}|HERMES_|security\\.|yolo|allowlist`));
  }
});

test("commands that ask or are refused go on record, and never count as approved", async () => {
  const machine = configured("approvals:\n  deny: ['touch marker']\n");
  for (const command of ["ls", "touch marker", "docker stop web", "docker stop web"])
    await shell(machine, "claude", command);
  await shell(machine, "codex", "docker stop web");
  expect((await machine.hermes("approvals log --json")).json().entries).toMatchObject([
    { decision: "refused", by: "deny-rule", command: "touch marker", cwd: machine.project },
    { decision: "asked", by: "agent-prompt" },
    { decision: "asked", by: "agent-prompt" },
    { decision: "refused", by: "unattended" },
  ]);
  expect((await machine.hermes("approvals suggest --json")).json().proposals).toEqual([]);
});

test("a log that cannot be written, or a warning, changes no answer", async () => {
  const machine = new Machine({ "~/.hermes/approvals": "a file", ".hermes.yaml": "dney: []\n" });
  expect((await shell(machine, "gemini", "ls")).decision).toBe("pass");
  expect((await shell(machine, "claude", "git push --force")).decision).toBe("ask");
});

test("stdin that never ends is refused, whether it flows or not", async () => {
  const machine = new Machine();
  const flood = await machine.run(["sh", "-c", 'yes | "$0" hook run gemini', HERMES]);
  expect(heard("gemini", flood).reason).toContain("larger than 64 MiB");
  // Bun gives a child a socket, and the shell a pipe; the two are read differently.
  const silent = [
    [HERMES, "hook", "run", "claude"],
    ["bash", "-c", 'exec "$0" hook run claude < <(cat 2>&-)', HERMES],
  ].map(async (argv) => {
    const child = Bun.spawn(argv, { env: machine.env, stdin: "pipe" });
    const run = { stdout: await child.stdout.text(), code: await child.exited };
    await child.stdin.end();
    return heard("claude", run).reason;
  });
  expect(await Promise.all(silent)).toEqual(Array(2).fill(expect.stringContaining("more than 8 seconds")));
});

test("with no protocol to answer in, or nowhere to write, it exits 2, which every agent takes for a refusal", async () => {
  const machine = new Machine();
  expect(await machine.hermes("hook run claud")).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("Did you mean claude"),
  });
  const unwritable = await machine.run(["sh", "-c", '"$0" hook run claude 1</dev/null', HERMES], { stdin: "{}" });
  expect(unwritable.code).toBe(2);
  expect(unwritable.stderr).toContain("hermes refused this call");
});

test("no payload gets anything but a well-formed answer", async () => {
  const machine = new Machine();
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("ls", ".env", "http://[::1]/", "git push -f"));
  const field = fc.constantFrom("command", "file_path", "path", "glob", "url", "patch", "workdir", "prompt");
  const input = fc.oneof(fc.dictionary(field, fc.oneof(text, text, fc.array(text), fc.jsonValue())), fc.jsonValue());
  const tool = fc.constantFrom(undefined, "Read", "Grep", "Write", "WebFetch", "apply_patch", "web_fetch", "other");
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...NAMES), tool, input, fc.option(text), async (name, tool, input, cwd) => {
      const { call, shell } = DIALECTS[name];
      const stdin = JSON.stringify(call(tool ?? shell, input, cwd ?? machine.project));
      expect(heard(name, await machine.hermes(`hook run ${name}`, { stdin })).reason).not.toContain("internal error");
    }),
  );
});

test("a filter with more choices than can be judged is refused", async () => {
  const { reason } = await send(new Machine(), "claude", "Grep", { pattern: "KEY", glob: "{a,b}".repeat(40) });
  expect(reason).toContain("too many globs");
});
