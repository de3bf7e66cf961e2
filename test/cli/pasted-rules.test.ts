// Rules as a word processor or a slip of the indent leaves them. Every command here is only classified.
import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { readingsOf } from "../../lib/config/typography.ts";
import { Machine } from "../support/machine.ts";
import { packageLock } from "../support/samples.ts";

const CONFIG = "~/.hermes/config.yaml";
const judge = (machine: Machine, command = "make ship --now") => machine.hermes(["check", "command", command]);

describe.each([
  [CONFIG, "approvals:\n"],
  ["~/managed/config.yaml", "approvals:\n"],
  [".hermes.yaml", ""],
])("%s", (file, section) => {
  const withRules = (key: string, ...lines: string[]) =>
    new Machine({ [file]: `${section}  ${key}:\n${lines.map((line) => `    ${line}\n`).join("")}` });
  const line = (number: number) => `.yaml:${number + (section ? 1 : 0)}:`;

  test.each([
    "“make ship*”",
    "‘make ship*’",
    "make\u00A0ship*",
    "make sh\u200Bip*",
    '\u200B"make ship*"',
    "make ship –now",
  ])("the rule %j holds", async (rule) => {
    expect(await judge(withRules("deny", `- ${rule}`))).toMatchObject({ code: 1, stderr: "" });
    expect((await judge(withRules("ask", `- ${rule}`))).code).toBe(3);
    expect((await judge(withRules("deny", `- ${rule}`), "make test")).code).toBe(0);
  });

  test.each(["Deny", "DENY", "deny\u00A0", "\u200Bdeny", "“deny”"])(
    "the key %j counts, with a warning",
    async (key) => {
      expect(await judge(withRules(key, "- make ship*"))).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(line(1)),
      });
    },
  );

  test.each([
    [["- “make ship* #soon”"], "curly quote"],
    [["[“make a,b”]"], "curly quote"],
    [["- make clean", "  - make ship*"], "indent the two alike"],
  ])("%j is an error", async (lines, cause) => {
    const { code, stderr } = await judge(withRules("deny", ...lines));
    expect(code).toBe(2);
    expect(stderr).toContain(line(2));
    expect(stderr).toContain(cause);
  });
});

test.each([
  "approvals:\ndeny:\n  - make ship*\n",
  "approvals:\n  deny: [make clean]\ndeny: [make ship*]\n",
  "Approvals:\n  deny: [make ship*]\n",
  "approvals:\n\u00A0\u00A0deny: [make ship*]\n",
  "approvals.deny: [make ship*]\n",
  "display:\n  approvals:\n    deny: [make ship*]\n",
  "display:\n  approvals:\n  deny: [make ship*]\n",
  "security:\n  deny: [make ship*]\n",
])("%j denies, and names its line", async (text) => {
  for (const file of [CONFIG, "~/managed/config.yaml", ".hermes.yaml"])
    expect(await judge(new Machine({ [file]: text }))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/yaml:\d: .* (is read as|no effect here)/),
    });
});

test("an administrator's stray rule takes none of the user's away", async () => {
  const machine = new Machine({
    [CONFIG]: "approvals: {deny: [make ship*]}",
    "~/managed/config.yaml": "deny: [make clean]",
  });
  expect([(await judge(machine)).code, (await judge(machine, "make clean")).code]).toEqual([1, 1]);
});

test("denied paths and hosts hold, and a name may really have a curly quote", async () => {
  const machine = new Machine({
    [CONFIG]: `security:
  deny_read_paths:
    - “~/tax‑returns”
    - ~/Bob’s
  website_blocklist:
  enabled: true
domains:
    - “bad‑site.example”
Deny_Write_Paths: [~/notes]
`,
  });
  for (const [kind, path] of [
    ["read", "~/tax-returns/a"],
    ["read", "~/Bob’s/a"],
    ["write", "~/notes/a"],
  ])
    expect((await machine.hermes(["check", kind, machine.path(path)])).code).toBe(1);
  expect((await machine.hermes("check url https://bad-site.example/")).stdout).toContain("url.blocklist");
});

test("what permits is read through its typography, but not from a stray key", async () => {
  const lock = { "old-app/package-lock.json": packageLock("chalk@5.6.1"), "package.json": {} };
  const scan = (files: object) => new Machine({ ...lock, ...files }).hermes("doctor .");
  expect((await scan({ ".hermes.yaml": "ignore: [“old‑app”]" })).code).toBe(0);
  expect((await scan({ ".hermes.yaml": "acks: [“chalk–debug–2025–09”]" })).code).toBe(0);
  expect((await scan({ [CONFIG]: "security: {acked_advisories: [“chalk-debug-2025-09”]}" })).code).toBe(0);
  const unheeded = { stderr: expect.stringMatching(/yaml:1: .* has no effect unless/) };
  expect(await scan({ ".hermes.yaml": "Ignore: [old-app]" })).toMatchObject({ code: 1, ...unheeded });
  expect(await scan({ [CONFIG]: "acked_advisories: [chalk-debug-2025-09]" })).toMatchObject({ code: 1, ...unheeded });
  const push = (text: string) => judge(new Machine({ [CONFIG]: text }), "git push --force");
  expect((await push("command_allowlist: [“git push —force”]")).code).toBe(0);
  expect(await push("model: {command_allowlist: [git push --force]}")).toMatchObject({ code: 3, ...unheeded });
});

test("other programs' keys, and sound files that look odd, stay quiet", async () => {
  const config = `deny: &shared [make clean]
ask: false
enabled: true
domains: [a.example]
approvals:
  deny: *shared
  ask:
    - tar -f - x
browser: {deny: [make ship*], domains: [b.example]}
plugins:
  enabled:
    - x
mcp_servers: {files: {deny: [make ship*], approvals: {deny: [make ship*]}}}
security: {approval: {ask: [make ship*]}}
`;
  expect(await judge(new Machine({ [CONFIG]: config }))).toMatchObject({ code: 0, stderr: "" });
});

test("a rule always counts as it is written, and one in ASCII only so", () => {
  fc.assert(fc.property(fc.string({ unit: "binary", minLength: 1 }), (rule) => readingsOf(rule)[0] === rule));
  fc.assert(fc.property(fc.string(), (rule) => readingsOf(rule).length === 1));
});

test.each([
  ["version:\u00A01\ndeny: [a]\n", "yaml:1: .*no-break"],
  ["deny:\n  - a\n  – b\n", "yaml:3: .*in place of a hyphen"],
])("%j is not YAML, and the error says why", async (text, cause) => {
  expect(await judge(new Machine({ ".hermes.yaml": text }))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(cause),
  });
});
