// Private registries, a company's proxy and certificates, and what passes the firewall untouched.
import { expect } from "bun:test";
import { firewalled, listAsMalware } from "../support/firewall.ts";
import { MANAGERS } from "../support/managers.ts";
import { privateAuthority, realProxy, serve } from "../support/network.ts";
import { startRegistry } from "../support/registry.ts";
import { testWith, tool } from "../support/tools.ts";

const { npm, berry, bun, pip, uv, cargo } = MANAGERS;

const RELEASES = [
  { name: "fw-top", version: "1.0.0", deps: { "fw-leaf": "1.0.0" } },
  { name: "fw-leaf", version: "1.0.0" },
  { name: "fw-leaf", version: "1.1.0" },
];
const setUp = async (manager, registry, options?) =>
  listAsMalware(await manager.setUp(registry, options), "fw-leaf", "1.1.0");
const append = (machine, name, text) => machine.write({ [name]: `${machine.read(name)}${text}\n` });
const FILTERED = { code: 0, report: { hidden: [{ name: "fw-leaf", version: "1.1.0" }], warnings: [] } };

testWith(npm.needs, "a project's scoped registry gets its token, which reaches no output or log", async () => {
  using main = await startRegistry([]);
  const scoped = RELEASES.map((each) => ({
    ...each,
    name: `@corp/${each.name}`,
    deps: each.deps && { "@corp/fw-leaf": "1.0.0" },
  }));
  using corp = await startRegistry(scoped, { token: "planted-token", authority: main.authority, redirect: true });
  const machine = listAsMalware(await npm.setUp(main), "@corp/fw-leaf", "1.1.0");
  machine.write({
    ".npmrc": `@corp:registry=${corp.npm}\n${corp.npm.slice("https:".length)}:_authToken=\${CORP_TOKEN}\n`,
  });
  machine.env.CORP_TOKEN = "planted-token";
  const ran = await firewalled(machine, npm.add("@corp/fw-top"), "--min-age", "1h");
  expect([ran.code, npm.installed(machine, "@corp/fw-leaf")]).toEqual([0, "1.0.0"]);
  expect(JSON.stringify(ran)).not.toContain("planted");
  expect((await machine.run(["grep", "-r", "planted", machine.path("~/.hermes")])).stdout).toBe("");
});

testWith(
  [...npm.needs, ...pip.needs],
  "a registry is found in an option, an assignment, a requirements file and hermes' list",
  async () => {
    using unused = await startRegistry([]);
    using registry = await startRegistry(RELEASES, { authority: unused.authority });
    const ways = [
      [npm, {}, [...npm.add("fw-top"), "--registry", registry.npm]],
      [npm, {}, ["env", `npm_config_registry=${registry.npm}`, ...npm.add("fw-top")]],
      [
        pip,
        { "a.txt": "-r b.txt\nfw-top\n", "b.txt": `--index-url ${registry.pypi}\n` },
        ["pip", "install", "-r", "a.txt"],
      ],
      [
        npm,
        {
          "go.sh": `npm i fw-top --registry ${registry.npm}`,
          "~/.hermes/config.yaml": `security: {firewall: {registries: ["${new URL(registry.origin).host}"]}}`,
        },
        ["sh", "go.sh"],
      ],
    ];
    for (const [manager, files, argv] of ways)
      expect(await firewalled((await setUp(manager, unused)).write(files), argv, "--firewall")).toMatchObject(FILTERED);
  },
);

for (const [manager, configure] of [
  [npm, (machine, url) => append(machine, "~/.npmrc", `https-proxy=${url}`)],
  [berry, (machine, url) => append(machine, "~/.yarnrc.yml", `httpsProxy: "${url}"`)],
  [pip, (machine, url) => append(machine, "~/.config/pip/pip.conf", `proxy = ${url}`)],
  [uv, (machine, url) => Object.assign(machine.env, { HTTPS_PROXY: url })],
  [cargo, (machine, url) => append(machine, "~/.cargo/config.toml", `[http]\nproxy = "${url}"`)],
]) {
  testWith([...manager.needs, "tinyproxy"], `${manager.name}: requests go on through the company's proxy`, async () => {
    using registry = await startRegistry(RELEASES);
    using proxy = await realProxy();
    const machine = await setUp(manager, registry);
    configure(machine, proxy.url);
    expect(await firewalled(machine, manager.add("fw-top"))).toMatchObject(FILTERED);
    expect(proxy.log()).toContain(`CONNECT ${new URL(registry.origin).host}`);
  });
}

testWith([...npm.needs, "tinyproxy"], "NO_PROXY skips the company's proxy, but not the firewall", async () => {
  using registry = await startRegistry(RELEASES);
  using proxy = await realProxy();
  const machine = await setUp(npm, registry);
  Object.assign(machine.env, { HTTPS_PROXY: proxy.url, NO_PROXY: "localhost", NPM_CONFIG_NOPROXY: "localhost" });
  expect(await firewalled(machine, npm.add("fw-top"))).toMatchObject(FILTERED);
  expect(proxy.log()).not.toContain(new URL(registry.origin).host);
});

testWith([...npm.needs, ...pip.needs], "a registry's certificate is verified as the manager would", async () => {
  using registry = await startRegistry(RELEASES);
  const other = await privateAuthority();
  const machine = await setUp(npm, registry);
  // The manager's own list replaces the one that would have passed.
  append(machine, "~/.npmrc", `cafile=${other.file}`);
  const refused = await firewalled(machine, npm.add("fw-top"));
  expect([refused.code, registry.requests]).toEqual([1, []]);
  expect(refused.stderr).toContain("its certificate is not trusted");
  expect(await firewalled(machine, [...npm.add("fw-top"), `--cafile=${registry.authority.file}`])).toMatchObject(
    FILTERED,
  );

  const lax = await setUp(npm, registry);
  delete lax.env.NODE_EXTRA_CA_CERTS;
  expect(await firewalled(append(lax, "~/.npmrc", "strict-ssl=false"), npm.add("fw-top"))).toMatchObject(FILTERED);

  const python = await setUp(pip, registry);
  delete python.env.PIP_CERT;
  expect((await firewalled(python, pip.add("fw-top"))).code).toBe(1);
  expect(await firewalled(python, [...pip.add("fw-top"), "--trusted-host", "localhost"])).toMatchObject(FILTERED);
});

