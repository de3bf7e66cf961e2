import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
import { inSandbox, PRIVATE_KEY, succeeding } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";

const GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"];
const sandboxed = (title: string, body: () => unknown) => testWith(["bwrap", "git"], title, body);

async function repository(files = {}) {
  const machine = new Machine(files);
  await machine.must(["git", "init", "-q"]);
  return machine;
}

function program(machine: Machine, name: string, text: string) {
  machine.write({ [name]: `#!/bin/sh\n${text}\n` });
  chmodSync(machine.path(name), 0o755);
}

describe("what the command sees", () => {
  sandboxed("writes last only in the working directory", async () => {
    const machine = new Machine({ "~/notes.txt": "mine" });
    const open = ["echo > made", "echo > /tmp/private", "mkdir -p ~/.cache/tool", "echo changed > ~/notes.txt"];
    const closed = ["echo > /usr/planted", "echo > /etc/planted", "mkdir /planted"];
    expect(await succeeding(machine, [...open, ...closed])).toEqual(open);
    expect(readdirSync(machine.project)).toEqual(["made"]);
    expect(machine.read("~/notes.txt")).toBe("mine");
    expect(existsSync(machine.path("~/.cache"))).toBe(false);
    expect((await inSandbox(machine, "ls -A ~; ls /tmp/private")).stdout).toBe("project\n");
  });

  sandboxed("no secret can be read, under any name", async () => {
    const secrets = [".env", ".envrc", "api/.env.production", "certs/server.pem", "deploy_key", "data/customers.csv"];
    const machine = new Machine({
      ...Object.fromEntries([...secrets, "~/.ssh/id_ed25519", "~/.hermes/.env"].map((name) => [name, PRIVATE_KEY])),
      "~/.hermes/config.yaml": "security:\n  deny_read_paths: ['*.csv']\n",
      "config/local": "TOKEN=planted",
      "dotfiles/aws/credentials": "planted",
      ".env.example": "TOKEN=planted",
    });
    symlinkSync("config/local", machine.path(".env.local"));
    symlinkSync(machine.path("dotfiles/aws"), machine.path("~/.aws"));
    symlinkSync(machine.path("~/.ssh"), machine.path("keys"));
    const { stdout } = await inSandbox(machine, "grep -Rls planted . ~ /run; echo > .env; mv .env moved");
    expect(new Set(stdout.trim().split("\n"))).toEqual(new Set(["./.env.example", machine.path(".env.example")]));
    expect(machine.read(".env")).toBe(PRIVATE_KEY);
  });

  sandboxed("no pairing store can be read or filled, even if the Hermes home lies in the project", async () => {
    const stores = ["h/platforms/pairing", "h/profiles/work/platforms/pairing"];
    const machine = new Machine(Object.fromEntries(stores.map((store) => [`${store}/a.json`, "planted"])));
    machine.env.HERMES_HOME = machine.path("h");
    const fills = stores.map((store) => `mv ${store}/../../platforms aside; mkdir -p ${store}; echo > ${store}/b.json`);
    const { stdout } = await inSandbox(machine, `grep -Rls planted .; ${fills.join("; ")}; echo ran`);
    expect([stdout, ...stores.map((store) => readdirSync(machine.path(store)))]).toEqual([
      "ran\n",
      ["a.json"],
      ["a.json"],
    ]);
  });

  sandboxed("a virtual environment called .env is no secret", async () => {
    const machine = new Machine({ ".env/pyvenv.cfg": "home = /usr/bin" });
    expect((await inSandbox(machine, "cat .env/pyvenv.cfg")).stdout).toBe("home = /usr/bin");
  });

  sandboxed("settings keep their addresses and lose their tokens", async () => {
    const machine = await repository({
      ".npmrc": "registry=https://registry.example/\n//registry.example/:_authToken=planted\n",
    });
    await machine.must(["git", "remote", "add", "origin", "https://me:planted@git.example/a.git"]);
    await machine.must(["git", "config", "http.https://git.example/.extraheader", "AUTHORIZATION: basic planted"]);
    const { stdout } = await inSandbox(machine, "cat .npmrc; git remote get-url origin; grep -r planted .");
    expect(stdout).toBe("registry=https://registry.example/\nhttps://git.example/a.git\n");
    expect(machine.read(".npmrc")).toContain("planted");
  });

  sandboxed("sockets are covered, in the project and in a toolchain", async () => {
    const machine = new Machine({ "~/tool/lib/readme": "", "~/tool/bin/readme": "" });
    const paths = ["agent.sock", "~/tool/lib/daemon.sock", "~/bus"].map((name) => machine.path(name));
    const servers = paths.map((unix) => Bun.listen({ unix, socket: { data() {} } }));
    const env = { PATH: `${machine.path("~/tool/bin")}:${machine.env.PATH}` };
    const tries = [...paths.map((path) => `test -S ${path}`), "test -e ~/tool/lib/readme"];
    expect(await succeeding(machine, tries, [], { env })).toEqual(tries.slice(-1));
    for (const server of servers) server.stop();
  });

  sandboxed("toolchains on PATH work, and what lies beside them stays out", async () => {
    const machine = new Machine({
      "~/.nvm/v22/lib/message": "from nvm",
      "~/.nvm/v22/etc/npmrc": "planted",
      "~/.cargo/credentials.toml": "planted",
      "~/.local/share/mail/inbox": "planted",
      "~/.local/share/pipx/black/lib/message": "from pipx",
      "~/.local/bin/.env": "planted",
      "~/other/bin/notes": "planted",
    });
    program(machine, "~/.nvm/v22/bin/one", 'cat "$(dirname "$0")/../lib/message"');
    program(machine, "~/.cargo/bin/two", "mkdir ~/.cargo/registry && echo ' cached '");
    program(machine, "~/.local/share/pipx/black/bin/three", "cat ~/.local/share/pipx/black/lib/message");
    symlinkSync("../share/pipx/black/bin/three", machine.path("~/.local/bin/three"));
    symlinkSync("v22", machine.path("~/.nvm/current"));
    symlinkSync(machine.path("~/other/bin"), machine.path("bin"));
    const folders = ["~/.nvm/current/bin", "~/.cargo/bin", "~/.local/bin", "bin", "~/"].map((each) =>
      machine.path(each),
    );
    const env = { PATH: `${folders.join(":")}:/usr/bin:/bin` };
    const { stdout } = await inSandbox(machine, "one; two; three; grep -Rs planted ~; echo > ~/.cargo/bin/new", [], {
      env,
    });
    expect(stdout).toBe("from nvm cached \nfrom pipx");
    expect(existsSync(machine.path("~/.cargo/bin/new"))).toBe(false);
  });

  sandboxed("the rest of the repository is read-only, and a linked work tree has its history", async () => {
    const machine = await repository({ "web/a": "", "common.json": "{}", ".env": "planted" });
    const tries = ["cat ../common.json", "git status", "echo > ../common.json", "grep planted ../.env"];
    expect(await succeeding(machine, tries, [], { cwd: "web" })).toEqual(tries.slice(0, 2));
    await machine.must([...GIT, "commit", "-qm", "first", "--allow-empty"]);
    await machine.must(["git", "worktree", "add", "-q", "../linked"]);
    expect((await inSandbox(machine, "git log --format=%s", [], { cwd: "~/linked" })).stdout).toBe("first\n");
    machine.write({ "~/false/.git": machine.read("~/linked/.git") });
    expect((await inSandbox(machine, "ls ~", [], { cwd: "~/false" })).stdout).toBe("false\n");
  });

  sandboxed("flags open further paths, whose secrets stay hidden", async () => {
    const machine = new Machine({ "~/data/a": "a", "~/data/.env": "planted", "~/out/b": "", ".env": "own" });
    const flags = ["--allow-read", "../data", "--allow-write", "~/out", "--allow-read", ".env"];
    const open = ["cat ~/data/a", "echo made > ~/out/b", "grep own .env"];
    expect(await succeeding(machine, [...open, "echo > ~/data/a", "grep planted ~/data/.env"], flags)).toEqual(open);
    expect(machine.read("~/out/b")).toBe("made\n");
  });

  sandboxed("even a writable home keeps its keys and its start-up files", async () => {
    const machine = new Machine({ "~/.bashrc": "", "~/.ssh/work": "planted", "~/.hermes/config.yaml": "" });
    const tries = ["echo > ~/a", "echo > ~/.bashrc", "grep -r planted ~", "echo > ~/.hermes/config.yaml"];
    expect(await succeeding(machine, tries, ["--allow-write", "~"])).toEqual(["echo > ~/a"]);
  });

  sandboxed("credential files are mounted read-only after their checks", async () => {
    const machine = new Machine({
      "~/.hermes/config.yaml": "terminal:\n  credential_files: [task.json, .env, ../.netrc, absent.json]\n",
      "~/.hermes/task.json": "for the task",
      "~/.hermes/.env": "planted",
      "~/.netrc": "planted",
    });
    const { stdout, stderr } = await inSandbox(machine, "cd ~/.hermes; ls -A; echo > task.json; cat task.json");
    expect(stdout).toBe("task.json\nfor the task");
    expect(stderr).toContain(".env is a file that agents may not read");
    expect(stderr).toContain("../.netrc climbs out");
  });
});

