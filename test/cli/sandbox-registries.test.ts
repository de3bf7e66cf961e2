// An install in a sandbox, with no flag: what it reaches, and where its tokens go.
import { expect } from "bun:test";
import { firewalled, listAsMalware } from "../support/firewall.ts";
import { MANAGERS } from "../support/managers.ts";
import { startRegistry } from "../support/registry.ts";
import { inSandbox, sandboxFor } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";

const TOKEN = "planted-for-the-registry";
const RELEASES = [
  { name: "sb-leaf", version: "1.0.0" },
  { name: "sb-leaf", version: "1.1.0" },
];
const { npm, berry, yarn, bun, pip, uv, cargo } = MANAGERS;
/** A `cafile` in the system's npmrc, which a sandbox sees, would outrank a variable. */
const BY_SETTING = { trust: "setting" } as const;
const keyOf = (url: string) => url.replace(/^https?:/, "");
const lastLine = (text: string) => text.trimEnd().split("\n").at(-1);
const signed = (registry) => registry.requests.filter(({ headers }) => headers.authorization);

for (const name of ["npm", "pnpm", "pnpm8", "yarn", "berry", "bun", "pip", "uv", "cargo"]) {
  const manager = MANAGERS[name];
  testWith(
    ["bwrap", ...manager.needs],
    `${name} installs from a private registry, and never has its token`,
    async () => {
      using registry = await startRegistry(RELEASES, { token: TOKEN });
      const machine = listAsMalware(await manager.setUp(registry), "sb-leaf", "1.1.0");
      const search = `! { env; cat /proc/*/environ; grep -rs '' ~ /tmp/hermes-* --exclude-dir=.venv; } | grep -a "planted-for"-the`;
      const text = `${manager.add("sb-leaf").join(" ")} && ${name === "cargo" ? "cargo fetch &&" : ""} ${search}`;
      const ran = await inSandbox(machine, text, sandboxFor(machine));
      expect(ran).toMatchObject({ code: 0, stderr: expect.stringContaining("hid 1 version") });
      expect(registry.fetched("sb-leaf", "1.0.0")).toBe(true);
      expect(registry.fetched("sb-leaf", "1.1.0")).toBe(false);
    },
  );
}

const base64 = (text: string) => Buffer.from(text).toString("base64");
const VARIABLE = "${MY_TOKEN}";
const PLACES = {
  "_auth in .npmrc": [
    npm,
    (r) => ({ "~/.npmrc": `registry=${r.npm}\n${keyOf(r.npm)}:_auth=${base64(`me:${TOKEN}`)}` }),
  ],
  "a name and a password in .npmrc": [
    npm,
    (r) => ({
      "~/.npmrc": `registry=${r.npm}\r\n${keyOf(r.npm)}:username=me\r\n${keyOf(r.npm)}:_password="${base64(TOKEN)}"\r\n`,
    }),
  ],
  "a variable in the project's .npmrc, for the user's registry": [
    yarn,
    (r) => ({ ".npmrc": `${keyOf(r.npm)}:_authToken=${VARIABLE}\n` }),
  ],
  "a variable in the project's .yarnrc.yml": [
    berry,
    () => ({ ".yarnrc.yml": `npmAuthToken: "${VARIABLE}"\nnpmAlwaysAuth: true\n` }),
  ],
  "a table in .bunfig.toml": [
    bun,
    (r) => ({ "~/.npmrc": "", "~/.bunfig.toml": `[install]\nregistry = { url = "${r.npm}", token = "$MY_TOKEN" }\n` }),
  ],
  ".netrc": [pip, () => ({ "~/.netrc": `# mine\nmachine localhost\n  login me\n  password "${TOKEN}"\n` })],
  "uv's variables": [
    uv,
    (r) => ({ "~/.config/uv/uv.toml": `[[index]]\nname = "my-index"\nurl = "${r.pypi}"\ndefault = true\n` }),
  ],
  "Cargo's variable": [cargo, () => ({})],
};
for (const [place, [manager, files]] of Object.entries(PLACES)) {
  testWith(["bwrap", ...manager.needs], `a login is found in ${place}`, async () => {
    using registry = await startRegistry(RELEASES, { token: TOKEN });
    const machine = (await manager.setUp(registry, { token: "" })).write(files(registry));
    for (const name of ["MY_TOKEN", "UV_INDEX_MY_INDEX_PASSWORD", "CARGO_REGISTRIES_COMPANY_TOKEN"])
      machine.env[name] = TOKEN;
    const text = `${manager.add("sb-leaf").join(" ")} && ! env | grep planted`;
    expect(await inSandbox(machine, text, sandboxFor(machine))).toMatchObject({ code: 0 });
  });
}