testWith(npm.needs, "the manager's client certificate is presented", async () => {
  using registry = await startRegistry(RELEASES, { clientCertificate: true });
  const machine = (await setUp(npm, registry)).write({ "~/cert": registry.client.cert, "~/key": registry.client.key });
  const prefix = registry.npm.slice("https:".length);
  append(
    machine,
    "~/.npmrc",
    `${prefix}:certfile=${machine.path("~/cert")}\n${prefix}:keyfile=${machine.path("~/key")}`,
  );
  expect(await firewalled(machine, npm.add("fw-top"))).toMatchObject(FILTERED);
});

for (const manager of [npm, berry, MANAGERS.pnpm, uv]) {
  testWith(manager.needs, `${manager.name}: a registry on plain HTTP is filtered`, async () => {
    using registry = await startRegistry(RELEASES, { plain: true, npmAtRoot: true });
    expect(await firewalled(await setUp(manager, registry), manager.add("fw-top"))).toMatchObject(FILTERED);
  });
}

testWith([...npm.needs, "curl"], "publishing, audits and other hosts pass untouched", async () => {
  using registry = await startRegistry(RELEASES, { token: "planted-token" });
  const own = await privateAuthority();
  using other = serve(() => new Response("download"), await own.issue("DNS:localhost"));
  const machine = await setUp(npm, registry);
  const text = `npm i fw-top --audit && npm publish && curl -sS --cacert ${own.file} ${other.url()}`;
  const ran = await firewalled(machine, ["sh", "-c", text]);
  expect(ran).toMatchObject({ code: 0, report: { unopened_hosts: [`localhost:${other.port}`] } });
  expect(ran.stdout).toEndWith("download");
  expect(JSON.parse(registry.uploads[0].body).versions["1.0.0"].name).toBe("project");
  expect(registry.requests.find(({ method }) => method === "POST")).toMatchObject({ status: 200 });
});

testWith(
  [...npm.needs, "curl", "openssl"],
  "the proxy wants its password, and the run leaves no key and no file",
  async () => {
    using registry = await startRegistry(RELEASES);
    const machine = await setUp(npm, registry);
    const curl = `${tool("curl")} -s -o /dev/null -w '%{http_connect} %{http_code}\\n'`;
    machine.write({
      "probe.sh": `${curl} --cacert "$NODE_EXTRA_CA_CERTS" ${registry.npm}fw-top
      ${curl} -x "http://\${HTTPS_PROXY#*@}" ${registry.npm}fw-top
      ${curl} -x "http://hermes:guess@\${HTTPS_PROXY#*@}" ${registry.npm}fw-top
      ${curl} --cacert "$NODE_EXTRA_CA_CERTS" -H 'Host: other.localhost' ${registry.npm}fw-top
      folder=$(dirname "$(dirname "$SSL_CERT_FILE")"); grep -rl 'PRIVATE KEY' "$folder"; echo "$folder"`,
    });
    const lines = (await firewalled(machine, ["sh", "probe.sh"], "--firewall")).stdout.trim().split("\n");
    expect(lines).toEqual(["200 200", "407 000", "407 000", "200 421", expect.stringContaining("hermes-firewall-")]);
    expect((await machine.run(["test", "-e", lines[4]])).code).toBe(1);
  },
);

for (const [manager, file, setting, words, named] of [
  [
    berry,
    "~/.yarnrc.yml",
    'networkSettings: {localhost: {httpsProxy: ""}}',
    [],
    "its setting networkSettings.localhost.httpsProxy lets yarn go around",
  ],
  [uv, "pyproject.toml", '[tool.uv]\nno-proxy = ["localhost"]', [], "its setting no-proxy lets uv go around"],
  [
    npm,
    "~/.npmrc",
    "",
    ["env", "npm_config_noproxy=localhost"],
    "the command's own npm_config_noproxy lets npm go around",
  ],
  [
    npm,
    "~/.npmrc",
    "noproxy=localhost\nproxy=socks5://127.0.0.1:1",
    [],
    "the firewall is off for this run: npm uses a SOCKS proxy",
  ],
]) {
  testWith(manager.needs, `a way around is named: ${named}`, async () => {
    using registry = await startRegistry(RELEASES);
    const machine = append(await manager.setUp(registry), file, setting);
    const ran = await firewalled(machine, [...words, ...manager.add("fw-top")]);
    expect(ran).toMatchObject({ code: 0, stderr: expect.stringContaining(`warning: ${named}`) });
  });
}

testWith(
  bun.needs,
  "where Bun cannot be made to trust the firewall, that is said, and --firewall runs nothing",
  async () => {
    using registry = await startRegistry(RELEASES);
    const machine = await bun.setUp(registry, { trust: "setting" });
    const argv = ["sh", "-c", "bun add fw-top"];
    expect(await firewalled(machine, argv, "--firewall")).toMatchObject({ code: 125, stdout: "" });
    const ran = await firewalled(machine, argv);
    expect(ran).toMatchObject({ code: 0, report: { active: false } });
    expect(ran.stderr).toContain("the firewall is off for this run: its setting cafile would make bun reject");
  },
);
