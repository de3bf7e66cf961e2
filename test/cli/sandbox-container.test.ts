import { expect, test } from "bun:test";
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
import { serve } from "../support/network.ts";
import { startRegistry } from "../support/registry.ts";
import { freePort, inSandbox, succeeding, untilPrinted } from "../support/sandbox.ts";
import { CALLS, compileProbe, refusedIn } from "../support/syscalls.ts";
import { testWith, tool } from "../support/tools.ts";

const SETTINGS = `terminal:
  docker_image: localhost/tiny
  container_cpu: 0.5
  container_memory: 256
  docker_forward_env: [TASK_KEY, ANTHROPIC_API_KEY]
  credential_files: [task.json]
`;
const FILES = { "~/.hermes/config.yaml": SETTINGS, "~/.hermes/task.json": "task", ".env": "planted" };
const SECRETS = { TASK_KEY: "for-the-task", ANTHROPIC_API_KEY: "planted", OTHER: "planted" };

function withEngines(engines: Record<string, string>) {
  const machine = new Machine(FILES);
  for (const [name, text] of Object.entries(engines))
    chmodSync(machine.write({ [`~/bin/${name}`]: `#!/bin/sh\n${text}\n` }).path(`~/bin/${name}`), 0o755);
  machine.env.PATH = machine.path("~/bin");
  return machine;
}

test("docker gets the hardening flags, the limits and the image", async () => {
  const machine = withEngines({ docker: 'printf "%s " "$@"' });
  const { stdout, code } = await machine.hermes("guard --sandbox=docker -- make all", { env: SECRETS });
  expect(code).toBe(0);
  for (const part of [
    "--cap-drop ALL --cap-add DAC_OVERRIDE --cap-add CHOWN --cap-add FOWNER",
    "--security-opt no-new-privileges --pids-limit 256",
    "--tmpfs /tmp:rw,nosuid,size=512m --tmpfs /var/tmp:rw,noexec,nosuid,size=256m",
    "--network=none --cpus 0.5 --memory 256m",
    `-v ${machine.project}:${machine.project} `,
    `${machine.path(".env")}:ro`,
    `-v ${machine.path("~/.hermes/task.json")}:/root/.hermes/task.json:ro`,
    "-e TASK_KEY ",
  ])
    expect(stdout).toContain(part);
  expect(stdout).toEndWith(" localhost/tiny make all ");
  expect(stdout).not.toMatch(/for-the-task|ANTHROPIC|OTHER/);
});

test("without an engine that answers, nothing runs", async () => {
  const silent = { docker: "echo 'Cannot connect to the Docker daemon' >&2; exit 1" };
  for (const [engines, message] of [
    [{}, "Install Docker or Podman"],
    [silent, "Cannot connect to the Docker daemon"],
  ]) {
    const ran = await withEngines(engines).hermes("guard --sandbox=docker -- make");
    expect(ran).toMatchObject({ code: 125, stdout: "", stderr: expect.stringContaining(message) });
  }
  const fallback = withEngines({ ...silent, podman: "echo podman" });
  expect((await fallback.hermes("guard --sandbox=docker -- make")).stdout).toBe("podman\n");
});

/** Podman's settings for a store of the test's own, and for hosts with low limits or the first cgroups. */
async function podmanMachine(...programs: string[]) {
  const machine = new Machine(FILES);
  machine.write({
    "~/containers.conf":
      '[containers]\ndefault_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]\n[engine]\nruntime = "runc"\nevents_logger = "none"\n',
    "~/storage.conf": `[storage]\ndriver = "vfs"\ngraphroot = "${machine.root}/store"\nrunroot = "${machine.root}/run"\n`,
  });
  machine.env.CONTAINERS_CONF = machine.path("~/containers.conf");
  machine.env.CONTAINERS_STORAGE_CONF = machine.path("~/storage.conf");
  // Each program comes with the libraries that it loads.
  const copies = programs.map(
    (path) => `cp -L ${path} image/bin && cp -L --parents $(ldd ${path} | grep -o '/[^ ]*') image && `,
  );
  const build = `mkdir -p image/bin && ${copies.join("")} cp ${tool("busybox")} image/bin && cd image/bin &&
    for name in sh cat env grep ls touch wget httpd; do ln -s busybox $name; done && tar --owner=0 --group=0 -C .. -c . | podman import - localhost/tiny`;
  await machine.must(["sh", "-c", build], { cwd: "~/" });
  return machine;
}