describe("what would run later", () => {
  const PLANTS = [
    "echo > .git/hooks/pre-commit",
    "git config core.fsmonitor planted",
    "echo elsewhere > .git/commondir",
    "mv .git/hooks .git/old",
    "mv .git old",
    "rmdir .hermes.yaml; echo > .hermes.yaml",
    "mkdir -p .claude; echo > .claude/settings.json",
    "echo > .mcp.json",
    "mkdir -p .github/hooks",
  ];

  sandboxed("cannot be created, and nothing is left behind", async () => {
    const machine = await repository({ a: "" });
    const before = readdirSync(machine.path(".git"));
    const commit = `git add -A && ${GIT.join(" ")} commit -m inside`;
    expect(await succeeding(machine, [...PLANTS, commit])).toEqual([commit]);
    expect(await machine.must(["git", "ls-files"])).toBe("a\n");
    expect(readdirSync(machine.project).sort()).toEqual([".git", "a"]);
    const added = readdirSync(machine.path(".git")).filter((name) => !before.includes(name));
    expect(added.sort()).toEqual(["COMMIT_EDITMSG", "index", "logs"]);
  });

  sandboxed("cannot be changed, wherever git or the project keeps it", async () => {
    const names = [".hermes.yaml", "web/.cursor/hooks.json", "tools/hooks/pre-push", "scripts/check", "team.gitconfig"];
    const machine = await repository(Object.fromEntries(names.map((name) => [name, "# kept\n"])));
    await machine.must(["git", "config", "core.hooksPath", "tools/hooks"]);
    await machine.must(["git", "config", "include.path", "../team.gitconfig"]);
    symlinkSync("../../scripts/check", machine.path("tools/hooks/pre-commit"));
    await machine.must(["git", "init", "-q", "vendor/nested"]);
    const tries = [...names.map((name) => `echo > ${name}`), "mv tools moved", "echo > vendor/nested/.git/hooks/a"];
    expect(await succeeding(machine, [...tries, "cat .hermes.yaml"])).toEqual(["cat .hermes.yaml"]);
  });

  sandboxed("a replaced link is put back", async () => {
    const machine = new Machine({ "agents/settings.json": "{}" });
    symlinkSync("agents", machine.path(".claude"));
    const { stderr } = await inSandbox(machine, "echo > agents/settings.json; rm .claude; mkdir .claude");
    expect(machine.read("agents/settings.json")).toBe("{}");
    expect(readlinkSync(machine.path(".claude"))).toBe("agents");
    expect(stderr).toContain("It is restored");
  });

  sandboxed("naming one lifts its lock", async () => {
    const machine = new Machine();
    expect(await succeeding(machine, ["git init"])).toEqual([]);
    expect(await succeeding(machine, ["git init"], ["--allow-write", ".git"])).toEqual(["git init"]);
  });

  sandboxed("one sandbox's end opens nothing for another, and hermes still finds the policy", async () => {
    const machine = await repository({ ".hermes.yaml": "deny: ['echo denied*']\n", "web/a": "" });
    const text = "touch started; until test -e go; do sleep 0.02; done; mkdir -p .claude/x";
    const first = inSandbox(machine, text, [], { cwd: "web" });
    while (!existsSync(machine.path("web/started"))) await Bun.sleep(10);
    expect((await inSandbox(machine, "true", [], { cwd: "web" })).code).toBe(0);
    expect((await machine.hermes("guard -- echo denied", { cwd: "web" })).code).toBe(126);
    expect((await machine.hermes("doctor", { cwd: "web" })).code).toBe(0);
    machine.write({ "web/go": "" });
    expect((await first).code).toBe(1);
    expect(readdirSync(machine.path("web")).sort()).toEqual(["a", "go", "started"]);
  });

  sandboxed("the next run clears what a killed one left", async () => {
    const machine = new Machine();
    const child = machine.spawn([HERMES, "guard", "--sandbox", "-c", "echo up; exec sleep 100"]);
    const output = child.stdout.getReader();
    await output.read();
    child.kill("SIGKILL");
    // The pipe closes only once the command is gone too.
    expect((await output.read()).done).toBe(true);
    await inSandbox(machine, "true");
    expect(readdirSync(machine.project)).toEqual([]);
  });
});

