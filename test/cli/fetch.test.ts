import { expect, test } from "bun:test";
import { chmodSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:tls";
import { HERMES, Machine, ROOT } from "../support/machine.ts";
import { privateAuthority, realProxy, serve, stalled } from "../support/network.ts";
import { testWith } from "../support/tools.ts";

const DIGEST = Bun.SHA256.hash("payload", "hex");

/** A machine that may reach the test's loopback servers. */
function online(env = {}) {
  const machine = new Machine();
  Object.assign(machine.env, { HERMES_OFFLINE: undefined, HERMES_ALLOW_PRIVATE_URLS: "1" }, env);
  return machine;
}

async function secure() {
  const authority = await privateAuthority();
  return {
    authority,
    tls: await authority.issue("DNS:files.localhost,DNS:files.example"),
    machine: online({ NODE_EXTRA_CA_CERTS: authority.file }),
  };
}

testWith(["openssl"], "a download over TLS keeps SNI and Host while dialling the address", async () => {
  const { machine, tls } = await secure();
  const seen = [];
  const server = createServer(tls, (socket) =>
    socket.once("data", (request) => {
      seen.push(socket.servername, /^host: (.*)/im.exec(request)[1]);
      socket.end("HTTP/1.1 200 OK\r\ncontent-length: 7\r\n\r\npayload");
    }),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const host = `files.localhost:${server.address().port}`;
  const result = await machine.hermes(`fetch https://${host}/a -o out --sha256 ${DIGEST}`);
  server.close();
  expect([result.code, result.stderr, machine.read("out"), seen]).toEqual([
    0,
    "",
    "payload",
    ["files.localhost", host],
  ]);
});

testWith(["openssl"], "a wrong or untrusted certificate fails, whatever the environment says", async () => {
  const { machine, tls, authority } = await secure();
  using server = serve(() => new Response("payload"), tls);
  using forAddress = serve(() => new Response("payload"), await authority.issue("IP:127.0.0.1"));
  const fetch = (url: string, env = {}) =>
    machine.hermes(`fetch ${url}`, { env: { NODE_TLS_REJECT_UNAUTHORIZED: "0", ...env } });
  expect(await fetch(server.url("other.localhost"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("certificate is for another name"),
  });
  expect((await fetch(forAddress.url("files.localhost"))).code).toBe(1);
  expect((await fetch(server.url("files.localhost"), { NODE_EXTRA_CA_CERTS: undefined })).stderr).toContain(
    "not trusted",
  );
  expect([...server.requests, ...forAddress.requests]).toEqual([]);
  expect((await fetch(forAddress.url("127.0.0.1"))).stdout).toBe("payload");
  expect(
    (await fetch(server.url("files.localhost"), { NODE_EXTRA_CA_CERTS: undefined, SSL_CERT_FILE: authority.file }))
      .stdout,
  ).toBe("payload");
});

testWith(["openssl", "bwrap"], "the system's own certificate store is trusted", async () => {
  const { machine, tls, authority } = await secure();
  using server = serve(() => new Response("payload"), tls);
  const store = [
    "--bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--ro-bind",
    authority.file,
    "/etc/ssl/certs/ca-certificates.crt",
  ];
  const result = await machine.run(["bwrap", ...store, HERMES, "fetch", server.url("files.localhost")], {
    env: { NODE_EXTRA_CA_CERTS: undefined },
  });
  expect(result.stdout).toBe("payload");
});

testWith(
  ["openssl"],
  "a resolver that changes its answer is asked once a hop, and a refused hop is never dialled",
  async () => {
    const { machine, tls } = await secure();
    using inner = serve(() => new Response("internal"), tls);
    using server = serve(
      (request) =>
        request.url.endsWith("/away") ? Response.redirect(inner.url("files.localhost")) : new Response("payload"),
      tls,
    );
    const fetch = async (path: string) =>
      (
        await machine.run([process.execPath, `${ROOT}/test/support/rebinding.ts`, server.url("files.example", path)], {
          env: { HERMES_ALLOW_PRIVATE_URLS: "0" },
        })
      ).json();
    expect(await fetch("/")).toEqual({ text: "payload", lookups: 1 });
    expect((await fetch("/away")).text).toStartWith("refused a redirect");
    expect(inner.requests).toEqual([]);
  },
);

testWith(
  ["openssl", "tinyproxy"],
  "a real proxy is sent the checked address, unless NO_PROXY or the settings say otherwise",
  async () => {
    const { machine, authority } = await secure();
    using server = serve(() => new Response("payload"), await authority.issue("DNS:localhost"));
    using proxy = await realProxy();
    const fetch = (env = {}) => machine.hermes(`fetch ${server.url()}`, { env: { HTTPS_PROXY: proxy.url, ...env } });
    expect((await fetch({ NO_PROXY: "localhost" })).stdout).toBe("payload");
    expect(proxy.log()).not.toContain("CONNECT 127");
    expect((await fetch({ NO_PROXY: "127.0.0.1" })).stdout).toBe("payload");
    expect(proxy.log()).toContain(`CONNECT 127.0.0.1:${server.port}`);
    machine.write({ "~/.hermes/config.yaml": "security: {proxy_resolves_names: true}" });
    expect((await fetch()).stdout).toBe("payload");
    expect(proxy.log()).toContain(`CONNECT localhost:${server.port}`);
    const refused = await fetch({ HTTPS_PROXY: proxy.url.replace("sesame", "hunter2") });
    expect([refused.code, refused.stdout, refused.stderr.includes("hunter2")]).toEqual([1, "", false]);
    expect(server.requests.filter(({ headers }) => headers["proxy-authorization"])).toEqual([]);
  },
);

testWith(["openssl"], "each failure leaves no file behind, and the old one as it was", async () => {
  const { machine, tls } = await secure();
  const bomb = Bun.gzipSync(new Uint8Array(256 * 1024 * 1024));
  const gzip = { headers: { "content-encoding": "gzip" } };
  const responses = {
    "/ok": () => new Response("payload"),
    "/gzip": () => new Response(Bun.gzipSync("payload"), gzip),
    "/stall": stalled,
    "/bomb": () => new Response(bomb, gzip),
    "/cut": () => new Response(bomb.subarray(0, 100), gzip),
    "/missing": () => new Response("no", { status: 404 }),
  };
  using server = serve((request) => responses[new URL(request.url).pathname](), tls);
  machine.write({ out: "old" });
  const failures = {
    [`/ok --sha256 ${"0".repeat(64)}`]: "SHA-256 mismatch",
    "/ok --max-size 3": "larger than the limit",
    "/stall --timeout 0.3": "timed out",
    "/bomb": "compression bomb",
    "/bomb --max-size 1M": "larger than the limit of 1 MiB",
    "/cut": "broke off",
    "/missing": "404",
  };
  for (const [args, message] of Object.entries(failures)) {
    expect(await machine.hermes(`fetch -o out ${server.url("files.localhost", args)}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    });
    expect([readdirSync(machine.project), machine.read("out")]).toEqual([["out"], "old"]);
  }
  expect(
    await machine.hermes(`fetch ${server.url("files.localhost", "/ok")} --sha256 ${"0".repeat(64)}`),
  ).toMatchObject({ code: 1, stdout: "" });
  expect((await machine.hermes(`fetch ${server.url("files.localhost", "/gzip")} --sha256 ${DIGEST}`)).stdout).toBe(
    "payload",
  );
});

test("a connection that closes before its announced length is a failure", async () => {
  const server = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: { data: (socket) => void socket.end("HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nshort") },
  });
  const machine = online();
  const { code } = await machine.hermes(`fetch http://127.0.0.1:${server.port}/ -o out`);
  server.stop(true);
  expect([code, readdirSync(machine.project)]).toEqual([1, []]);
});

test("a terminal shows progress, and Ctrl-C leaves nothing behind", async () => {
  const drip = async function* () {
    for (let count = 0; count < 400; count++) yield await Bun.sleep(50).then(() => new Uint8Array(2048));
  };
  using server = serve(() => new Response(drip));
  const machine = online();
  const terminal = machine.terminal([HERMES, "fetch", server.url(), "-o", "out"]);
  await terminal.waitFor("Downloaded ");
  terminal.type("\x03");
  expect([(await terminal.end()).signal, readdirSync(machine.project)]).toEqual(["SIGINT", []]);
});

test("by default loopback is refused, and --offline opens nothing", async () => {
  using server = serve(() => new Response("payload"));
  expect((await online({ HERMES_ALLOW_PRIVATE_URLS: undefined }).hermes(`fetch ${server.url()}`)).stderr).toContain(
    "loopback",
  );
  expect(await online().hermes(`fetch --offline ${server.url()}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("offline"),
  });
  expect(server.requests).toEqual([]);
});

test("-o keeps a file's mode, takes a long name, appends through /dev/stdout, and refuses a folder", async () => {
  using server = serve(() => new Response("payload"));
  const machine = online();
  const long = "a".repeat(250);
  machine.write({ [long]: "old", log: "old " });
  chmodSync(machine.path(long), 0o777);
  await machine.hermes(`fetch ${server.url()} -o ${long}`);
  expect([machine.read(long), statSync(machine.path(long)).mode & 0o777]).toEqual(["payload", 0o777]);
  await machine.run(["sh", "-c", '"$0" fetch "$1" -o /dev/stdout >> log', HERMES, server.url()]);
  expect(machine.read("log")).toBe("old payload");
  expect((await machine.hermes(`fetch ${server.url()} -o new/`)).code).toBe(2);
});

test("Ctrl-C ends a wait for a pipe's reader", async () => {
  using server = serve(() => new Response("payload"));
  const machine = online();
  await machine.must(["mkfifo", "pipe"]);
  machine.env.TMPDIR = machine.project;
  const terminal = machine.terminal([HERMES, "fetch", server.url(), "-o", "pipe"]);
  while (server.requests.length === 0 || readdirSync(machine.project).length > 1) await Bun.sleep(20);
  await Bun.sleep(100);
  terminal.type("\x03");
  expect((await terminal.end()).signal).toBe("SIGINT");
});

test("no header is dropped in silence", async () => {
  using server = serve(() => new Response("payload"));
  expect((await online().hermes(`fetch ${server.url()} -H A:1 -H a:2`)).code).toBe(0);
  expect((await online().hermes(`fetch ${server.url()} -H Host:b.example`)).code).toBe(2);
  expect(server.requests.map(({ headers }) => headers.a)).toEqual(["1, 2"]);
});

test("-o obeys the path guard, before anything is requested", async () => {
  let requests = 0;
  using server = serve(() => new Response(`${++requests}`));
  const machine = online();
  machine.env.HERMES_WRITE_SAFE_ROOT = machine.home;
  const save = (file: string) => machine.hermes(`fetch http://127.0.0.1:${server.port}/ -o ${file}`);
  for (const [file, rule] of [
    ["../.ssh/authorized_keys", "path.credentials"],
    ["../.bashrc", "path.shell-startup"],
    [".mcp.json", "path.policy"],
    [`${machine.home}-beside`, "path.outside-safe-root"],
  ]) {
    const { code, stderr } = await save(file);
    expect([code, stderr]).toEqual([1, expect.stringContaining(rule)]);
  }
  expect(requests).toBe(0);
  expect([(await save("out")).code, (await save("/dev/null")).code]).toEqual([0, 0]);
});

test("the running binary is protected wherever it lies", async () => {
  expect((await new Machine().hermes(`check write ${HERMES}`)).stdout).toContain("path.policy");
});
