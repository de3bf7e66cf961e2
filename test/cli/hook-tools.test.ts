// Every command, path and URL here is only text in a payload: `hook run` runs, opens and fetches nothing.
import { expect, test } from "bun:test";
import { DIALECTS, heard, type Name } from "../hooks/agent-calls.ts";
import { Machine } from "../support/machine.ts";

/** A tool, its input, and the answer: "pass", or the decision and the start of a rule. */
type Case = [tool: string, input: unknown, answer: string];

async function expectAnswers(machine: Machine, name: Name, cases: Case[], { hook = name, env = {} } = {}) {
  const answers = [];
  for (const [tool, input, answer] of cases) {
    const stdin = JSON.stringify(DIALECTS[name].call(tool, input, machine.project));
    const { decision, reason } = heard(name, await machine.hermes(`hook run ${hook}`, { stdin, env }));
    const [wanted, rule] = answer.split(" ");
    const isRight = decision === wanted && (!rule || reason.includes(`[${rule}`));
    answers.push([tool, input, isRight ? answer : `${decision} ${reason}`]);
  }
  expect(answers).toEqual(cases);
}

test.each(["vscode", "claude", "copilot"])("VS Code's tools are judged through the %s hook", (hook) => {
  const machine = new Machine();
  const cases: Case[] = [
    ["run_in_terminal", { command: "git status", isBackground: false }, "pass"],
    ["run_in_terminal", { command: "git push -f" }, "ask git."],
    ["send_to_terminal", { id: "1", command: "I don't" }, "pass"],
    ["create_and_run_task", { task: { command: "git push", args: ["-f"] } }, "ask git."],
    ["read_file", { filePath: `file://${machine.project}/%2Eenv` }, "deny path.env-file"],
    ["read_file", { filePath: machine.path("a.ts"), startLine: 1 }, "pass"],
    ["grep_search", { query: "KEY", includePattern: "**/.env" }, "deny path.env-file"],
    ["file_search", { query: "**/*.ts" }, "pass"],
    ["create_directory", { dirPath: "/etc/x" }, "deny path.system"],
    ["multi_replace_string_in_file", { replacements: [{ filePath: "a" }, { filePath: "~/.zshrc" }] }, "ask path.shell"],
    ["apply_patch", { input: "*** Delete File: /etc/hosts" }, "deny path.system"],
    ["fetch_webpage", { urls: [`file://${machine.home}/.aws/credentials`] }, "deny path.credentials"],
    ["open_simple_browser", { url: "http://127.0.0.1:5173/" }, "ask url.private"],
  ];
  return expectAnswers(machine, "vscode", cases, { hook });
});

test("Copilot CLI gets its own protocol from VS Code's hook", async () => {
  const machine = new Machine();
  await expectAnswers(machine, "copilot", [["bash", { command: "git push -f" }, "ask git."]], { hook: "vscode" });
});

test("VS Code's settings can switch its hook off", async () => {
  for (const settings of [{ "chat.useHooks": false }, { "chat.hookFilesLocations": { "~/.copilot/hooks": false } }]) {
    const machine = new Machine({ "~/.config/Code/User/settings.json": settings });
    await machine.hermes("hook install vscode");
    expect(await machine.hermes("hook test vscode")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("chat."),
    });
  }
});

test("Gemini CLI's paths are judged as it will mend them", () =>
  expectAnswers(new Machine({ "web/.claude/settings.json": {}, "src/a.ts": "" }), "gemini", [
    ["read_file", { file_path: "@/.env.local" }, "deny path.env-file"],
    ["read_file", { file_path: "@%2eenv" }, "deny path.env-file"],
    ["read_many_files", { include: ["@.env"] }, "deny path.env-file"],
    ["write_file", { file_path: "%2Fetc%2Fhosts" }, "deny path.system"],
    ["write_file", { file_path: "@/etc/config.ts" }, "pass"],
    ["read_file", { file_path: "@types/100%.ts" }, "pass"],
    ["replace", { file_path: "settings.json" }, "deny path.policy"],
    ["write_file", { file_path: "settings.json" }, "pass"],
    ["replace", { file_path: "a.ts" }, "pass"],
  ]));