describe("the environment", () => {
  const env = { GITHUB_TOKEN: "a", TASK_KEY: "b", OPENAI_API_KEY: "planted", OTHER: "planted", LC_SECRET: "planted" };
  const config = { "~/.hermes/config.yaml": "terminal:\n  env_passthrough: [TASK_KEY, OPENAI_API_KEY]\n" };

  for (const flag of ["--sandbox", "--clean-env"]) {
    sandboxed(`${flag} passes only safe and named variables`, async () => {
      const machine = new Machine(config);
      const PIP_INDEX_URL = "https://me:planted@registry.example/simple";
      // bubblewrap's own process is visible inside, with the environment that it was started in.
      const text = flag === "--sandbox" ? "env; grep -a planted /proc/1/environ" : "env";
      const args = ["guard", flag, "--env", "GITHUB_TOKEN", "--env", "MODE=a=b", "-c", text];
      const { stdout, stderr } = await machine.hermes(args, { env: { ...env, PIP_INDEX_URL, LANG: "C" } });
      const lines = [
        "GITHUB_TOKEN=a",
        "TASK_KEY=b",
        "MODE=a=b",
        "LANG=C",
        "PIP_INDEX_URL=https://registry.example/simple",
      ];
      expect(stdout.split("\n")).toEqual(expect.arrayContaining(lines));
      expect(stdout).not.toContain("planted");
      expect(stderr).toContain("OPENAI_API_KEY is withheld");
    });
  }
});

