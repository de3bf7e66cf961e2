// Jobs that work without the firewall work with it, and a failure is blamed on what caused it.
import { expect, test } from "bun:test";
import { firewalled, listAsMalware } from "../support/firewall.ts";
import { MANAGERS } from "../support/managers.ts";
import { serve } from "../support/network.ts";
import { startRegistry } from "../support/registry.ts";
import { guarded } from "../support/stand-ins.ts";
import { testWith } from "../support/tools.ts";

const { npm, pnpm, pip, uv, cargo } = MANAGERS;

const RELEASES = [
  { name: "fw-top", version: "1.0.0", deps: { "fw-leaf": "1.0.0" } },
  { name: "fw-leaf", version: "1.0.0" },
  { name: "fw-leaf", version: "1.1.0" },
  { name: "fw-fails", version: "1.0.0", scripts: { install: "exit 7" } },
];
const setUp = async (manager, registry) => listAsMalware(await manager.setUp(registry), "fw-leaf", "1.1.0");
const NEEDS_HIDDEN = { name: "a", version: "1.0.0", dependencies: { "fw-top": "1", "fw-leaf": "^1.1.0" } };

for (const [where, manager, files, command] of [
  ["package.json", npm, { "package.json": NEEDS_HIDDEN }, "npm install"],
  ["a workspace's member", npm, { "package.json": { workspaces: ["p/*"] }, "p/a/package.json": NEEDS_HIDDEN }, "npm i"],
  [
    "pyproject.toml",
    uv,
    { "pyproject.toml": '[project]\nname = "a"\nversion = "1"\ndependencies = ["fw-leaf>=1.1"]\n' },
    "uv run python -V",
  ],
  ["a requirements file", uv, { "r.txt": "fw-leaf>=1.1  # why\n" }, "uv run --with-requirements r.txt python -V"],
  [
    "Cargo.toml",
    cargo,
    { "Cargo.toml": '[package]\nname = "a"\n[dependencies]\nfw-leaf = { version = "1.1" }\n' },
    "cargo test",
  ],
]) {
  testWith(manager.needs, `a range in ${where} that only a hidden version meets exits 126`, async () => {
    using registry = await startRegistry(RELEASES);
    const ran = await firewalled((await setUp(manager, registry)).write(files), command.split(" "));
    expect(ran).toMatchObject({ code: 126, stderr: expect.stringContaining("no other version would do") });
  });
}

testWith(pnpm.needs, "with a warm store, an install that fails for another reason keeps its exit code", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = await setUp(pnpm, registry);
  await machine.must(pnpm.add("fw-leaf", "1.0.0"));
  machine.write({ "b/package.json": { dependencies: { "fw-leaf": "^1.0.0", "fw-fails": "^9" } } });
  expect((await firewalled(machine, ["pnpm", "--dir", "b", "install"])).code).toBe(1);
});

testWith(pnpm.needs, "a range of a release that was not taken is not blamed for a runner's own failure", async () => {
  using registry = await startRegistry([
    ...RELEASES,
    { name: "fw-tool", version: "1.0.0", deps: { "fw-leaf": "=1.1.0" } },
    { name: "fw-tool", version: "2.0.0", deps: { "fw-leaf": "=1.0.0" } },
  ]);
  const machine = await setUp(pnpm, registry);
  await machine.must(pnpm.add("fw-tool"));
  const run = (spec) => firewalled(machine, ["pnpm", "--package", spec, "dlx", "node", "-e", "process.exit(3)"]);
  expect(await run("fw-tool")).toMatchObject({ code: 3, report: { hidden: [{ name: "fw-leaf" }] } });
  expect((await run("fw-tool@1")).code).toBe(126);
});

testWith(uv.needs, "uv finds what it has cached without a network, with or without the firewall", async () => {
  for (const warm of [(machine, argv) => firewalled(machine, argv), (machine, argv) => machine.must(argv)]) {
    using registry = await startRegistry(RELEASES);
    const machine = await uv.setUp(registry);
    await warm(machine, uv.add("fw-top"));
    await warm(machine, uv.run("fw-top"));
    await uv.removeInstalled(machine);
    registry.forget();
    expect(await firewalled(machine, uv.install)).toMatchObject({ code: 0 });
    expect(await firewalled(machine, ["uvx", "--offline", "fw-top"])).toMatchObject({ code: 0 });
    expect(registry.requests).toEqual([]);
  }
});

testWith(npm.needs, "offline options are no way around a lockfile that was checked", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = await npm.setUp(registry);
  await machine.must(npm.add("fw-top"));
  const ran = await firewalled(machine, ["npm", "ci", "--prefer-offline"]);
  expect(ran).toMatchObject({ code: 0, report: { warnings: [] } });
});

