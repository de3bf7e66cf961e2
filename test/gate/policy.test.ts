import { expect, test } from "bun:test";
import { commandJudge } from "../support/guards.ts";
import { Machine } from "../support/machine.ts";

async function verdicts(settings: object, texts: Record<string, string>) {
  const judge = await commandJudge(new Machine({ "~/.hermes/config.yaml": settings }));
  expect(Object.fromEntries(Object.keys(texts).map((text) => [text, judge(text).verdict]))).toEqual(texts);
}

test("a deny rule matches each program that would run, and no mention", () =>
  verdicts(
    {
      approvals: {
        deny: ["npm publish*", "helm", "git status", "sudo *", "/opt/bin/tool *", "*curl*|*jq*", "tar -[!t]? *"],
      },
    },
    {
      "cd lib && NPM publish --tag x": "block",
      "n''pm pub\\lish": "block",
      "ｎｐｍ publish": "block",
      "2>/dev/null A=1 nice -n 1 timeout -s HUP 5 npm publish": "block",
      'echo "$(bash -lc "npm publish")"': "block",
      "env -a x -S 'npm\\_publish' --dry-run": "block",
      "env git\tstatus; echo done": "block",
      "if true; then ./sudo -n id; fi": "block",
      "/opt/bin/tool x": "block",
      'cu""rl a | jq': "block",
      "tar -xf a": "block",
      "tar -tf a": "allow",
      "tool x": "allow",
      "grep helm notes.md": "allow",
      "command -v helm": "allow",
      "echo 'sudo -n id'": "allow",
      "git status -s": "allow",
      "env -S 'echo a # npm publish'": "allow",
      "env -a helm true": "allow",
    },
  ));

test("an ask rule asks, also where analysis would pass", () =>
  verdicts(
    { approvals: { ask: ["terraform apply*"] } },
    { "sh -c 'terraform apply plan'": "ask", "terraform plan": "allow" },
  ));

test("the allowlist must cover every finding", () =>
  verdicts(
    {
      command_allowlist: [
        "recursive delete",
        "git force push short flag (rewrites remote history)",
        "tee",
        "recursive delete of home directory",
      ],
    },
    {
      "rm -r a; rm b --recursive": "allow",
      "git push --force": "allow",
      "echo a | tee /etc/a": "allow",
      "rm -r a; git reset --hard": "ask",
      "rm -r ~/.hermes": "ask",
      "rm -r ~": "block",
    },
  ));

test("a glob covers no compound command, and an exact entry only itself", () =>
  verdicts(
    { command_allowlist: ["podman *", "rm", "make && rm -r out"] },
    {
      "podman stop a": "allow",
      "podman stop 'a;b' 2>/dev/null": "allow",
      "PODMAN stop a": "ask",
      "podman ps; rm -r a": "ask",
      "podman ps\nrm -r a": "ask",
      "podman ps | xargs rm": "ask",
      "podman stop $(rm -r a)": "ask",
      "podman ps > ~/.bashrc": "ask",
      "podman exec a sh -c 'ls; rm -r a'": "ask",
      "rm -r a": "ask",
      "make && rm -r out": "allow",
      "make && rm -r out src": "ask",
    },
  ));