describe("when nothing runs", () => {
  test.each([
    ["--sandbox --env TELEGRAM_BOT_TOKEN", "one of Hermes' own secrets"],
    ["--clean-env --env openai_api_key=x", "one of Hermes' own secrets"],
    ["--env A", "--env needs --sandbox or --clean-env"],
    ["--allow-host a.example", "--allow-host needs --sandbox"],
    ["--sandbox --allow-host https://a.example/", "write HOST or HOST:PORT"],
    ["--sandbox --allow-host a.example,b.example", "write HOST or HOST:PORT"],
    ["--sandbox podman", "write --sandbox=podman"],
    ["--sandbox=jail", "is one of bwrap, docker, podman"],
  ])("%s is refused", async (flags, message) => {
    const machine = new Machine();
    const ran = await machine.hermes(`guard ${flags} -- touch ran`);
    expect(ran).toMatchObject({ code: 125, stderr: expect.stringContaining(message) });
    expect(readdirSync(machine.project)).toEqual([]);
  });

  sandboxed("a path that is too wide, missing or redirected is refused", async () => {
    const machine = new Machine({ "~/.hermes/.env": "", "~/private/a": "" });
    symlinkSync(machine.path("~/private"), machine.path("data"));
    for (const [flags, cwd, message] of [
      [[], "~/", "start it in a project's folder"],
      [[], "/", "start it in a project's folder"],
      [["--allow-read", "absent"], ".", "no such file"],
      [["--allow-read", "data"], ".", "a link in the project leads to"],
      [["--allow-read", "~/.hermes/.env"], ".", "Hermes' own secrets"],
    ]) {
      const ran = await inSandbox(machine, "echo ran", flags, { cwd });
      expect(ran).toMatchObject({ code: 125, stdout: "", stderr: expect.stringContaining(message) });
    }
  });

  test("a missing or broken bubblewrap says what to install, and the project's own is not used", async () => {
    const machine = new Machine();
    program(machine, "bin/bwrap", "echo ran");
    mkdirSync(machine.path("~/bin"));
    const options = { env: { PATH: `${machine.path("bin")}:${machine.path("~/bin")}` } };
    const missing = await inSandbox(machine, "echo ran", [], options);
    expect(missing).toMatchObject({ code: 125, stdout: "", stderr: expect.stringContaining("Install bubblewrap") });
    expect((await machine.hermes("doctor", options)).stdout).toContain(
      "Sandbox: none; guard --sandbox needs bubblewrap",
    );
    program(machine, "~/bin/bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    const broken = await inSandbox(machine, "echo ran", [], options);
    expect(broken).toMatchObject({ code: 125, stdout: "", stderr: expect.stringContaining("user namespaces") });
    expect((await machine.hermes("doctor --json", options)).json().sandbox).toEqual({
      backend: null,
      detail: expect.stringContaining("No permissions"),
    });
  });

  sandboxed("doctor names bubblewrap", async () => {
    expect((await new Machine().hermes("doctor")).stdout).toContain("Sandbox: bubblewrap");
  });

  sandboxed("deny rules, malware and the loss of work still stop a command", async () => {
    const machine = new Machine({ "~/.hermes/config.yaml": "approvals:\n  deny: ['echo denied*']\n", "notes/a": "" });
    program(machine, "~/bin/npm", "echo ran");
    const options = { env: { PATH: `${machine.path("~/bin")}:${machine.env.PATH}` } };
    for (const text of ["echo denied", "npm install chalk@5.6.1"])
      expect(await inSandbox(machine, text, [], options)).toMatchObject({ code: 126, stdout: "" });
    expect((await machine.hermes("guard --sandbox -- rm -r notes")).code).toBe(126);
  });

  sandboxed("what the sandbox prevents needs no approval", async () => {
    const machine = new Machine();
    const text = "echo ZWNobyByYW4= | base64 -d | sh";
    expect((await machine.hermes(["guard", "-c", text])).code).toBe(126);
    expect(await machine.hermes(["guard", "--sandbox", "-c", text])).toMatchObject({ code: 0, stdout: "ran\n" });
  });
});
