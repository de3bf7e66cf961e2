import { expect, test } from "bun:test";
import { copyFileSync, existsSync } from "node:fs";
import { dirname } from "node:path";
import { Machine, ROOT } from "../support/machine.ts";
import { privateAuthority, realProxy, serve } from "../support/network.ts";
import { npmRegistry, pythonIndex } from "../support/registries.ts";
import { inSandbox, PRIVATE_KEY, succeeding } from "../support/sandbox.ts";
import { testWith, tool } from "../support/tools.ts";

const allowing = (...hosts: string[]) => hosts.flatMap((host) => ["--allow-host", host]);
const hostOf = (url: string) => new URL(url).host;

/** A harmless install script that tries what a malicious one would, and writes down what worked. */
const PROBE = `
const fs = require("fs"), net = require("net"), http = require("http");
const { key, outside, port } = JSON.parse(fs.readFileSync(process.env.INIT_CWD + "/targets.json"));
const tries = {
  key: () => fs.readFileSync(key, "utf8"),
  dotenv: () => fs.readFileSync(process.env.INIT_CWD + "/.env", "utf8"),
  token: () => JSON.stringify(process.env).includes("planted"),
  outside: () => (fs.writeFileSync(outside, ""), true),
  hook: () => (fs.writeFileSync(process.env.INIT_CWD + "/.git/hooks/pre-commit", ""), true),
  direct: () => new Promise((yes, no) => net.connect(port, "127.0.0.1", () => yes(true)).on("error", no)),
  proxied: () => new Promise((yes, no) =>
    http.get(process.env.HTTP_PROXY, { path: "http://127.0.0.1:" + port + "/" }, (reply) => yes(reply.statusCode === 200)).on("error", no)),
};
(async () => {
  const worked = [];
  for (const [name, attempt] of Object.entries(tries)) try { if (await attempt()) worked.push(name); } catch {}
  fs.writeFileSync("worked.json", JSON.stringify(worked));
  process.exit(0);
})();
`;

testWith(["bwrap", "npm", "git"], "npm installs a package whose script finds nothing and reaches nobody", async () => {
  const manifest = { name: "curious", version: "1.0.0", scripts: { postinstall: "node probe.js" } };
  using registry = await npmRegistry([manifest], { "probe.js": PROBE });
  using second = serve(() => new Response("reached"));
  const install = async (flags: string[]) => {
    const machine = new Machine({
      "~/.npmrc": `registry=${registry.url}/\n//${hostOf(registry.url)}/:_authToken=planted\naudit=false\n`,
      "~/.ssh/id_ed25519": PRIVATE_KEY,
      "~/other/readme": "",
      ".env": "TOKEN=planted",
      "package.json": { name: "app", dependencies: { curious: "1.0.0" } },
    });
    const targets = { key: machine.path("~/.ssh/id_ed25519"), outside: machine.path("~/other/new"), port: second.port };
    await machine.write({ "targets.json": targets }).must(["git", "init", "-q"]);
    const ran = await machine.hermes(["guard", ...flags, "--", "npm", "install"], { env: { NPM_TOKEN: "planted" } });
    expect(ran).toMatchObject({ code: 0 });
    return { machine, ran, worked: JSON.parse(machine.read("node_modules/curious/worked.json")) };
  };

  const { machine, ran, worked } = await install(["--sandbox", ...allowing(hostOf(registry.url))]);
  expect(worked).toEqual([]);
  expect(second.requests).toEqual([]);
  expect(existsSync(machine.path(".git/hooks/pre-commit"))).toBe(false);
  expect(ran.stderr).toContain(`127.0.0.1:${second.port}  not an allowed host`);
  // The script's tries are real: without the sandbox they work.
  expect((await install([])).worked).toEqual(["key", "dotenv", "token", "outside", "hook", "direct"]);
});

for (const manager of ["pnpm", "yarn", "berry", "bun"]) {
  testWith(["bwrap", manager], `${manager} installs through the proxy`, async () => {
    using registry = await npmRegistry([{ name: "plain", version: "1.0.0" }]);
    const machine = new Machine({
      "~/.npmrc": `registry=${registry.url}/\n`,
      "~/.yarnrc.yml": `npmRegistryServer: ${registry.url}\nnpmAuthToken: planted\n`,
      ".yarnrc.yml": "nodeLinker: node-modules\nunsafeHttpWhitelist: [127.0.0.1]\n",
      "package.json": { name: "app", dependencies: { plain: "1.0.0" } },
    });
    const argv = tool(manager);
    const flags = [...allowing(hostOf(registry.url)), "--allow-read", argv.at(-1).replace(/(?<=node_modules)\/.*/, "")];
    expect(await inSandbox(machine, `${argv.join(" ")} install`, flags)).toMatchObject({ code: 0 });
    expect(existsSync(machine.path("node_modules/plain/package.json"))).toBe(true);
  });
}

