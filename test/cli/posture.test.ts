import { describe, expect, test } from "bun:test";
import { chmodSync, chownSync, linkSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { POSTURE_CHECKS } from "../../lib/doctor/checks/posture/checks.ts";
import { Machine, ROOT } from "../support/machine.ts";
import { backdate, exportOf, record } from "../support/osv.ts";
import { BAD_LOCK, GOOD_LOCK, Repository } from "../support/repository.ts";

const IS_ROOT = process.getuid() === 0;
const CHALK = "chalk-debug-2025-09";
const SANDBOXED = "terminal:\n  backend: docker\n";

/** A Hermes home with these files, closed to other accounts. */
function homeWith(files, machine = new Machine()) {
  for (const [name, content] of Object.entries(files)) {
    const path = machine.write({ [`~/.hermes/${name}`]: content }).path(`~/.hermes/${name}`);
    chmodSync(path, 0o600);
    for (let folder = dirname(path); folder !== machine.home; folder = dirname(folder)) chmodSync(folder, 0o700);
  }
  return machine;
}

const chmod = (machine, name, mode) => chmodSync(machine.path(`~/.hermes/${name}`), mode);
const modeOf = (machine, name) => statSync(machine.path(name)).mode & 0o7777;

/** "id about file:line" of each open finding. Root has a test of its own, since the suite may run as anyone. */
async function warnings(machine, options = {}) {
  const { findings } = (await machine.hermes("doctor --json", options)).json();
  return findings
    .filter(({ id, acknowledged }) => id !== "gateway.root" && !acknowledged)
    .map(({ id, about, locations: [{ path, line }] }) => {
      const file = path.replace(machine.path("~/.hermes"), "").replace(/^\//, "");
      return `${id} ${about} ${file}${line ? `:${line}` : ""}`.trim();
    })
    .sort();
}

test("the manual lists every check with its severity", () => {
  const rows = readFileSync(join(ROOT, "docs/posture.md"), "utf8").matchAll(/^\| `(\w+\.[\w-]+)` \| (\w+) \|/gm);
  expect([...rows].map(([, id, severity]) => [id, severity, "warning"])).toEqual(
    POSTURE_CHECKS.map(({ id, severity, level }) => [id, severity, level]),
  );
});

describe("silence", () => {
  test("a new home, and one that only hermes has written to", async () => {
    const machine = new Machine();
    expect((await machine.hermes("doctor --strict --json")).json()).toMatchObject({ status: "clean", findings: [] });
    for (const args of ["config set approvals.mode manual", `doctor --ack ${CHALK}`, "doctor --ack gateway.hook"])
      expect((await machine.hermes(args)).code).toBe(0);
    expect((await machine.hermes("doctor --strict --json")).json()).toMatchObject({ status: "clean", findings: [] });
  });

  test("Hermes Agent's defaults and unrelated keys", async () => {
    const config = `model: {default: some-model, api_key: "", max_tokens: 100}
secrets: {bitwarden: {enabled: false, access_token_env: BWS_ACCESS_TOKEN}}
terminal: {backend: local, cwd: ., timeout: 180, env_passthrough: [], docker_env: {}, container_cpu: 1}
browser: {allow_private_urls: false}
approvals: {mode: smart, timeout: 300, cron_mode: deny, mcp_reload_confirm: true}
command_allowlist: []
security: {redact_secrets: true, approval: {transport: builtin}, protected_instruction_files: true}
discord: {require_mention: true, allowed_channels: "", allow_from: []}
whatsapp: {}
gateway: {allow_all_users: false}
platforms: {telegram: {enabled: false}}
`;
    const machine = new Machine({ "~/.hermes/config.yaml": config });
    chmod(machine, "config.yaml", 0o644);
    chmod(machine, "", 0o755);
    const result = await machine.hermes("doctor --strict --json", { env: { SLACK_BOT_TOKEN: "for-other-software" } });
    expect(result.json()).toMatchObject({ status: "clean", findings: [] });
    expect(result.stderr).toBe("");
  });
});

test("a warning fails only --strict, is left out with a PATH, and is acknowledged by profile", async () => {
  const off = "approvals:\n  mode: off\n";
  const machine = homeWith({ "config.yaml": off, "profiles/work/config.yaml": off });
  expect((await machine.hermes("doctor")).code).toBe(0);
  expect((await machine.hermes("doctor --strict")).code).toBe(1);
  expect((await machine.hermes("doctor . --strict")).code).toBe(0);
  await machine.hermes("doctor --ack posture.approvals-off --package work:approvals.mode");
  expect(await warnings(machine)).toEqual(["posture.approvals-off approvals.mode config.yaml:2"]);
  await machine.hermes("doctor --ack posture.approvals-off");
  expect((await machine.hermes("doctor --strict")).code).toBe(0);
});

describe("settings", () => {
  test("each loosened switch is placed", async () => {
    const machine = homeWith({
      "config.yaml": `approvals:
  cron_mode: approve
security:
  redact_secrets: no
browser:
  allow_private_urls: "true"
custom_providers:
  - name: lab
    ssl_verify: false
`,
      ".env": "HERMES_YOLO_MODE=0\n# later\nexport HERMES_YOLO_MODE='1'\nHERMES_ALLOW_PRIVATE_URLS=false\n",
    });
    expect(await warnings(machine)).toEqual([
      "posture.private-urls browser.allow_private_urls config.yaml:6",
      "posture.redaction-off security.redact_secrets config.yaml:4",
      "posture.tls-unverified custom_providers.0.ssl_verify config.yaml:9",
      "posture.unattended-approval approvals.cron_mode config.yaml:2",
      "posture.yolo HERMES_YOLO_MODE .env:3",
    ]);
  });

  test("yolo in the shell counts, and the administrator's value wins", async () => {
    const machine = homeWith({ "config.yaml": "approvals:\n  mode: off\n" });
    machine.write({ "~/managed/config.yaml": "approvals:\n  mode: manual\n" });
    expect(await warnings(machine, { env: { HERMES_YOLO_MODE: "1" } })).toEqual(["posture.yolo HERMES_YOLO_MODE"]);
  });

  test("misspelt, misplaced and dotted keys", async () => {
    const config = `aprovals: {}
approvals: {mdoe: manual}
security:
  website_blocklist: {domain: []}
  command_allowlist: []
security.redact_secrets: true
terminal: {env-passthrough: []}
`;
    expect(await warnings(homeWith({ "config.yaml": config }))).toEqual([
      "posture.misspelt-key approvals.mdoe config.yaml:2",
      "posture.misspelt-key aprovals config.yaml:1",
      "posture.misspelt-key security.command_allowlist config.yaml:5",
      "posture.misspelt-key security.redact_secrets config.yaml:6",
      "posture.misspelt-key security.website_blocklist.domain config.yaml:4",
      "posture.misspelt-key terminal.env-passthrough config.yaml:7",
    ]);
  });

  test("a long key may be further off, and a section may be indented too far", async () => {
    const config = "security:\n  allow_private_ips: false\n  approvals: {mode: manual}\n";
    const { findings } = (await homeWith({ "config.yaml": config }).hermes("doctor --json")).json();
    expect(findings.map(({ detail }) => detail.split("did you mean ")[1])).toEqual([
      "security.allow_private_urls?",
      "approvals?",
    ]);
  });

  test("a .env refers to other variables", async () => {
    const machine = homeWith({ ".env": "ON=1\nHERMES_YOLO_MODE=${ON}\nHERMES_REDACT_SECRETS=${UNSET:-false}\n" });
    expect(await warnings(machine)).toEqual([
      "posture.redaction-off HERMES_REDACT_SECRETS .env:3",
      "posture.yolo HERMES_YOLO_MODE .env:2",
    ]);
  });

  test("a custom provider's key is Hermes' own, and .env can forward one too", async () => {
    const machine = homeWith({
      "config.yaml": `custom_providers: [{key_env: LAB_KEY}, {api_key: "\${SHOP_KEY}"}]
mcp_servers: {}
terminal: {env_passthrough: [LAB_KEY, SHOP_KEY, TASK_KEY]}
`,
      ".env": 'TERMINAL_DOCKER_FORWARD_ENV=["CEREBRAS_API_KEY"]\n',
    });
    expect(await warnings(machine)).toEqual(
      ["CEREBRAS_API_KEY .env:1", "LAB_KEY config.yaml:3", "SHOP_KEY config.yaml:3"].map(
        (each) => `posture.forwarded-secret ${each}`,
      ),
    );
  });

  test("allowlist entries", async () => {
    const kinds = {
      broad: ["*", "git push *", "sudo *", "bash *", "python3 *"],
      destructive: ["recursive delete", "rm -r build/*"],
      ineffective: ["rm", "Recursive Delete", "fork bomb", "cat * | sort", "make deploy"],
      fine: ["npm test*", "git status *", "docker restart web-*", "rm -r build", "a key of a newer release"],
    };
    const config = { command_allowlist: Object.values(kinds).flat(), approvals: { deny: ["make deploy"] } };
    const { findings } = (await homeWith({ "config.yaml": config }).hermes("doctor --json")).json();
    const { fine: _, ...flawed } = kinds;
    const found = Object.keys(flawed).map((kind) => [
      kind,
      findings.filter(({ id }) => id === `posture.allowlist-${kind}`).map(({ about }) => about),
    ]);
    expect(Object.fromEntries(found)).toEqual(flawed);
  });

  test("what is passed to sandboxes", async () => {
    const machine = homeWith({
      "config.yaml": `terminal:
  env_passthrough: [TENOR_API_KEY, OPENAI_API_KEY]
  docker_forward_env: [GITHUB_TOKEN, SLACK_BOT_TOKEN]
  credential_files: [google_token.json, tool.env, absent.json, /opt/key, ../key, auth.json, out.json, alias.json, tokens]
`,
      "google_token.json": "{}",
      "auth.json": "{}",
      "tokens/a": "",
    });
    symlinkSync(machine.write({ "~/key": "" }).path("~/key"), machine.path("~/.hermes/out.json"));
    symlinkSync("auth.json", machine.path("~/.hermes/alias.json"));
    expect(await warnings(machine)).toEqual([
      ...["../key", "/opt/key", "alias.json", "auth.json", "out.json", "tokens"].map(
        (name) => `posture.credential-file ${name} config.yaml:4`,
      ),
      "posture.forwarded-secret OPENAI_API_KEY config.yaml:2",
      "posture.forwarded-secret SLACK_BOT_TOKEN config.yaml:3",
    ]);
  });

  test("a broken profile is one problem, and the others are still checked", async () => {
    const machine = homeWith({
      "profiles/a/config.yaml": "terminal: [\n",
      "profiles/a/.env": "TELEGRAM_BOT_TOKEN=x\n",
      "profiles/b/.env/folder": "",
      "profiles/c/config.yaml": "approvals: {timeout: soon, mode: off}\n",
    });
    const result = await machine.hermes("doctor --json");
    expect(result.code).toBe(3);
    expect(result.json().problems.map(({ path }) => path.split("/profiles/")[1])).toEqual([
      "a/config.yaml",
      "b/.env",
      "c/config.yaml",
    ]);
    expect(await warnings(machine)).toEqual(["posture.approvals-off c:approvals.mode profiles/c/config.yaml:1"]);
  });
});

describe("the gateway", () => {
  test("a closed one is described, and not faulted", async () => {
    const machine = homeWith({
      "config.yaml": SANDBOXED,
      ".env": "TELEGRAM_BOT_TOKEN=x\nTELEGRAM_ALLOWED_USERS=11,22\n",
      "pairing/telegram-approved.json": { 33: {} },
    });
    expect(await warnings(machine)).toEqual([]);
    const { stdout } = await machine.hermes("doctor");
    expect(stdout).toStartWith("Gateway access to telegram: 1 paired user; 2 ids in TELEGRAM_ALLOWED_USERS\n");
    expect(stdout.includes("[gateway.root]")).toBe(IS_ROOT);
  });

  test("each opening is named with its source", async () => {
    const machine = homeWith({
      "config.yaml": `${SANDBOXED}platforms:\n  wecom:\n    extra:\n      dm_policy: open\n`,
      ".env": `DISCORD_ALLOW_ALL_USERS=true
SLACK_ALLOWED_USERS=U1,*
SLACK_ALLOW_BOTS=all
MATRIX_ACCESS_TOKEN=x
MY_PLUGIN_ALLOW_ALL_USERS=yes
`,
    });
    expect(await warnings(machine)).toEqual([
      "gateway.allow-all DISCORD_ALLOW_ALL_USERS .env:1",
      "gateway.allow-all MY_PLUGIN_ALLOW_ALL_USERS .env:5",
      "gateway.allow-all SLACK_ALLOWED_USERS .env:2",
      "gateway.bots SLACK_ALLOW_BOTS .env:3",
      "gateway.no-allowlist matrix .env:4",
      "gateway.open-policy platforms.wecom.extra.dm_policy config.yaml:6",
    ]);
  });

  test("the global flag in config.yaml yields to the variable, and to a multiplexing gateway", async () => {
    const open = `${SANDBOXED}gateway:\n  allow_all_users: true\n`;
    const machine = homeWith({ "config.yaml": open, "profiles/work/config.yaml": open });
    expect(await warnings(machine)).toEqual([
      "gateway.allow-all gateway.allow_all_users config.yaml:4",
      "gateway.allow-all work:gateway.allow_all_users profiles/work/config.yaml:4",
    ]);
    homeWith(
      { ".env": "GATEWAY_ALLOW_ALL_USERS=false\n", "config.yaml": `${open}  multiplex_profiles: true\n` },
      machine,
    );
    expect(await warnings(machine)).toEqual([]);
  });

  test.each([
    ["{}", ["gateway.local-backend"]],
    ["{backend: local, cwd: ~/work}", ["gateway.local-backend"]],
    ['{cwd: "~"}', ["gateway.local-backend", "gateway.sensitive-cwd"]],
    ["{cwd: ~/.ssh}", ["gateway.local-backend", "gateway.sensitive-cwd"]],
    ["{backend: docker, cwd: /root, container_memory: 0}", ["gateway.no-limit"]],
    ["{backend: docker, cwd: /etc, docker_mount_cwd_to_workspace: true}", ["gateway.sensitive-cwd"]],
    ['{backend: ssh, cwd: "~", container_cpu: 0}', []],
    ["{backend: ssh, cwd: /}", ["gateway.sensitive-cwd"]],
    ["{backend: docker, cwd: ~/.ssh}", ["gateway.sensitive-cwd"]],
    ["{backend: docker, cwd: /workspace}", []],
  ])("terminal: %s", async (terminal, ids) => {
    const machine = homeWith({ "config.yaml": `terminal: ${terminal}\n`, ".env": "GATEWAY_ALLOWED_USERS=1\n" });
    expect((await warnings(machine)).map((line) => line.split(" ")[0])).toEqual(ids);
  });

  test("only a whole hook folder needs review", async () => {
    const machine = homeWith({
      "hooks/notify/HOOK.yaml": "",
      "hooks/notify/handler.py": "",
      "hooks/draft/handler.py": "",
    });
    expect(await warnings(machine)).toEqual(["gateway.hook notify hooks/notify/handler.py"]);
  });

  test.each(["text", "json", "sarif", "markdown", "github"])("%s shows no secret, user or code", async (format) => {
    const token = `ghp_${"HIDDEN".repeat(6)}`;
    const machine = homeWith({
      "config.yaml": { command_allowlist: [`rm -r ${token}/*`], slack: { allow_from: ["HIDDEN", "*"] } },
      ".env": "TELEGRAM_BOT_TOKEN=HIDDEN\nTELEGRAM_ALLOWED_USERS=HIDDEN,*\n",
      "pairing/telegram-pending.json": { HIDDEN: {} },
      "pairing/telegram-approved.json": { HIDDEN: {} },
      "pairing/slack-approved.json": "{HIDDEN",
    });
    const { stdout, stderr } = await machine.hermes(`doctor -v --fix --format ${format}`);
    expect(stdout).toContain("gateway.allow-all");
    expect(stdout).toContain("slack-approved.json");
    expect(stdout + stderr).not.toContain("HIDDEN");
  });
});

describe("files", () => {
  test("--fix closes what is open, says so, and reports the state after", async () => {
    const names = [".env", "config.yaml", "mcp-tokens/a.json", "profiles/work/pairing/slack-pending.json"];
    const machine = homeWith(Object.fromEntries([...names, "SOUL.md"].map((name) => [name, ""])));
    for (const name of [...names, "SOUL.md"]) chmod(machine, name, 0o644);
    chmod(machine, "", 0o755);
    expect(await warnings(machine)).toEqual(
      [...names.map((name) => `posture.file-mode ${name} ${name}`), "posture.file-mode home"].sort(),
    );
    const result = await machine.hermes("doctor --fix --strict --json");
    expect(result.json()).toMatchObject({ status: "clean", findings: [] });
    expect(result.stderr).toContain(`Fixed ${machine.path("~/.hermes/.env")}: mode 0644 is now 0600\n`);
    expect(["", ...names, "SOUL.md"].map((name) => modeOf(machine, `~/.hermes/${name}`))).toEqual([
      0o700, 0o600, 0o600, 0o600, 0o600, 0o644,
    ]);
    expect((await machine.hermes("doctor --fix")).stdout).toStartWith("No file mode needs fixing.\n");
    expect((await machine.hermes("doctor --fix .")).code).toBe(2);
  });

  test("--fix changes nothing outside the home, nor what is acknowledged", async () => {
    const outside = ["~/out/env", "~/out/auth", "~/out/tokens/a.json", "~/out/profile/.env"];
    const machine = homeWith({ "profiles/work/.env": "" }).write(Object.fromEntries(outside.map((name) => [name, ""])));
    const untouched = [...outside, "~/.hermes/profiles/work/.env"];
    for (const name of untouched) chmodSync(machine.path(name), 0o644);
    symlinkSync(machine.path("~/out/env"), machine.path("~/.hermes/.env"));
    linkSync(machine.path("~/out/auth"), machine.path("~/.hermes/auth.json"));
    symlinkSync(machine.path("~/out/tokens"), machine.path("~/.hermes/mcp-tokens"));
    symlinkSync(machine.path("~/out/profile"), machine.path("~/.hermes/profiles/linked"));
    await machine.hermes("doctor --ack posture.file-mode --package profiles/work/.env");
    const { stdout, code } = await machine.hermes("doctor --fix --strict");
    expect(code).toBe(1);
    expect(stdout).toContain(".env: a link leads out of the Hermes home");
    expect(stdout).toContain("auth.json: it has a hard link");
    expect(untouched.map((name) => modeOf(machine, name))).toEqual(untouched.map(() => 0o644));
  });

  test("--fix does not close the user's own home folder", async () => {
    const machine = new Machine({ "~/.env": "" });
    chmodSync(machine.home, 0o755);
    await machine.hermes("doctor --fix", { env: { HERMES_HOME: machine.home } });
    expect([modeOf(machine, "~/"), modeOf(machine, "~/.env")]).toEqual([0o755, 0o600]);
  });

  test("a managed install may share with its group, and HERMES_HOME_MODE holds", async () => {
    const machine = homeWith({ ".env": "", ".managed": "" });
    chmod(machine, ".env", 0o640);
    chmod(machine, "", 0o771);
    expect(await warnings(machine)).toEqual(["posture.file-mode home"]);
    expect(await warnings(machine, { env: { HERMES_HOME_MODE: "0701" } })).toEqual([]);
  });

  test("config.yaml must be private once it holds a secret", async () => {
    const machine = homeWith({ "config.yaml": "model: {api_key: a-made-up-value}\n" });
    chmod(machine, "config.yaml", 0o644);
    expect(await warnings(machine)).toEqual(["posture.file-mode config.yaml config.yaml"]);
  });

  test.if(IS_ROOT)("a file of another account", async () => {
    const machine = homeWith({ "auth.json": "{}" });
    chownSync(machine.path("~/.hermes/auth.json"), 12345, 12345);
    expect(await warnings(machine)).toEqual(["posture.file-owner auth.json auth.json"]);
  });

  test("backups of secrets, and a hook's code", async () => {
    const names = ["auth.json.bak", "credentials.json", "hooks/draft/handler.py"];
    const machine = homeWith(Object.fromEntries(names.map((name) => [name, ""])));
    for (const name of names) chmod(machine, name, 0o666);
    await machine.hermes("doctor --fix");
    expect(names.map((name) => modeOf(machine, `~/.hermes/${name}`))).toEqual([0o600, 0o600, 0o644]);
  });

  test("a tracked .env anywhere below, by a secret's name or its shape", async () => {
    const repository = await Repository.create();
    await repository.stage({
      ".hermes.yaml": "ignore: [fixtures]",
      ".env.example": "API_KEY=abc\n",
      ".env.local": "API_KEY=abc\n",
      "api/.env": "DATABASE_URL=postgres://app:made-up-word@db/app\n",
      "web/.env": "API_KEY=changeme\nTOKEN=${CI_TOKEN}\nPORT=80\nURL=https://example.com/a\n",
      "fixtures/.env": "API_KEY=abc\n",
    });
    expect(await warnings(repository)).toEqual([
      "posture.tracked-env project:.env.local .env.local",
      "posture.tracked-env project:api/.env api/.env",
    ]);
  });

  test("a tracked .env, of a project if it holds a secret, and of a profile through a link", async () => {
    const repository = homeWith(
      { "config.yaml": "" },
      await Repository.create({ "dotfiles/env": "", ".env": "A=1\n" }),
    );
    chmodSync(repository.path("dotfiles/env"), 0o600);
    symlinkSync(repository.path("dotfiles/env"), repository.path("~/.hermes/.env"));
    expect(await warnings(repository)).toEqual([]);
    await repository.stage({});
    expect(await warnings(repository)).toEqual(["posture.tracked-env .env .env"]);
    repository.write({ ".env": "DB_PASSWORD=a-made-up-value\n" });
    expect(await warnings(repository)).toContain("posture.tracked-env project:.env .env");
  });
});

describe("staleness", () => {
  test("an indicator's acknowledgement is not stale", async () => {
    const machine = new Machine({ "router_init.js": "" });
    await machine.hermes("doctor --ack shai-hulud-2026-05 --package router_init.js");
    expect(await warnings(machine)).toEqual([]);
  });

  test("a user's acknowledgements", async () => {
    const config = `security:
  acked_advisories: [${CHALK}, MAL-2099-1, long-gone]
  scoped_acks:
    - {id: ${CHALK}, package: chalk@5.6.1}
    - {id: ${CHALK}, package: chalk@1.0.0}
    - {id: gateway.bots, until: 2020-01-01}
    - {id: gateway.hook, package: removed}
    - {id: mcp.unpinned, package: in-another-project}
`;
    expect(await warnings(homeWith({ "config.yaml": config }))).toEqual([
      `posture.stale-ack ${CHALK} config.yaml:5`,
      "posture.stale-ack gateway.bots config.yaml:6",
      "posture.stale-ack gateway.hook config.yaml:7",
      "posture.stale-ack long-gone config.yaml:2",
    ]);
  });

  test("a project's, once all of the project is scanned and the package is gone", async () => {
    const files = { ".hermes.yaml": `acks:\n  - ${CHALK}\n`, "package-lock.json": BAD_LOCK, "docs/a": "" };
    const repository = await Repository.create(files);
    expect(await warnings(repository)).toEqual([]);
    expect(await warnings(repository, { cwd: "docs" })).toEqual([]);
    repository.write({ "package-lock.json": GOOD_LOCK });
    expect(await warnings(repository)).toEqual([`posture.stale-ack project:${CHALK} .hermes.yaml:2`]);
  });

  test("the feed", async () => {
    const modified = new Date().toISOString();
    const machine = new Machine({ "~/all.zip": exportOf(record("MAL-2099-1", "made-up", { modified })) });
    expect((await machine.hermes(["advisories", "update", "--from", machine.path("~/all.zip")])).code).toBe(0);
    expect(await warnings(machine)).toEqual([]);
    backdate(machine.path("~/.hermes/osv/feed.db"), 30 * 86_400_000);
    expect(await warnings(machine)).toEqual(["posture.stale-feed feed osv/feed.db"]);
  });
});