testWith(
  ["bwrap", "curl", ...npm.needs],
  "only a read of a package carries the token, and none comes back",
  async () => {
    const fault = (request: Request) => {
      const sent = request.headers.get("authorization") ?? "";
      if (request.url.includes("in-body")) return new Response(`{"versions": {}, "sent": "${sent}"}`);
      if (request.url.endsWith("/auth/team")) return new Response("_authToken=planted-anew");
      if (request.url.includes("in-error")) return new Response(sent, { status: 500 });
      if (request.url.includes("in-header")) return new Response("{}", { headers: { etag: sent } });
      if (request.url.includes("in-cookie")) return new Response("{}", { headers: { "set-cookie": "id=planted" } });
    };
    using registry = await startRegistry(RELEASES, { token: TOKEN, fault });
    const machine = await npm.setUp(registry, BY_SETTING);
    machine.write({ "~/.npmrc": machine.read("~/.npmrc").replace("/npm/:_auth", "/:_auth") });
    machine.write({ ".npmrc": `@a:registry=${registry.origin}/api/\n@b:registry=${registry.npm}-/npm/v1/\n` });
    const echoes = ["auth/team", "in-body", "in-error", "in-header", "in-cookie", "in-body/-/in-body-1.0.0.tgz"];
    const others = ["-/whoami", "-/npm/v1/tokens", "-/npm/v1/user", "_session", "a/..%2f-/whoami", "../api/user"];
    const text = [
      ...[...echoes, ...others].map((path) => `curl -si ${registry.npm}${path}`),
      ...["PUT", "DELETE", "POST"].map((method) => `curl -s -X ${method} -d x ${registry.npm}sb-leaf`),
      "exit 1",
    ];
    const { stdout, stderr } = await inSandbox(machine, text.join("; "), [...sandboxFor(machine), "--firewall"]);
    expect(stdout + stderr).not.toContain("planted");
    expect(signed(registry).map(({ path }) => path)).toEqual(echoes.map((path) => `/npm/${path}`));
    expect(registry.requests.map(({ method }) => method)).toEqual([...echoes, ...others].map(() => "GET"));
    expect(lastLine(stderr)).toContain("only reads from");
  },
);

testWith(["bwrap", ...npm.needs], "npm installs from a registry that has an address for a name", async () => {
  using registry = await startRegistry(RELEASES, { token: TOKEN });
  const machine = await npm.setUp(registry, BY_SETTING);
  machine.write({ "~/.npmrc": machine.read("~/.npmrc").replaceAll("//localhost:", "//127.0.0.1:") });
  const ran = await inSandbox(machine, "npm install sb-leaf --package-lock-only", sandboxFor(machine));
  expect(ran).toMatchObject({ code: 0 });
  expect(machine.read("package-lock.json")).toContain("sb-leaf");
});

testWith(["bwrap", "git", ...npm.needs], "a workspace's member installs with the root's tracked .npmrc", async () => {
  using registry = await startRegistry(RELEASES, { token: TOKEN });
  const machine = await npm.setUp(registry, { ...BY_SETTING, token: "" });
  const npmrc = (token: string) => `registry=${registry.npm}\n${keyOf(registry.npm)}:_authToken=${token}\n`;
  machine.write({
    "package.json": { name: "root", workspaces: ["app"] },
    "app/package.json": { name: "app", version: "1.0.0" },
    ".npmrc": npmrc(VARIABLE),
  });
  await machine.must(["sh", "-c", "git init -q && git add -A"]);
  for (const [token, MY_TOKEN] of [[VARIABLE, TOKEN], [TOKEN]]) {
    machine.write({ ".npmrc": npmrc(token) });
    registry.forget();
    const text =
      "npm install sb-leaf@latest && git add -A && ! { env; git show :.npmrc; cat ../.npmrc; } | grep plante[d]-";
    const ran = await inSandbox(machine, text, sandboxFor(machine), { cwd: "app", env: { MY_TOKEN } });
    expect(ran).toMatchObject({ code: 0 });
    expect(signed(registry).length).toBeGreaterThan(0);
  }
});

