import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { Machine } from "../support/machine.ts";

const DAY = 86_400;
const CONFIG = "~/.hermes/config.yaml";

/** Hermes Agent's session database. Each call is a command, with its result and its age in days. */
function withHistory(calls: (string | [string, string, number?])[], config = "") {
  const machine = new Machine({ [CONFIG]: config });
  using database = new Database(machine.path("~/.hermes/state.db"));
  database.run("CREATE TABLE messages (role, content, tool_calls, tool_call_id, timestamp)");
  const insert = database.query("INSERT INTO messages VALUES (?, ?, ?, ?, ?)");
  for (const [id, call] of calls.entries()) {
    const [command, result = "ok", age = 1] = [call].flat();
    const time = Date.now() / 1000 - age * DAY;
    const toolCalls = [{ id: `c${id}`, function: { name: "terminal", arguments: JSON.stringify({ command }) } }];
    insert.run("assistant", null, JSON.stringify(toolCalls), null, time);
    insert.run("tool", result, null, `c${id}`, time);
  }
  insert.run("assistant", null, "not json", null, Date.now() / 1000);
  return machine;
}

const twice = (...calls) => [...calls, ...calls];
const patterns = async (machine: Machine, flags = "") =>
  (await machine.hermes(`approvals suggest --json${flags}`))
    .json()
    .proposals.map(({ pattern, count }) => `${pattern} ${count}`);

test("suggest ranks what ran, and proposes nothing destructive", async () => {
  const machine = withHistory([
    "docker restart a",
    ...twice(
      "docker restart b",
      "docker compose down",
      "rm -rf build",
      "git push --force",
      "sudo systemctl restart a",
      "ls",
    ),
    ...twice(["docker kill a", "BLOCKED: User denied this command"], ["npm uninstall a", "ok", 200]),
    "chmod 777 a",
  ]);
  expect(await patterns(machine)).toEqual([
    "docker restart * 3",
    "docker compose restart/stop/kill/down (container lifecycle) 2",
  ]);
  expect(await patterns(machine, " --days 0 --min-count 1 --limit 4")).toEqual([
    "docker restart * 3",
    "docker compose restart/stop/kill/down (container lifecycle) 2",
    "npm uninstall * 2",
    "chmod 777 * 1",
  ]);
  expect(machine.read(CONFIG)).toBe("");
});

test("suggest --apply adds the picks, which are then not proposed again", async () => {
  const machine = withHistory(twice("docker stop a", "systemctl restart a"), "# mine\n");
  expect((await machine.hermes("approvals suggest --apply 1,9")).code).toBe(1);
  expect(machine.read(CONFIG)).toBe("# mine\n");
  expect((await machine.hermes("approvals suggest --apply 2")).stdout).toContain("systemctl restart *");
  expect(await patterns(machine)).toEqual(["docker stop * 2"]);
  expect((await machine.hermes(["check", "command", "systemctl restart b"])).code).toBe(0);
});

test("suggest shows no secret, and puts none into a pattern", async () => {
  const { stdout } = await withHistory(twice(`TOKEN=ghp_${"a1B2".repeat(9)} docker stop a`)).hermes(
    "approvals suggest",
  );
  expect(stdout).toContain("1. docker restart/stop/kill (container lifecycle)");
  expect(stdout).not.toContain("a1B2a1B2");
});

test("suggest counts only a person's approvals in the audit log", async () => {
  const entry = (by: string, command: string) =>
    JSON.stringify({ v: 1, time: new Date().toISOString(), decision: "allowed", by, command, cwd: "/", keys: [] });
  const lines = twice(
    entry("once", "docker stop a"),
    entry("yolo", "docker kill a"),
    entry("model", "docker kill a"),
    entry("unattended", "docker kill a"),
  );
  expect(await patterns(new Machine({ "~/.hermes/approvals/audit.jsonl": lines.join("\n") }))).toEqual([
    "docker stop * 2",
  ]);
});

test("suggest says when there is no history that it can read", async () => {
  expect(await new Machine().hermes("approvals suggest")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no history"),
  });
  const machine = new Machine({ "other.db": "not a database, whatever its name" });
  expect(await machine.hermes("approvals suggest --db other.db")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("other.db"),
  });
});

test("revoke takes an entry or its number", async () => {
  const machine = new Machine({ [CONFIG]: "command_allowlist:\n  - podman * # why\n  - SQL DROP\n  - ls\n" });
  expect((await machine.hermes("approvals list")).stdout).toBe(
    "1.  glob     podman *\n2.  rule     SQL DROP\n3.  command  ls\n",
  );
  expect(await machine.hermes(["approvals", "revoke", "SQL DORP"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Did you mean SQL DROP?"),
  });
  expect((await machine.hermes(["approvals", "revoke", "SQL DROP", "3"])).code).toBe(0);
  expect(machine.read(CONFIG)).toBe("command_allowlist:\n  - podman * # why\n");
});
