import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
import { testWith, tool } from "../support/tools.ts";

test.each([
  ["", "doctor"],
  ["-p work conf", "config"],
  ["hook install cl", "claude"],
  ["doctor . --format ", "sarif"],
  ["guard --sandbox=p", "--sandbox=podman"],
  ["guard --env A --e", "--env"],
  ["config set approvals.m", "approvals.mode"],
  ["advisories show chalk", "chalk-debug-2025-09"],
])("after %j, Tab offers %s", async (line, word) => {
  const { stdout } = await new Machine().hermes(`_complete -- ${line}`);
  expect(stdout.split("\n").map((each) => each.split("\t")[0])).toContain(word);
});

test.each([
  ["_", "words"],
  ["nonsense ", "words"],
  ["doctor --json --js", "words"],
  ["doctor --ack ", "words"],
  ["doctor -o ", "files"],
  ["check read ", "files"],
  ["guard -- ", "programs"],
  ["guard -- ./bu", "files"],
  ["guard git --he", "files"],
  ["mcp run -- npx --he", "files"],
])("after %j, the answer is only %s", async (line, kind) => {
  expect(await new Machine().hermes(`_complete -- ${line}`)).toMatchObject({ code: 0, stdout: `${kind}\n` });
});

const ZSH_START = "autoload -U compinit && compinit -u";
const SET_UPS = [
  ["bash", "~/.bashrc", {}],
  ["zsh", "~/.zshrc", { "~/.zshrc": `${ZSH_START}\n` }],
  ["zsh", "~/functions/_hermes-guard", { "~/functions/.keep": "", "~/.zshrc": `fpath+=~/functions\n${ZSH_START}\n` }],
  // With that folder there, fish starts no job to read the man pages.
  [
    "fish",
    "~/.config/fish/config.fish",
    { "~/.config/fish/.keep": "", "~/.local/share/fish/generated_completions/.keep": "" },
  ],
] as const;

for (const [shell, file, files] of SET_UPS) {
  testWith([shell], `Tab completes in real ${shell}, from ${file} and under another name`, async () => {
    const machine = new Machine({ "with space/requirements.txt": "mistralai==2.4.6\n", ...files });
    mkdirSync(machine.path("~/bin"));
    symlinkSync(HERMES, machine.path("~/bin/hermes-guard"));
    machine.env.PATH = `${machine.path("~/bin")}:/usr/bin:/bin`;
    // Ubuntu's zshrc would run compinit first, which stops to ask where /usr/share is writable, as on GitHub's runners.
    machine.env.skip_global_compinit = "1";
    await machine.must(["bash", "-c", `hermes-guard completion ${shell} >> ${file}`]);

    const terminal = machine.terminal([...tool(shell), "-i"]);
    const typed = [
      ["doc\t--forma\tgith\twit\t", "::error"],
      ["doctor --format=sar\t --out\tout.sarif .; cat out.sarif", "sarif-2.1.0"],
      ["guard -- basenam\t/a/made-up.x .x | tr a-z A-Z", "MADE-UP"],
      [`guard -c "expr 6000 + 7" --offl\t`, "6007"],
      [`doctor --format 'json' --also github=out.s\t.; tr a-z A-Z < out.sarif`, "::ERROR"],
    ];
    for (const [keys, printed] of typed) {
      terminal.type(`hermes-guard ${keys}\r`);
      await terminal.waitFor(printed);
    }
    terminal.type("exit\r");
    expect((await terminal.end()).screen).not.toContain("error: ");
  });
}