testWith(["podman", "busybox", "git", "cc"], "a real container keeps the same promises", async () => {
  const machine = await podmanMachine();
  const trial = await machine.run(["podman", "run", "--rm", "--network=none", "--cpus=1", "localhost/tiny", "ls"]);
  // Many CI runners are containers themselves, and cannot start another.
  if (trial.code !== 0) {
    expect((await inSandbox(machine, "touch ran", ["--sandbox=podman"])).code).toBeGreaterThanOrEqual(125);
    expect(readdirSync(machine.project)).toEqual([".env"]);
    console.warn(`Podman cannot start a container here, so only its failure was tested: ${trial.stderr}`);
    return;
  }
  await machine.must(["git", "init", "-q"]);
  machine.write({ ".aws/credentials": "planted" });
  const open = [
    "touch made",
    "cat .env",
    "grep hermes-mask $GIT_CONFIG_SYSTEM",
    "grep task /root/.hermes/task.json",
    'test "$TASK_KEY"',
    "grep 'NoNewPrivs:.1' /proc/self/status",
  ];
  const closed = [
    "grep planted .env",
    "grep -r planted .aws",
    "env | grep planted",
    "touch .git/hooks/a",
    "touch .claude/a",
    "ls /sys/class/net/eth0",
  ];
  expect(await succeeding(machine, [...open, ...closed], ["--sandbox=podman"], { env: SECRETS })).toEqual(open);
  expect(readdirSync(machine.project).sort()).toEqual([".aws", ".env", ".git", "made"]);
  const refused = refusedIn(await inSandbox(await compileProbe(machine), "./probe", ["--sandbox=podman"]));
  expect(refused).toEqual(CALLS.refused.filter((call) => !/^(?:ioctl|socket)/.test(call)));
  expect(await inSandbox(machine, "cat; exit 7", ["--sandbox=podman"], { stdin: "in" })).toMatchObject({
    code: 7,
    stdout: "in",
  });
});

/** Many CI runners are containers themselves, and cannot start another. */
async function startsContainers(machine: Machine) {
  const trial = await machine.run(["podman", "run", "--rm", "--network=none", "--cpus=1", "localhost/tiny", "ls"]);
  if (trial.code !== 0) console.warn(`Podman cannot start a container here, so this was not tested: ${trial.stderr}`);
  return trial.code === 0;
}

testWith(["podman", "busybox", "bun"], "a real container has its registries, allowed hosts and ports", async () => {
  const machine = await podmanMachine(...tool("bun"), HERMES);
  if (!(await startsContainers(machine))) return;
  using registry = await startRegistry([{ name: "sb-leaf", version: "1.0.0" }], { token: "planted-for-the-registry" });
  machine.env.NODE_EXTRA_CA_CERTS = registry.authority.file;
  machine.write({
    "package.json": { name: "app" },
    "index.html": "inside",
    "~/.npmrc": `registry=${registry.npm}\n${registry.npm.slice(6)}:_authToken=${registry.token}\n`,
  });
  const install = "mkdir -p /tmp/b; cp /bin/bun* /tmp/b/bun; /tmp/b/bun add sb-leaf && ! grep -r planted /root";
  for (const isFetched of [true, false]) {
    const ran = await inSandbox(machine, install.replace(/(mkdir|cp)/g, "busybox $1"), ["--sandbox=podman"]);
    expect(ran).toMatchObject({ code: 0 });
    expect(registry.fetched("sb-leaf")).toBe(isFetched);
    registry.forget();
    rmSync(machine.path("node_modules"), { recursive: true });
  }

  using allowed = serve(() => new Response("allowed"));
  using other = serve(() => new Response("other"));
  const port = freePort();
  const flags = ["--sandbox=podman", "--allow-host", `127.0.0.1:${allowed.port}`, "--publish", `${port}:3000`];
  const fetches = [other, allowed].map(({ port }) => `wget -qO- http://127.0.0.1:${port}/;`).join(" ");
  const text = `httpd -p 3000; ${fetches} echo; echo ready; while ! test -e done; do busybox sleep 0.1; done`;
  const child = machine.spawn([HERMES, "guard", "--yolo", ...flags, "-c", text]);
  try {
    expect(await untilPrinted(child, "ready")).toBe("allowed\nready\n");
    expect(await (await fetch(`http://127.0.0.1:${port}/`)).text()).toBe("inside");
  } finally {
    machine.write({ done: "" });
    await child.exited;
  }
  expect(other.requests).toEqual([]);
});

testWith(["podman", "busybox"], "an image without glibc, and a driver without quotas, are named", async () => {
  const machine = await podmanMachine();
  if (!(await startsContainers(machine))) return;
  const run = (...flags: string[]) => inSandbox(machine, "echo ran", ["--sandbox=podman", ...flags]);
  const glibc = expect.stringContaining("needs glibc");
  expect(await run("--allow-host", "a.localhost")).toMatchObject({ code: 125, stdout: "", stderr: glibc });
  expect(await run("--firewall")).toMatchObject({ code: 0, stdout: "ran\n", stderr: glibc });
  for (const megabytes of [100, 51200]) {
    machine.write({ "~/.hermes/config.yaml": `${SETTINGS}  container_disk: ${megabytes}\n` });
    const { stdout, stderr } = await run();
    expect([stdout, stderr.includes("the storage driver vfs has no quotas")]).toEqual(["ran\n", megabytes === 100]);
  }
});

test("container_disk is passed on only if a trial shows that the driver keeps to it", async () => {
  for (const [driver, trial, isPassed] of [
    ["overlay2", 0, true],
    ["overlay2", 125, false],
    ["overlayfs", 0, false],
  ]) {
    const docker = `case $1 in info) echo '{"Driver": "${driver}"}';; create) exit ${trial};; *) printf "%s " "$@";; esac`;
    const machine = withEngines({ docker }).write({ "~/.hermes/config.yaml": `${SETTINGS}  container_disk: 100\n` });
    const { stdout, stderr } = await machine.hermes("guard --sandbox=docker -- make");
    expect([stdout.includes("--storage-opt size=100m"), stderr.includes("not enforced")]).toEqual([
      isPassed,
      !isPassed,
    ]);
  }
});
