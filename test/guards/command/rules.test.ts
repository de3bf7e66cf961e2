import { describe, expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { FAMILIES } from "../../../lib/guards/command/families.ts";
import { rulesPage } from "../../../scripts/rules-page.ts";
import { commandJudge } from "../../support/guards.ts";
import { Machine, ROOT } from "../../support/machine.ts";
import { testWith } from "../../support/tools.ts";
import { CASES } from "./cases.ts";

const judge = await commandJudge(new Machine());
const RULES = FAMILIES.flatMap(({ rules }) => Object.values(rules));
const manual = (more = "") => new Machine({ "~/.hermes/config.yaml": `approvals: {mode: manual}\n${more}` });

test.each(CASES)("the cases in $file that should $verdict do", ({ verdict, texts }) => {
  const wrong = texts.map((text) => [text, judge(text)]).filter(([, ruling]) => ruling.verdict !== verdict);
  expect(wrong.map(([text, { findings }]) => `${text}  => ${findings.map(({ rule }) => rule)}`)).toEqual([]);
});

describe("the table of rules", () => {
  test("each example raises its rule", async () => {
    const machine = manual("security: {deny_write_paths: ['~/denied/**']}");
    const [outside, inside] = [
      await commandJudge(machine, {}, true),
      await commandJudge(machine, { HERMES_SUPERVISED_CHILD: "1" }),
    ];
    const raises = ({ id, example }) => {
      const { findings, inspection } = (id === "hermes.supervised" ? inside : outside)(example);
      return [...findings, ...inspection.suspicions].some(({ rule }) => rule === id);
    };
    expect(RULES.filter((rule) => !raises(rule)).map(({ id }) => id)).toEqual([]);
  });

  test("ids and keys are unique", () => {
    const names = RULES.flatMap(({ id, keys }) => [id, ...keys]);
    expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
  });

  test("no advice names a way round the guard", () => {
    expect(RULES.filter(({ safer, why }) => /yolo|allowlist|approvals\.|HERMES_/.test(safer + why))).toEqual([]);
  });

  test("docs/rules.md is current (npm run docs)", () => {
    expect(readFileSync(join(ROOT, "docs/rules.md"), "utf8")).toBe(rulesPage());
  });
});

test("manual mode asks about wrappers and one-liners that smart mode passes", async () => {
  const strict = await commandJudge(manual());
  for (const text of ["sh -c id", "bash <<< id", "python3 -c 'print(1)'", "node <<E\n1\nE", "node -c 'f()'"]) {
    expect([text, judge(text).verdict, strict(text).verdict]).toEqual([text, "allow", "ask"]);
  }
});

test("arguments that no shell reads are data", () => {
  expect(judge(["echo", "$(reboot)", ";", "reboot"]).verdict).toBe("allow");
  expect(judge(["rm", "-rf", "~"]).verdict).toBe("ask");
  expect(judge(["sh", "-c", "rm -rf ~"]).verdict).toBe("block");
});

test("the supervised gateway cannot be ended from inside", async () => {
  const inside = await commandJudge(new Machine(), { HERMES_SUPERVISED_CHILD: "1" });
  const refused = [
    "hermes gateway stop",
    "systemctl --user restart hermes-gateway",
    "launchctl bootstrap gui/501 job.plist",
    "launchctl submit -l neutral -- true",
    "killall python",
    "pkill -f python3.11",
    "pgrep python | xargs kill",
    'taskkill /FI "IMAGENAME eq python.exe"',
    "Stop-Process -Name python",
  ];
  expect(refused.filter((text) => inside(text).verdict !== "block")).toEqual([]);
  expect(
    ["kill 4242", "launchctl print gui/501", "pkill -f 'python worker.py'"].filter(
      (text) => inside(text).verdict !== "allow",
    ),
  ).toEqual([]);
  expect(judge("killall python").verdict).toBe("allow");
});

test("sudo -S only asks once a password is configured", async () => {
  expect((await commandJudge(new Machine(), { SUDO_PASSWORD: "x" }))("sudo -S id").verdict).toBe("ask");
});

test("a variable is judged by its value in the environment, but a secret's value stays out of messages", async () => {
  const withEnv = await commandJudge(new Machine(), { TARGET: "/usr", API_TOKEN: "plain-words" });
  expect(withEnv("rm -rf $TARGET").verdict).toBe("block");
  expect(JSON.stringify(withEnv('sh -c "rm -r $API_TOKEN"').findings)).not.toContain("plain-words");
});

test("a wildcard does not hide a protected dotfile", async () => {
  const here = await commandJudge(new Machine({ ".env": "A=1", ".eslintrc": "", "~/.codex/auth.json": "{}" }));
  const texts = ["cat .e?v", "cat ~/.co*/auth.json", "cat .esl*", "cat '.e?v'", "cat *"];
  expect(texts.map((text) => here(text).verdict)).toEqual(["ask", "ask", "allow", "allow", "allow"]);
});

test("a link is followed when the command would follow it", async () => {
  const machine = new Machine();
  symlinkSync(machine.home, machine.path("home-link"));
  symlinkSync("/dev/sdz", machine.path("image"));
  symlinkSync(machine.path("~/.bashrc"), machine.path("notes"));
  const here = await commandJudge(machine);
  const texts = ["rm -rf home-link", "rm -rf home-link/", "cat a > image", "echo a >> notes"];
  expect(texts.map((text) => here(text).verdict)).toEqual(["ask", "block", "block", "ask"]);
});

testWith(["git"], "smart mode passes only the deletion of an ignored build folder", async () => {
  const machine = new Machine({
    ".gitignore": "node_modules\ndist\ntarget\ndata\nout\n",
    "node_modules/a.js": "",
    "web/dist/a.js": "",
    "target/tracked": "",
    "data/a": "",
    "build/a": "",
    "~/elsewhere/node_modules/a": "",
  });
  symlinkSync(machine.path("data"), machine.path("out"));
  await machine.must(["git", "init", "-q"]);
  await machine.must(["git", "add", "-f", "target/tracked"]);
  await machine.must(["git", "config", "core.fsmonitor", "touch ran; false"]);
  const here = await commandJudge(machine);
  const passed = [
    "rm -rf node_modules",
    "rm -rf dist",
    "rm -rf ./node_modules/ web/dist && npm ci",
    "cd web && rm -r dist",
  ];
  const asked = [
    "rm -rf target",
    "rm -rf data",
    "rm -rf build",
    "rm -rf out/",
    "rm -rf node_modules data",
    "rm -rf ../elsewhere/node_modules",
    "mv data node_modules; rm -rf node_modules",
    "sudo rm -rf node_modules",
    "ssh host rm -rf node_modules",
  ];
  expect(passed.filter((text) => here(text).verdict !== "allow")).toEqual([]);
  expect(asked.filter((text) => here(text).verdict !== "ask")).toEqual([]);
  expect(await Bun.file(machine.path("ran")).exists()).toBe(false);
});

test("large text is ordinary, and text past a limit is refused", () => {
  const rules = (text: string) => judge(text).findings.map(({ rule }) => rule);
  expect(rules(`cat > a <<'E'\n${"never rm -rf / (it's bad)\n".repeat(8000)}E`)).toEqual([]);
  expect(rules(`echo ${"a".repeat(1024 * 1024)}`)).toEqual(["text.limit"]);
  expect(rules(`${"$(".repeat(5000)}id${")".repeat(5000)}`)).toEqual(["text.limit"]);
  expect(rules(`${"nice ".repeat(100)}id`)).toEqual(["text.limit"]);
  expect(rules("id;".repeat(30_000))).toEqual(["text.limit"]);
});

test.each([
  ["a long heredoc in a function", `f() { psql <<E\n${"a ".repeat(10_000)}\nE\n}; ${"f;".repeat(10_000)}`],
  ["tests in a function", `f() { ${"[[ a ]];".repeat(2000)} }; ${"f;".repeat(10_000)}`],
  ["a growing array", "a+=(b);".repeat(6000)],
  ["an ever deeper folder", "cd a; rm b;".repeat(4000)],
  ["commands in inline code", `awk 'BEGIN { ${'system("id");'.repeat(200)} system("reboot") }'`],
])("repetition counts against the limits: %s", (_, text) => {
  expect(judge(text).findings.map(({ rule }) => rule)).toEqual(["text.limit"]);
});

test("a message shows the redirection as it was written", () => {
  const subject = (text: string) => judge(text).findings[0].message.split("`")[1];
  for (const text of ["echo x >> ~/.zshrc", "cat a > /dev/sdb", "cat < /dev/tcp/example.com/1"])
    expect(subject(text)).toBe(text);
});