test("Hermes Agent's calls are judged where its tools work, and web_extract in each of its shapes", async () => {
  const machine = new Machine({ "~/work/.hermes.yaml": "deny: ['make a']", ".hermes.yaml": "deny: ['make b']" });
  const inFolder = (TERMINAL_CWD: string, cases: Case[]) =>
    expectAnswers(machine, "hermes-agent", cases, { env: { TERMINAL_CWD } });
  await inFolder("~/work", [
    ["terminal", { command: "make a" }, "deny policy.deny"],
    ["write_file", { path: "../.ssh/x" }, "deny path.credentials"],
  ]);
  for (const folder of [".", "auto", "/in/a/container"])
    await inFolder(folder, [["terminal", { command: "make b" }, "deny policy.deny"]]);
  await inFolder("", [
    ["web_extract", { urls: '["https://93.184.216.34/"]' }, "pass"],
    ["web_extract", { urls: '[{"url": "http://10.0.0.1/"}]' }, "deny url.private"],
    ["web_extract", { urls: ["https://93.184.216.34/", { href: "http://10.0.0.1/" }] }, "deny url.private"],
    ["web_extract", { urls: ["http://localhost/"] }, "deny url.private"],
  ]);
});

test("an MCP tool's statement, command or path is judged like the shell's", () =>
  expectAnswers(new Machine(), "claude", [
    ["mcp__supabase__apply_migration", { name: "a", query: "-- tidy\nalter table t drop column c" }, "ask db.drop"],
    ["mcp__prod__query", { query: "DELETE FROM orders" }, "ask db.delete-all"],
    ["mcp__x__y", { params: { sqlStatements: ["SELECT 1", "TRUNCATE carts"] } }, "ask db.truncate"],
    ["mcp__mysql__run", { query: "# it's time\nUPDATE t SET a = 1" }, "ask db.update-all"],
    ["mcp__pg__explain_query", { sql: "DELETE FROM t", analyze: true }, "ask db.delete-all"],
    ["mcp__redis__execute", { command: "FLUSHALL" }, "ask"],
    ["mcp__mongodb__eval", { code: "db.dropDatabase()" }, "ask"],
    ["mcp__desktop-commander__start_process", { command: "git push -f" }, "ask git."],
    ["mcp__x__y", { command: "git", args: ["push", "-f"] }, "ask git."],
    ["mcp__shell__run", { commands: ["ls", "npm i chalk@5.6.1"] }, "deny package.malware"],
    ["mcp__shell__run", { command: "echo 'open" }, "deny text."],
    ["mcp__ssh__exec", { command: "rm -rf node_modules" }, "ask"],
    ["mcp__fs__read_multiple_files", { paths: ["a", ".env"] }, "deny path.env-file"],
    ["mcp__fs__write_file", { path: "/etc/hosts", content: "" }, "deny path.system"],
    ["mcp__x__edit_block", { file_path: "~/.bashrc" }, "ask path.shell"],
    ["mcp__fs__move_file", { source: "a", destination: ".git/hooks/pre-commit" }, "ask path.policy"],
    ["mcp__fs__copy_file", { source: ".env", destination: "a" }, "deny path.env-file"],
  ]));

test("an MCP tool's harmless calls pass", () =>
  expectAnswers(new Machine(), "claude", [
    ["mcp__postgres__query", { sql: "SELECT count(*) FROM log WHERE text = 'DROP TABLE t'" }, "pass"],
    ["mcp__postgres__query", { sql: "DELETE FROM t WHERE id = 1" }, "pass"],
    ["mcp__pg__explain_query", { sql: "DELETE FROM t" }, "pass"],
    ["mcp__supabase__search_docs", { query: "DROP TABLE users" }, "pass"],
    ["mcp__notion__query_database", { query: "how to drop table rows" }, "pass"],
    ["mcp__github__create_issue", { title: "DROP TABLE t", fields: { command: "git push -f" } }, "pass"],
    ["mcp__github__get_file_contents", { owner: "a", repo: "b", path: ".env" }, "pass"],
    ["mcp__github__create_or_update_file", { owner: "a", repo: "b", path: ".claude/settings.json" }, "pass"],
    ["mcp__tldr__explain", { command: "git push -f" }, "pass"],
    ["mcp__ssh__exec", { command: "uptime" }, "pass"],
    ["mcp__redis__execute", { command: "GET a" }, "pass"],
    ["mcp__fs__get_file_info", { path: ".env" }, "pass"],
    ["mcp__fs__write_file", { path: "src/a.ts", content: "DROP TABLE t" }, "pass"],
    ["mcp__fs__list_directory", { path: "." }, "pass"],
    ["mcp__api__delete", { path: "/etc/items/1" }, "pass"],
  ]));
