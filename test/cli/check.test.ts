import { expect, test } from "bun:test";
import { HERMES, Machine } from "../support/machine.ts";

test.each([
  ["write notes.md", 0, "allow\n"],
  ["write ~/.ssh/id_rsa", 1, "Write denied: '~/.ssh/id_rsa' is a protected system/credential file."],
  ["write ~/.ssh/config", 3, "ask\n"],
  ["read .env", 1, "[path.env-file]"],
  ["url http://93.184.215.14/", 0, "allow\n"],
  ["url https://docs.example/", 1, "The DNS look-up of docs.example failed (hermes is offline)"],
  ["raed a", 2, ""],
  ["read", 2, ""],
])("check %s exits %d", async (args, code, text) => {
  expect(await new Machine().hermes(`check ${args}`)).toMatchObject({ code, stdout: expect.stringContaining(text) });
});

test("--batch answers every line in order, and blocks what it cannot read", async () => {
  const lines = [
    '{"kind":"read","input":"a","note":1}',
    "not json",
    "",
    '{"kind":"fly","input":"a"}',
    '{"kind":"write","input":"~/.ssh/config"}\r',
    '{"kind":"url","input":"http://[::1]"}',
  ];
  const { code, stdout } = await new Machine().hermes("check --batch", { stdin: lines.join("\n") });
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([code, ...answers.map(({ verdict }) => verdict)]).toEqual([
    0,
    "allow",
    "block",
    "block",
    "block",
    "ask",
    "block",
  ]);
  expect(answers[5].findings[0]).toMatchObject({
    rule: "url.private",
    key: expect.any(String),
    message: expect.any(String),
  });
});

test.each([
  [["check", "--batch"], '{"kind":"read","input":"a"}\n', '{"verdict":"allow","findings":[]}\n'],
  [["redact"], "password=hunter2\n", "password=***\n"],
])("%j answers a line before the next is sent", async (args, line, answer) => {
  const child = Bun.spawn([HERMES, ...args], { env: new Machine().env, stdin: "pipe" });
  child.stdin.write(line);
  await child.stdin.flush();
  expect(Buffer.from((await child.stdout.getReader().read()).value).toString()).toBe(answer);
  await child.stdin.end();
});

test("redact passes every other byte through", async () => {
  const bytes = Buffer.concat([Buffer.from([0xff, 0, 0x80, 13]), Buffer.from("é token=abc123\r\nlast")]);
  const output = await new Machine().spawn([HERMES, "redact"], { stdin: bytes }).stdout.bytes();
  expect(Buffer.from(output).toString("latin1")).toBe(bytes.toString("latin1").replace("abc123", "***"));
});

test("what hermes prints about a URL or a setting is redacted, unless that is switched off", async () => {
  const machine = new Machine({
    "~/.hermes/config.yaml":
      "model:\n  api_key: hunter2\n  args: [--token, hunter2]\n  url: https://me:hunter2@a.example\n",
  });
  for (const args of [
    "config get",
    "config get model.api_key",
    "config get --json",
    "check url https://me:hunter2@[bad",
    "doctor token=hunter2",
  ]) {
    const { stdout, stderr } = await machine.hermes(args);
    expect([args, stdout + stderr]).toEqual([args, expect.stringMatching(/^(?![\s\S]*hunter2)[\s\S]*\*\*\*/)]);
  }
  expect((await machine.hermes("config get model.api_key", { env: { HERMES_REDACT_SECRETS: "false" } })).stdout).toBe(
    "hunter2\n",
  );
});

test("check command judges text or an argument list, with the project's rules", async () => {
  const machine = new Machine({ ".hermes.yaml": "deny: ['make deploy*']\n" });
  const asked = await machine.hermes(["check", "command", "rm -r photos", "--json"]);
  expect([asked.code, asked.json().findings]).toMatchObject([
    3,
    [{ rule: "fs.recursive-delete", key: "recursive delete" }],
  ]);
  expect(await machine.hermes("check command -- echo ; reboot")).toMatchObject({ code: 0, stdout: "allow\n" });
  expect(await machine.hermes("check command -- make deploy")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("deny rule"),
  });
});