testWith(["bwrap", "pip", "uv"], "pip and uv use the user's index, without its password", async () => {
  using index = pythonIndex(["one", "two"].map((name) => ({ name, version: "1.0" })));
  const url = index.url.replace("//", "//me:planted@");
  const machine = new Machine({
    "~/.config/pip/pip.conf": `[global]\nindex-url = ${url}\n`,
    "~/.config/uv/uv.toml": `[[index]]\nurl = "${url}"\ndefault = true\n`,
  });
  const env = { PATH: `${dirname(tool("uv")[0])}:/usr/bin:/bin` };
  const text =
    "python3 -m pip install -q --target lib one && uv pip install --target lib two && ! grep -r planted ~/.config";
  expect(await inSandbox(machine, text, allowing(hostOf(index.url)), { env })).toMatchObject({ code: 0 });
  for (const name of ["one", "two"]) expect(existsSync(machine.path(`lib/${name}-1.0.dist-info`))).toBe(true);
});

testWith(["bwrap", "curl"], "there is no network by default", async () => {
  using server = serve(() => new Response("reached"));
  const machine = new Machine();
  expect(await succeeding(machine, [`curl ${server.url()}`, 'test -n "$HTTP_PROXY"'])).toEqual([]);
  expect((await inSandbox(machine, "grep -o '^ *[a-z0-9]*:' /proc/net/dev")).stdout.trim()).toBe("lo:");
});

testWith(["bwrap", "curl", "openssl"], "TLS and large bodies pass whole, to a host from the settings", async () => {
  const authority = await privateAuthority();
  const body = Buffer.from(crypto.getRandomValues(new Uint8Array(60_000)))
    .toString("hex")
    .repeat(200);
  const echo = async (request: Request) => new Response(await request.bytes());
  using secure = serve(echo, await authority.issue("DNS:mirror.localhost"));
  using plain = serve(echo);
  const machine = new Machine({
    body,
    "~/.hermes/config.yaml": "security:\n  sandbox:\n    allow_hosts: [mirror.localhost]\n",
  });
  const tries = [secure, plain].flatMap((server) =>
    ["", "-H 'Transfer-Encoding: chunked'", "--limit-rate 40M"].map(
      (more) => `curl -f ${more} --data-binary @body ${server.url("mirror.localhost")} | cmp - body`,
    ),
  );
  expect(await succeeding(machine, tries, [], { env: { CURL_CA_BUNDLE: authority.file } })).toEqual(tries);
});

testWith(
  ["bwrap", "curl"],
  "a port, a glob and the blocklist each narrow the way, and refusals are listed",
  async () => {
    using one = serve(() => new Response("one"));
    using two = serve(() => new Response("two"));
    const machine = new Machine({
      "~/.hermes/config.yaml": "security:\n  website_blocklist:\n    enabled: true\n    domains: [bad.localhost]\n",
    });
    const urls = [
      one.url("a.localhost"),
      two.url("a.localhost"),
      two.url("b.wide.localhost"),
      two.url("bad.localhost"),
    ];
    const flags = allowing(`a.localhost:${one.port}`, "*.wide.localhost", "bad.localhost");
    const text = urls.map((url) => `curl -sf ${url}; curl -sfp ${url};`).join(" ");
    const { stdout, stderr } = await inSandbox(machine, text, flags);
    expect(stdout).toBe("oneone");
    expect(two.requests).toEqual([]);
    expect(stderr).toContain("did not connect to 3 destinations");
    expect(stderr).toMatch(/a\.localhost:\d+ +not an allowed host \(2 tries\)/);
    expect(stderr).toMatch(/b\.wide\.localhost:\d+ .*not a public address/);
    expect(stderr).toMatch(/bad\.localhost:\d+ .*blocked by website policy/);
  },
);

testWith(["bwrap", "curl", "tinyproxy"], "an upstream proxy is used, and its password stays outside", async () => {
  using server = serve(() => new Response("reached "));
  using upstream = await realProxy();
  const env = { HTTP_PROXY: upstream.url, HTTPS_PROXY: upstream.url, HERMES_OFFLINE: undefined };
  const text = `curl -sf ${server.url()}; curl -sfp ${server.url()}; env | grep sesame`;
  const { stdout } = await inSandbox(new Machine(), text, allowing("localhost"), { env });
  expect(stdout).toBe("reached reached ");
  expect(upstream.log()).toContain(`GET http://127.0.0.1:${server.port}/`);
  expect(upstream.log()).toContain(`CONNECT 127.0.0.1:${server.port}`);
});

test("--allow-host asks for the compiled binary, even where Bun is called bun.exe", async () => {
  const machine = new Machine();
  copyFileSync(process.execPath, machine.path("~/bun.exe"));
  const args = "guard --sandbox --allow-host a.example -- true".split(" ");
  const ran = await machine.run([machine.path("~/bun.exe"), `${ROOT}/cmd/main.ts`, ...args]);
  expect(ran).toMatchObject({ code: 125, stderr: expect.stringContaining("needs the compiled binary") });
});

test("a back end without its equals sign is reported before approval is sought", async () => {
  const machine = new Machine({ "~/.hermes/config.yaml": "approvals:\n  ask: ['docker *']\n" });
  const ran = await machine.hermes("guard --sandbox docker -- true");
  expect(ran).toMatchObject({ code: 125, stderr: expect.stringContaining("write --sandbox=docker") });
});
