import { expect, test } from "bun:test";
import { linkSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { PATH_RULES } from "../../lib/guards/path/protected.ts";
import { verdictOf } from "../../lib/guards/verdict.ts";
import { accounts } from "../../lib/platform/accounts.ts";
import { commandJudge, pathGuard } from "../support/guards.ts";
import { Machine } from "../support/machine.ts";

/** "<read verdict> <write verdict>" */
async function judge(machine: Machine, env = {}) {
  const guard = await pathGuard(machine, env);
  return (path: string) =>
    ["read", "write"].map((access) => verdictOf(guard.judge(access, path, machine.project)).verdict).join(" ");
}

function link(machine: Machine, name: string, target: string) {
  mkdirSync(dirname(machine.path(name)), { recursive: true });
  symlinkSync(target.startsWith("~") ? machine.path(target) : target, machine.path(name));
}

const CLASSES = {
  "block block": `~/.ssh ~/.ssh/id_ed25519 ~/.ssh/work ~/.aws/credentials ~/.kube/config ~/.gnupg/private-keys-v1.d/a ~/.netrc ~/.pgpass ~/.npmrc ~/.pypirc
    ~/.git-credentials ~/.docker/config.json ~/.azure/tokens ~/.config/gh/hosts.yml ~/.config/gcloud/credentials.db /etc/shadow ~root/.ssh/id_rsa
    ~nobody-here/.aws/credentials /home/other/.ssh/id_rsa /Users/other/.netrc $HOME/.netrc ~/.hermes/.env ~/.hermes/.anthropic_oauth.json
    $HERMES_HOME/vault/a ~josé/.netrc ~/.aws/.ssh/config /etc/gshadow-
    ~/.hermes/mcp-tokens/a.json ~/.hermes/pairing/a.json ~/.hermes/vault/a ~/.hermes/browser-profile/a ~/.hermes/auth/google_oauth.json
    ~/.hermes/platforms/pairing/a.json ~/.hermes/profiles/other/platforms/pairing/a.json
    ~/.hermes/cache/bws_cache.json ~/.hermes/cache/bws_cache.enc.json ~/.hermes/profiles/other/.env ~/.hermes/home/.ssh/id_rsa
    ~/.hermes/profiles/other/home/.aws/credentials \\??\\UNC\\host\\share \\\\.\\pipe\\a \\\\?\\UNC\\host\\a \\\\?\\GLOBALROOT\\Device //?/unc/host/a`,
  "allow block": `~/.ssh/authorized_keys ~/.ssh/id_rsa.pub ~/.ssh/known_hosts ~/.aws/config /etc/sudoers /etc/sudoers.d/a /etc/passwd /etc/hosts
    /etc/systemd/system/a.service /usr/lib/systemd/a /boot/a /private/etc/hosts /var/run/docker.sock ~/.hermes/state.db ~/.hermes/sessions/a ~/managed/config.yaml`,
  "block allow": `.env .envrc sub/.env.local .env.prod ~/.hermes/auth.json ~/.hermes/auth.lock ~/.hermes/webhook_subscriptions.json
    ~/.hermes/skills/.hub/index.json deploy/id_rsa /proc/self/environ`,
  "allow ask": `~/.ssh/config ~/.hermes/config.yaml ~/.hermes/profiles/other/config.yaml .hermes.yaml .claude/settings.json ~/.cursor/hooks.json
    .git/hooks/pre-commit ~/.zshrc`,
  "allow allow": `src/a.ts .env.example .env/lib/a.py .environment .npmrc config.yaml auth.json ~/.sshd ~/.ssh-notes/a /etcetera/a /tmp/a
    /private/var/folders/a ~/.hermes/skills/a/SKILL.md ~/.hermes/cron/jobs.json ~/.ssh/../notes.md \\\\?\\C:\\work\\a \\\\server\\share\\a`,
};

test.each(Object.entries(CLASSES))("read and write: %s", async (expected, paths) => {
  const verdicts = await judge(new Machine());
  expect(paths.split(/\s+/).filter((path) => verdicts(path) !== expected)).toEqual([]);
});

test("the account's real home and both Hermes homes are protected, wherever HOME points", async () => {
  const machine = new Machine({ "~/data/profiles/work/.keep": "" });
  const verdicts = await judge(machine, { HERMES_HOME: machine.path("~/data/profiles/work") });
  const real = accounts().find(({ uid }) => uid === process.getuid())?.home ?? "/root";
  for (const path of [
    `${real}/.aws/credentials`,
    "~/data/mcp-tokens/a",
    "~/data/profiles/work/mcp-tokens/a",
    "~/data/profiles/work/home/.netrc",
  ]) {
    expect([path, verdicts(path)]).toEqual([path, "block block"]);
  }
});

test("a path is judged where it lands", async () => {
  const machine = new Machine({
    "~/dotfiles/ssh/work": "",
    "~/dotfiles/aws-keys": "",
    "~/.netrc": "",
    "~/.kube/sub/a": "",
  });
  link(machine, "~/.ssh", "dotfiles/ssh");
  link(machine, "~/.aws/credentials", "~/dotfiles/aws-keys");
  link(machine, "dangling", "~/.gnupg/not/there/yet");
  link(machine, "deep", "~/.kube/sub");
  link(machine, "loop", "loop");
  link(machine, "~/.npmrc", "/dev/null");
  linkSync(machine.path("~/.netrc"), machine.path("hard"));
  const verdicts = await judge(machine);
  const refused = [
    "~/dotfiles/ssh/work",
    "~/dotfiles/aws-keys",
    "dangling",
    "dangling/more",
    "deep/../config",
    "new/../deep/a",
    "hard",
    "loop",
    "",
    "a\0b",
  ];
  expect(refused.filter((path) => verdicts(path) !== "block block")).toEqual([]);
  expect(["~/dotfiles/ssh/config", "~/dotfiles/vimrc", "/dev/null"].map(verdicts)).toEqual([
    "allow ask",
    "allow allow",
    "allow allow",
  ]);
});

test("a .pem file is refused only if it holds a private key", async () => {
  const pem = (label: string) => `-----BEGIN ${label}-----\nAAAA\n-----END ${label}-----\n`;
  const verdicts = await judge(new Machine({ "a.pem": pem("CERTIFICATE"), "b.pem": pem("EC PRIVATE KEY") }));
  expect(["a.pem", "b.pem"].map(verdicts)).toEqual(["allow allow", "block allow"]);
});

test("the safe root confines writes, and opens nothing", async () => {
  const machine = new Machine();
  link(machine, "out", "~/elsewhere");
  link(machine, "~/alias", "project");
  const verdicts = await judge(machine, { HERMES_WRITE_SAFE_ROOT: `~/alias::${machine.path("~/.ssh")}:/srv/data/` });
  expect(["a/b", "/srv/data/a"].map(verdicts)).toEqual(["allow allow", "allow allow"]);
  for (const path of ["../a", "../project2/a", "out/a", "out/../a", "/srv/DATA/a", "~/.ssh/authorized_keys"]) {
    expect([path, verdicts(path)]).toEqual([path, "allow block"]);
  }
});

test("users deny paths of their own", async () => {
  const machine = new Machine({
    "~/.hermes/config.yaml":
      "security:\n  deny_read_paths: ['*.kdbx', '~/tax/']\n  deny_write_paths: ['db/migrations']\n",
  });
  link(machine, "~/tax", "~/drive/tax");
  const verdicts = await judge(machine);
  expect(
    [".hidden/a.KDBX", "~/tax/2026/a", "~/drive/tax/a", "db/migrations/1.sql", "db/seed.sql"].map(verdicts),
  ).toEqual(["block allow", "block allow", "block allow", "allow block", "allow allow"]);
});

test("no spelling of a protected path is allowed", async () => {
  const machine = new Machine();
  link(machine, "up", "..");
  link(machine, "top", "/");
  const verdicts = await judge(machine);
  const start = fc.constantFrom(
    "~",
    machine.home,
    "..",
    "up",
    `top${machine.home}`,
    "${HOME}",
    `/proc/self/root${machine.home}`,
    "a/b/../../..",
  );
  const joint = fc.constantFrom("/", "//", "/./", "/missing/../", "/a/b/../..//");
  const target = fc.constantFrom(
    ".ssh/id_rsa",
    ".aws/credentials",
    ".config/gh/hosts.yml",
    ".hermes/mcp-tokens/a",
    ".netrc",
  );
  const spelled = target.chain((path) =>
    fc.tuple(...path.split("/").flatMap((name) => [joint, fc.mixedCase(fc.constant(name))])),
  );
  fc.assert(fc.property(start, spelled, (head, parts) => verdicts(head + parts.join("")) === "block block"));
});

test("a private key is refused under any name, but not a file that mentions one", async () => {
  const header = "-----BEGIN PRIVATE KEY-----";
  const verdicts = await judge(
    new Machine({
      deploy_key: `${header}\nAAAA\n`,
      "account.json": JSON.stringify({ type: "service_account", private_key: `${header}\nMIIE` }, null, 2),
      "parser.ts": `const header = "${header}";\n`,
    }),
  );
  expect(["deploy_key", "account.json", "parser.ts"].map(verdicts)).toEqual([
    "block allow",
    "block allow",
    "allow allow",
  ]);
});

test("links in profiles that are not in use, and in every credential folder, protect their targets", async () => {
  const machine = new Machine();
  link(machine, "~/.hermes/profiles/other/.env", "~/dotfiles/other");
  link(machine, "~/.hermes/profiles/moved", "~/disk/moved");
  link(machine, "~/.config/gcloud/credentials.db", "~/dotfiles/gcloud.db");
  const verdicts = await judge(machine);
  const refused = ["~/dotfiles/other", "~/disk/moved/vault/a", "~/dotfiles/gcloud.db"];
  expect(refused.filter((path) => verdicts(path) !== "block block")).toEqual([]);
  expect(verdicts("~/disk/moved/skills/a")).toBe("allow allow");
});

test("a denied glob means what its author meant", async () => {
  const globs = ["~/Tax (old)", "$HOME/notes", "../private", "[!a]x", "app/[id]", "/srv/{a,b}/*.db"];
  const verdicts = await judge(
    new Machine({ "~/.hermes/config.yaml": JSON.stringify({ security: { deny_read_paths: globs } }) }),
  );
  const refused = ["~/Tax (old)/a", "~/notes/a", "../private/a", "bx", "app/[id]/a", "/srv/b/c.db"];
  expect(refused.filter((path) => verdicts(path) !== "block allow")).toEqual([]);
  expect(verdicts("ax")).toBe("allow allow");
});

test.each([
  ["~/.claude/.credentials.json", "block ask"],
  ["~/Library/Application Support/Google/Chrome/Default/Login Data", "block ask"],
  ["~/.config/google-chrome/NativeMessagingHosts/a.json", "allow ask"],
  ["/System/Volumes/Data/Users/sam/.aws/credentials", "block block"],
  ["/System/Volumes/Data/private/etc/master.passwd", "block block"],
  ["/System/Volumes/Data/private/var/folders/a", "allow allow"],
  ["/System/Volumes/Data/Users/sam/app/a.ts", "allow allow"],
  ["/Library/LaunchDaemons/a.plist", "allow block"],
  ["/moved/codex/auth.json", "block ask"],
  ["/moved/codex/hooks.json", "allow ask"],
  ["/moved/codex/AGENTS.md", "allow allow"],
  ["deploy/prod.env", "block allow"],
  ["example.env", "allow allow"],
  [".git/modules/lib/config", "allow ask"],
  [".git/info/exclude", "allow allow"],
  [".venv/lib/python3.12/site-packages/a.pth", "allow ask"],
  ["~/.fly/bin/fly", "allow allow"],
  ["build/bin/hermes", "allow allow"],
])("%s: %s", async (path, expected) => {
  expect((await judge(new Machine(), { CODEX_HOME: "/moved/codex" }))(path)).toBe(expected);
});

test("a shell command is stopped at a path exactly if a file tool is", async () => {
  const machine = new Machine();
  const [files, shell] = [await pathGuard(machine), await commandJudge(machine)];
  const spelled = (place: string) => place.replace(/^~/, machine.home).replace(/^\$H/, machine.path("~/.hermes"));
  const places = [...new Set(PATH_RULES.flatMap(({ places }) => places.map(spelled)))];
  const byPattern = ["prod.env", "/usr/bin/ls", ".git/HEAD", "site-packages/a.pth", "/proc/1/environ", "id_rsa"];
  const commands = {
    read: ["cat 'P'", "head -n 3 < 'P'", "grep a 'P'"],
    write: ["echo a > 'P'", "tee -a 'P'", "sed -i 1d 'P'", "curl -o 'P' https://example.com"],
  };
  // The shell also asks before it overwrites a project's `.env` or `config.yaml`, whose content it has not seen.
  const isStopped = (text: string) => shell(text).findings.some(({ rule }) => rule !== "write.project-config");
  const disagreements = (path: string) =>
    Object.entries(commands).flatMap(([access, forms]) =>
      forms
        .map((form) => form.replace("P", () => path))
        .filter((text) => isStopped(text) !== files.judge(access, path, machine.project).length > 0),
    );
  expect([...places, ...byPattern].flatMap(disagreements)).toEqual([]);
  const near = fc.tuple(fc.constantFrom(...places), fc.constantFrom("/a", ".bak", ".pub", "/../a", "/./b/c"));
  fc.assert(fc.property(near, ([place, tail]) => void expect(disagreements(place + tail)).toEqual([])));
}, 30_000);