testWith(pip.needs, "--trusted-host counts in a requirements file, if the command names that", async () => {
  using registry = await startRegistry(RELEASES);
  const machine = (await setUp(pip, registry)).write({ "requirements.txt": "--trusted-host localhost\nfw-top\n" });
  delete machine.env.PIP_CERT;
  expect((await firewalled(machine, pip.add("fw-top"))).stderr).toContain("its certificate is not trusted");
  expect(await firewalled(machine, ["pip", "install", "-r", "requirements.txt"])).toMatchObject({ code: 0 });
  expect(pip.installed(machine, "fw-leaf")).toBe("1.0.0");
});

for (const [how, file, text] of [
  ["a pip.conf with bare CRs", "~/.pip/pip.conf", "[global]\rextra-index-url = URL\r"],
  ["a continued line", "r.txt", "--extra-index-url \\\r\n  URL\r\nfw-top\r\n"],
  ["the second option on a line", "r.txt", "--pre --extra-index-url URL\nfw-top\n"],
]) {
  testWith(pip.needs, `an index is found in ${how}`, async () => {
    using empty = await startRegistry([]);
    using registry = await startRegistry(RELEASES, { authority: empty.authority });
    const machine = (await setUp(pip, empty)).write({
      "~/.config/pip/pip.conf": `[global]\nindex-url = ${empty.pypi}\ndisable-pip-version-check = true\n`,
      "r.txt": "fw-top\n",
      [file]: text.replace("URL", registry.pypi),
    });
    expect(await firewalled(machine, ["pip", "install", "-r", "r.txt"])).toMatchObject({ code: 0 });
    expect(pip.installed(machine, "fw-leaf")).toBe("1.0.0");
  });
}

test("a settings file that cannot be read is named, and not quoted", async () => {
  const machine = guarded().write({ ".npmrc": "_authToken=planted\n\0", "uv.toml": "[" });
  const { code, stderr, report } = await firewalled(machine, ["npm", "install", "a"]);
  expect([code, report.warnings]).toEqual([0, [expect.stringContaining("/.npmrc could not be read")]]);
  expect(stderr).not.toContain("planted");
});

/** Asks for each URL as axios does: in plain HTTP, whatever its scheme. Prints the status and the body, or the error. */
const FORWARDING = `const proxy = new URL(process.env.HTTPS_PROXY);
const headers = { accept: "application/json", "proxy-authorization": "Basic " + btoa(proxy.username + ":" + proxy.password) };
require("node:http").get({ host: proxy.hostname, port: proxy.port, path: process.argv[2], headers }, (response) => {
  process.stdout.write(response.statusCode + " ");
  response.pipe(process.stdout);
}).on("error", () => console.log("broken"));`;

testWith(
  npm.needs,
  "a program that leaves TLS to its proxy is served, with certificates and packages checked",
  async () => {
    using registry = await startRegistry(RELEASES, {
      fault: ({ url }) =>
        url.endsWith("/events")
          ? new Response("{}\n{}", { headers: { "content-type": "application/json" } })
          : undefined,
    });
    using other = serve(() => new Response("hello"), await registry.authority.issue("DNS:localhost"));
    using misnamed = serve(() => new Response("hello"), await registry.authority.issue("DNS:elsewhere.invalid"));
    const machine = (await setUp(npm, registry)).write({ "get.js": FORWARDING });
    const get = (url) => firewalled(machine, ["node", "get.js", url], "--firewall");
    expect(await get(other.url())).toMatchObject({
      stdout: "200 hello",
      report: { unopened_hosts: [`localhost:${other.port}`] },
    });
    expect((await get(misnamed.url())).stdout).toBe("broken\n");
    expect((await get(`${registry.npm}fw-leaf/-/fw-leaf-1.1.0.tgz`)).stdout).toStartWith("403 ");
    // Another API on the registry's host need not speak valid JSON.
    expect((await get(`${registry.origin}/api/events`)).stdout).toBe("200 {}\n{}");
    // A script that waits for its server must not take the proxy's answer for that server's.
    expect((await get(`http://localhost:${closedPort()}/`)).stdout).toBe("broken\n");
  },
);

function closedPort() {
  using server = serve(() => new Response());
  return server.port;
}

test("a runner's program reaches this machine's servers directly, unless a registry is among them", async () => {
  const machine = guarded().write({ "~/bin/npm": '#!/bin/sh\necho "$NO_PROXY"\n' });
  const exceptions = async (args) => (await machine.hermes(`guard -- npm ${args}`)).stdout.trim();
  expect(await exceptions("exec fw-top")).toBe("localhost,127.0.0.1,::1");
  expect(await exceptions("install fw-top")).toBe("");
  machine.write({ ".npmrc": "@corp:registry=http://127.0.0.1:4873/" });
  expect(await exceptions("exec fw-top")).toBe("");
});