testWith(["bwrap", ...npm.needs], "a file is followed to another origin, without the token", async () => {
  using registry = await startRegistry(RELEASES, { token: TOKEN, redirect: true, filesElsewhere: true });
  const machine = await npm.setUp(registry, BY_SETTING);
  expect(await firewalled(machine, npm.add("sb-leaf"), ...sandboxFor(machine))).toMatchObject({ code: 0 });
  const elsewhere = registry.requests.filter(({ origin }) => origin === registry.filesOrigin);
  expect(elsewhere.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

testWith(["bwrap", ...npm.needs], "a registry that only the project names gets nothing of the user's", async () => {
  using own = await startRegistry(RELEASES, { token: TOKEN });
  using other = await startRegistry(RELEASES, { token: TOKEN, authority: own.authority });
  const machine = await npm.setUp(own, BY_SETTING);
  machine.env.MY_TOKEN = TOKEN;
  machine.write({ ".npmrc": `registry=${other.npm}\n${keyOf(other.npm)}:_authToken=${VARIABLE}\n` });
  const install = (...flags: string[]) => firewalled(machine, npm.add("sb-leaf"), ...sandboxFor(machine), ...flags);
  const { host } = new URL(other.origin);

  expect(lastLine((await install()).stderr)).toEndWith(`add --allow-host ${host}`);
  expect(other.requests).toEqual([]);
  expect(lastLine((await install("--allow-host", host)).stderr)).toEndWith("security.firewall.registries");
  expect(other.requests.length).toBeGreaterThan(0);
  expect(JSON.stringify(other.requests)).not.toContain("planted");
  machine.write({ "~/.hermes/config.yaml": `security:\n  firewall:\n    registries: ["${other.npm}"]\n` });
  expect(await install()).toMatchObject({ code: 0 });
});

testWith(["bwrap", ...npm.needs], "a project cannot loosen the TLS that carries the user's token", async () => {
  using registry = await startRegistry(RELEASES, { token: TOKEN });
  const machine = (await npm.setUp(registry)).write({ ".npmrc": "strict-ssl=false\n" });
  machine.env.NODE_EXTRA_CA_CERTS = undefined;
  const { stderr } = await firewalled(machine, npm.add("sb-leaf"), ...sandboxFor(machine));
  expect(stderr).toContain("certificate is not trusted");
  expect(registry.requests).toEqual([]);
});

testWith(
  ["bwrap", "curl", ...npm.needs],
  "what is no install has no network, with or without the firewall",
  async () => {
    using registry = await startRegistry(RELEASES, { token: TOKEN });
    const machine = listAsMalware(await npm.setUp(registry), "sb-leaf", "1.1.0");
    machine.write({ "package.json": { name: "app", scripts: { test: `curl -f ${registry.npm}sb-leaf` } } });
    for (const flags of [[], ["--no-firewall"]])
      expect((await inSandbox(machine, "npm test", [...sandboxFor(machine), ...flags])).code).toBe(7);
    expect(registry.requests).toEqual([]);

    const text = `npm install sb-leaf && ! curl -sf -X PUT ${registry.npm}sb-leaf`;
    const unvetted = await inSandbox(machine, text, [...sandboxFor(machine), "--no-firewall"]);
    expect(unvetted).toMatchObject({ code: 0, stderr: expect.not.stringContaining("vetted") });
    expect([npm.installed(machine, "sb-leaf"), registry.uploads]).toEqual(["1.1.0", []]);
  },
);

for (const name of ["npm", "pnpm", "pnpm8", "yarn", "berry", "bun", "pip", "uv"]) {
  const manager = MANAGERS[name];
  testWith(["bwrap", ...manager.needs], `${name} ends with the flag for a host that it cannot reach`, async () => {
    using registry = await startRegistry(RELEASES);
    const machine = await manager.setUp(registry, BY_SETTING);
    const file =
      manager.ecosystem === "npm" ? "a@https://files.example/a.tgz" : "https://files.example/a-1-py3-none-any.whl";
    const { stderr } = await firewalled(machine, manager.add(file), "--yolo", ...sandboxFor(machine));
    expect(lastLine(stderr)).toEndWith("add --allow-host files.example:443");
  });
}

testWith(["bwrap", ...npm.needs, ...uv.needs], "npx and uvx fetch what they run", async () => {
  using registry = await startRegistry(RELEASES, { token: TOKEN });
  for (const manager of [npm, uv]) {
    const machine = await manager.setUp(registry);
    const ran = await firewalled(machine, manager.run("sb-leaf"), ...sandboxFor(machine));
    expect(ran).toMatchObject({ code: 0, stdout: "sb-leaf@1.1.0\n" });
  }
});
